package emu

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

// In "unset > x && guard" the unset value decides nothing if the guard fails. Since
// it could be any value, a lane may be steered on to the guard, and is reported only
// if that lets it through. The same goes for ||, and for longer chains.

// noJoin is the join of a detour that steer ends.
const noJoin = -2

// findGuard returns the detour to the test that follows that of a block, or nil if there is none.
func findGuard(from *ir.Block) *detour {
	for _, out := range from.Succs {
		if testsAgain(from, out) {
			return &detour{join: noJoin, out: out}
		}
	}
	return nil
}

// testsAgain reports whether b either branches to out, or to a harmless test that may do just the same.
func testsAgain(b, out *ir.Block) bool {
	next := b.Succs[1-slices.Index(b.Succs, out)]
	if len(next.Preds) != 1 || len(next.Succs) != 2 || !slices.Contains(next.Succs, out) {
		return false
	}
	early, late := slices.Index(out.Preds, b), slices.Index(out.Preds, next)
	return isHarmless(next) && !slices.ContainsFunc(out.Phis(), func(phi *ir.Value) bool { return phi.Args[early] != phi.Args[late] })
}

// findVerdict notes if all that a detour brings back is the value of tests joined by && and ||:
// each way through it is cut short with one and the same value, or comes to the last test.
func (r *Routine) findVerdict(d *detour, join *ir.Block, within map[*ir.Block]bool) {
	if len(d.results) != 1 || d.results[0].value.Op != ir.OpPhi || d.results[0].value.Type != ir.I1 {
		return
	}
	for b := range within {
		if !isHarmless(b) || slices.ContainsFunc(b.Succs, func(to *ir.Block) bool { return r.starts[to.ID] <= r.starts[b.ID] }) {
			return
		}
	}
	var shortcuts []*ir.Value
	for i, from := range join.Preds {
		if len(from.Succs) > 1 {
			shortcuts = append(shortcuts, d.results[0].value.Args[i])
		}
	}
	if len(shortcuts) == len(join.Preds)-1 && len(slices.Compact(shortcuts)) == 1 && shortcuts[0].IsConst() {
		d.out, d.verdict, d.shortcut = join, d.results[0], shortcuts[0].Bits()
	}
}

// isHarmless reports whether a lane may run a block that it was not meant to.
func isHarmless(b *ir.Block) bool {
	return !slices.ContainsFunc(b.Values[:len(b.Values)-1], func(v *ir.Value) bool { return !v.Removable() })
}

// steer is given the lanes that take a branch, and corrects them for those on their way to a guard.
func (w *Worker) steer(f *frame, in *instr, taken uint32) uint32 {
	s, unset := w.strand, f.unset[in.a.at].lanes()
	for lane := range trace.Each(f.mask & s.onDetour()) {
		own, bit := s.detours.each[lane].detour, uint32(1)<<lane
		if !slices.Contains(in.Block.Succs, own.out) {
			continue
		}
		leaves := (taken&bit != 0) == (in.Block.Succs[0] == own.out)
		switch {
		case leaves && unset&bit == 0:
			s.detours.lanes &^= bit
		case own.verdict == nil && !testsAgain(in.Block, own.out):
			w.blameDetours(bit)
		case leaves:
			taken ^= bit
		}
	}
	return taken
}
