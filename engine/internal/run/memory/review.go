package memory

import (
	"math"
	"slices"

	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// Results that come from unset values may be padding, and the host shows whether they
// are. If it reads one of them, they were a mistake. If it goes through the good results
// and leaves those out, they were not. A glance at a few proves nothing, so then they count.

// review is the findings that stand for the unset parts of a region that the host can read.
type review struct {
	findings []*diag.Finding
	// wanted is how many more set bytes the host must read, and patience how many
	// more of its accesses are looked at. Until that is used up, all take the slow path.
	wanted, patience int64
}

const maxWanted, maxPatience, largestValue = 1 << 16, 1 << 17, 8

// verdict is what the host has made of a finding's results. Each overrules those before it.
type verdict uint8

const (
	unseen verdict = iota
	cleared
	// taken says that some have gone, with others, where they cannot be followed.
	taken
	reported
)

func (v *review) watching() bool { return v != nil && v.patience > 0 }

// Reviewable reports whether the host's reading of a variable can clear its results. Others stay quick to reach.
func Reviewable(v *ir.Var) bool {
	return v.IsUsers() && !v.ReadOnly && v.CType != nil && v.CType.Kind == ctype.Array
}

// Review hands the host some rows of results, of which those that are unset stand for findings.
func (r *Region) Review(findings []*diag.Finding, rows Rows) {
	set := rows.Width * rows.Height
	for row := range rows.Height {
		start := rows.Offset + row*rows.Pitch
		for _, unset := range r.UnsetRanges(start, start+rows.Width) {
			set -= unset[1] - unset[0]
		}
	}
	if r.review = (&review{findings, min(set-set/4+1, maxWanted), maxPatience}); r.Var != nil && !Reviewable(r.Var) {
		r.review.patience = 0
	}
	r.publish()
	r.space.reviewed = merged(r.space.reviewed, findings)
}

// consult is told of copies into the region, and of the host's valid accesses: all while
// it is watched, and later those that move blocks of bytes.
func (r *Region) consult(a Access, offset int64) {
	v := r.review
	watched := v.watching()
	switch v.patience--; {
	case a.Write:
		// What the host reads from now on may not be these results.
		v.wanted = math.MaxInt64
	case r.contents.FirstUnset(offset, a.Bytes) >= 0:
		// A single value is for Convict, unless its read has been optimised away.
		if a.Bytes > largestValue {
			r.space.judge(v.findings, taken)
		}
	case watched:
		if v.wanted -= a.Bytes; v.wanted <= 0 {
			r.space.judge(v.findings, cleared)
		}
	}
	if watched && !v.watching() {
		r.publish()
	}
}

// Convict is told that the host has read an unset value, and returns the findings that it stands for, if any.
// The whole region then counts as set, since one mistake needs no more of them.
// Once the region is no longer watched, only a read that is sure to matter counts, as no other is seen on every tier.
func (r *Region) Convict(matters bool) []*diag.Finding {
	v := r.review
	if v == nil || !matters && !v.watching() {
		return nil
	}
	r.space.judge(v.findings, reported)
	r.review = nil
	r.forgive()
	return v.findings
}

func (s *Space) judge(findings []*diag.Finding, v verdict) {
	if s.verdicts == nil {
		s.verdicts = map[source.Pos]verdict{}
	}
	for _, f := range findings {
		s.verdicts[f.Pos] = max(s.verdicts[f.Pos], v)
	}
}

// Unreported returns, of some findings and those of every Review, the ones that still count.
func (s *Space) Unreported(findings []*diag.Finding) []*diag.Finding {
	return slices.DeleteFunc(merged(s.reviewed, findings), func(f *diag.Finding) bool {
		return s.verdicts[f.Pos] != unseen && s.verdicts[f.Pos] != taken
	})
}

// merged returns a new list of some findings, and of those among more that are at other places.
func merged(findings, more []*diag.Finding) []*diag.Finding {
	return slices.Concat(findings, slices.DeleteFunc(slices.Clone(more), func(f *diag.Finding) bool {
		return slices.ContainsFunc(findings, func(other *diag.Finding) bool { return other.Pos == f.Pos })
	}))
}
