package emu

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

// A branch on an unset value is a mistake, unless both ways only compute, as in a
// clamp or in sinf. That is arithmetic by other means: the lanes that take such a
// detour report nothing on the way, and all that they bring back from it is marked.

// detour is the code from a branch to the place where its ways join.
type detour struct {
	// join is -1 if they do so only by returning.
	join int32
	// results holds the values that it may have set, and that are used after it.
	results []*life
	// out is set for one that only asks further tests, which may all lead there (guard.go).
	out *ir.Block
	// verdict is set if out takes the value of the tests. Each but the last may give it alone, as shortcut.
	verdict  *life
	shortcut uint64
}

// detours holds those of a warp's lanes.
type detours struct {
	lanes uint32
	each  [warpSize]struct {
		*detour
		// depth is the number of frames at the branch, and cause the mark of its condition.
		depth int
		cause mark
	}
}

func (wp *warp) onDetour() uint32 {
	if wp.detours == nil {
		return 0
	}
	return wp.detours.lanes
}

// maxDetourDepth bounds the calls within a detour.
const maxDetourDepth = 4

// onlyComputes reports whether running a block leaves nothing but its values.
func onlyComputes(b *ir.Block, depth int) bool {
	return !slices.ContainsFunc(b.Values, func(v *ir.Value) bool {
		switch {
		case v.Op == ir.OpCall:
			return depth == 0 || len(v.Func.Blocks) == 0 || slices.ContainsFunc(v.Func.Blocks, func(b *ir.Block) bool { return !onlyComputes(b, depth-1) })
		case v.Op == ir.OpStore:
			// The maths library has scratch arrays.
			base := v.Args[0].Base()
			return base.Op != ir.OpAddr || base.Var.Space != ir.Local || !base.Var.Pos.InSystemHeader()
		case v.Op == ir.OpJump, v.Op == ir.OpBranch, v.Op == ir.OpReturn, v.Op.Is(ir.Check):
			return false
		}
		return v.Op.Is(ir.Writes|ir.Effect|ir.Ends) || v.Has(ir.Volatile)
	})
}

// findDetour returns the one that begins at the end of a block, or nil if more than computing depends on that branch.
func (r *Routine) findDetour(from *ir.Block, joins *analysis.Tree) *detour {
	join, within := joins.Parent(from), map[*ir.Block]bool{}
	for work := slices.Clone(from.Succs); len(work) > 0; work = work[1:] {
		if b := work[0]; b != join && !within[b] {
			if !onlyComputes(b, maxDetourDepth) {
				return nil
			}
			within[b], work = true, append(work, b.Succs...)
		}
	}
	if join == nil {
		return &detour{join: -1}
	}
	d := &detour{join: r.starts[join.ID]}
	for i := range r.lives {
		if l := &r.lives[i]; l.covers(d.join) && (within[l.value.Block] || l.value.Op == ir.OpPhi && l.value.Block == join) {
			d.results = append(d.results, l)
		}
	}
	r.findVerdict(d, join, within)
	return d
}

// beginDetour is given a branch, and reports whether those lanes for which its condition is unset may go on.
func (w *Worker) beginDetour(f *frame, in *instr) bool {
	s, causes := w.strand, f.unset[in.a.at]
	lanes := causes.lanes() & f.mask &^ s.onDetour()
	if lanes == 0 {
		return true
	}
	d, known := w.detourAt[in]
	if !known {
		if d = f.findDetour(in.Block, f.joins()); d == nil {
			d = findGuard(in.Block)
		}
		if w.detourAt == nil {
			w.detourAt = map[*instr]*detour{}
		}
		w.detourAt[in] = d
	}
	// Once the mistake is known, steering could only keep a loop from ending.
	if d == nil || d.join == noJoin && causes[trace.First(lanes)].reported != nil {
		return false
	}
	if s.detours == nil {
		s.detours = new(detours)
	}
	s.detours.lanes |= lanes
	for lane := range trace.Each(lanes) {
		own := &s.detours.each[lane]
		own.detour, own.depth, own.cause = d, len(s.frames), causes[lane]
	}
	return true
}

// endDetours ends those of some lanes, if they have come to their join, which is -1 at a return.
func (w *Worker) endDetours(lanes uint32, join int32) {
	s := w.strand
	for lane := range trace.Each(lanes & s.onDetour()) {
		own := &s.detours.each[lane]
		if own.depth != len(s.frames) || own.join != join {
			continue
		}
		s.detours.lanes &^= 1 << lane
		if own.verdict != nil && s.top.regs[own.verdict.slot.of(lane)]&1 == own.shortcut {
			continue
		}
		spoil := func(f *frame, result slot, t ir.Type) {
			w.shadow[lane] = own.cause
			w.shadow[lane].bits, w.shadow[lane].derived = t.Mask(), true
			f.setShadow(result, &w.shadow, 1<<lane)
		}
		for _, l := range own.results {
			for e := range Elements(l.value) {
				spoil(s.top, l.slot.element(e), l.value.Type)
			}
		}
		if join < 0 && len(s.frames) > 1 && s.top.Func.Result != ir.Void {
			caller := s.frames[len(s.frames)-2]
			spoil(caller, caller.code[caller.pc-1].result, s.top.Func.Result)
		}
	}
}

// blameDetours reports what has sent some lanes on detours, once they have come to grief there.
func (w *Worker) blameDetours(lanes uint32) {
	s := w.strand
	for lane := range trace.Each(lanes & s.onDetour()) {
		s.detours.lanes &^= 1 << lane
		w.reportUnset(&s.detours.each[lane].cause, lane)
	}
}
