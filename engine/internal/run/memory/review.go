package memory

import (
	"slices"

	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
)

// Results that come from unset values may be padding, and the host shows whether they
// are. If it reads one of them, they were a mistake. If it goes through the good results
// and leaves those out, they were not. A glance at a few proves nothing, so then they count.

// review is the findings that stand for the unset parts of a region that the host can read.
type review struct {
	findings []*diag.Finding
	// wanted is how many more set bytes the host must read, and patience how many
	// more of its accesses are looked at. Until either is used up, all take the slow path.
	wanted, patience int64
}

const maxWanted, maxPatience = 1 << 16, 1 << 17

func (v *review) watching() bool { return v != nil && v.wanted > 0 && v.patience > 0 }

// Reviewable reports whether the host's reading of a variable can clear its results. Others stay quick to reach.
func Reviewable(v *ir.Var) bool {
	return v.Name != "" && !v.ReadOnly && !v.Pos.InSystemHeader() && v.CType != nil && v.CType.Kind == ctype.Array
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

// consult is told of each valid access by the host while it is watched.
func (r *Region) consult(a Access, offset int64) {
	v := r.review
	if v.patience--; !a.Write && r.contents.FirstUnset(offset, a.Bytes) < 0 {
		if v.wanted -= a.Bytes; v.wanted <= 0 {
			r.space.decide(v.findings)
		}
	}
	if !v.watching() {
		r.publish()
	}
}

// Convict is told that the host has read an unset value, and returns the findings that it stands for, if any.
// The whole region then counts as set, since one mistake needs no more of them.
func (r *Region) Convict() []*diag.Finding {
	v := r.review
	if v == nil {
		return nil
	}
	r.space.decide(v.findings)
	r.review = nil
	r.forgive()
	return v.findings
}

func (s *Space) decide(findings []*diag.Finding) {
	for _, f := range findings {
		if !slices.Contains(s.decided, f.Pos) {
			s.decided = append(s.decided, f.Pos)
		}
	}
}

// Undecided returns, of some findings and those of every Review, the ones that
// the host has shown to be neither mistakes nor padding.
func (s *Space) Undecided(findings []*diag.Finding) []*diag.Finding {
	return slices.DeleteFunc(merged(s.reviewed, findings), func(f *diag.Finding) bool { return slices.Contains(s.decided, f.Pos) })
}

// merged returns a new list of some findings, and of those among more that are at other places.
func merged(findings, more []*diag.Finding) []*diag.Finding {
	return slices.Concat(findings, slices.DeleteFunc(slices.Clone(more), func(f *diag.Finding) bool {
		return slices.ContainsFunc(findings, func(other *diag.Finding) bool { return other.Pos == f.Pos })
	}))
}
