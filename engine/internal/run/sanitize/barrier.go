package sanitize

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// AllMustMeet reports whether it is a mistake for a thread to have ended while
// others wait at a barrier. funcs is a kernel and then all that it calls.
//
// A barrier does not wait for threads that have ended, so it is right to return
// before one, or to put the rest of a function under a guard. A kernel that does
// neither can lose a thread only if the thread goes round the barrier and on
// through the code after it, which CUDA leaves undefined.
func AllMustMeet(funcs []*ir.Func) bool {
	return !funcs[0].ReturnsEarly && !slices.ContainsFunc(funcs, leavesEarly)
}

func mayMeet(v *ir.Value) bool {
	return v.Op == ir.OpBarrier || v.Op == ir.OpBarrierCount || v.Op == ir.OpCall || v.Op == ir.OpCallIndirect
}

// leavesEarly reports whether a function has a way out that parts for good from a way to a barrier.
func leavesEarly(f *ir.Func) bool {
	var work []*ir.Block
	leadsToBarrier := make([]bool, f.NumBlocks())
	for _, b := range f.Blocks {
		if slices.ContainsFunc(b.Values, mayMeet) {
			leadsToBarrier[b.ID], work = true, append(work, b)
		}
	}
	if work == nil {
		return false
	}
	loops, dominators := analysis.Loops(f), analysis.Dominators(f)
	for ; len(work) > 0; work = work[1:] {
		for _, b := range work[0].Preds {
			// Threads that leave a loop at different times all run what follows it.
			if slices.ContainsFunc(b.Succs, func(other *ir.Block) bool {
				return other != work[0] && (onlyReturns(other) || loops.Of(b) == nil && goesAlone(other, dominators))
			}) {
				return true
			}
			if !leadsToBarrier[b.ID] {
				leadsToBarrier[b.ID], work = true, append(work, b)
			}
		}
	}
	return false
}

// goesAlone reports whether a branch to a block leads to no code that other paths also run.
func goesAlone(start *ir.Block, dominators *analysis.Tree) bool {
	if len(start.Preds) > 1 {
		return false
	}
	for work := []*ir.Block{start}; len(work) > 0; work = append(work[1:], dominators.Children(work[0])...) {
		if slices.ContainsFunc(work[0].Succs, func(b *ir.Block) bool { return !dominators.Dominates(start, b) && !onlyReturns(b) }) {
			return false
		}
	}
	return true
}

// maxEmptyBlocks bounds the search for a return, as empty blocks may form a loop.
const maxEmptyBlocks = 64

// onlyReturns reports whether a thread that enters a block returns without doing anything.
func onlyReturns(b *ir.Block) bool {
	for range maxEmptyBlocks {
		last := b.Terminator()
		if slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v != last && !v.Removable() && !v.Op.Is(ir.Check) }) {
			return false
		}
		if last.Op != ir.OpJump {
			return last.Op == ir.OpReturn
		}
		b = b.Succs[0]
	}
	return false
}
