package memory

import (
	"bytes"
	"slices"

	"warpbook/engine/diag"
)

// spoilage is the results that a launch has computed from unset
// values. They are left unset, and are a mistake only if they are used.
type spoilage struct {
	findings []*diag.Finding
	// offsets are those of some of the results.
	offsets []int64
	// complete says that all of the results were left unset.
	complete bool
}

// Blank reports whether every byte of the region is unset.
func (r *Region) Blank() bool {
	if !r.Touched() {
		return true
	}
	// The page that was not blank the last time is nearly always the answer.
	data, at := r.contents.Data, int(r.setPage.Load())
	for range len(data)/len(patternPage) + 1 {
		if page := data[at:min(at+len(patternPage), len(data))]; bytes.Count(page, []byte{Pattern}) < len(page) {
			r.setPage.Store(int64(at))
			return false
		}
		if at += len(patternPage); at >= len(data) {
			at = 0
		}
	}
	return !r.contents.AnyVouched()
}

// Spoil notes that the unset results at some offsets stand for findings.
func (r *Region) Spoil(findings []*diag.Finding, offsets []int64, complete bool) {
	if r.spoilage = (&spoilage{findings, offsets, complete}); r.Reaches(HostSide) {
		r.Review(findings, Rows{Width: r.Size, Height: 1})
	}
}

func (r *Region) anyUnset(offsets []int64) bool {
	return r.Touched() && slices.ContainsFunc(offsets, func(at int64) bool { return r.contents.IsUnset(at, r.Grain()) })
}

// Spoiled returns the findings of Spoil, unless their results have been overwritten.
func (r *Region) Spoiled() []*diag.Finding {
	if r.spoilage == nil || !r.anyUnset(r.spoilage.offsets) {
		return nil
	}
	return r.spoilage.findings
}

// Rows is the part of a region that a copy reads.
type Rows struct{ Offset, Pitch, Width, Height int64 }

// Disclose is Spoiled for a caller that copies some rows. If it is known just which results
// are spoiled, and they are whole words, the caller may pass them on for Review. If not, it must
// report the findings, and the whole region counts as set, since one mistake needs no more of them.
func (r *Region) Disclose(copied Rows, toHost bool) (findings []*diag.Finding, forReview bool) {
	if findings = r.Spoiled(); findings == nil || !r.spoils(copied) {
		return nil, false
	}
	if toHost && r.spoilage.complete && r.Grain() == WordGrain {
		return findings, true
	}
	r.forgive()
	return findings, false
}

func (r *Region) forgive() {
	r.spoilage = nil
	r.unseal()
	r.contents.Vouch(0, r.Size)
	r.publish()
}

// spoils reports whether some rows hold any of the results of Spoil.
func (r *Region) spoils(rows Rows) bool {
	if !r.spoilage.complete {
		// Results that are known to lie among the rows speak for them. Without any, the others do.
		end := rows.Offset + rows.Pitch*(rows.Height-1) + rows.Width
		if !slices.ContainsFunc(r.spoilage.offsets, func(at int64) bool { return rows.Offset <= at && at < end }) {
			return true
		}
	}
	for row := range rows.Height {
		start := rows.Offset + row*rows.Pitch
		for at := start; at < start+rows.Width; at += r.Grain() {
			if r.contents.IsUnset(at, r.Grain()) {
				return true
			}
		}
	}
	return false
}
