package sanitize

import (
	"slices"

	"warpbook/engine/internal/base/ir"
)

// AllMustMeet reports whether it is a mistake for a thread of a kernel to have
// ended while others wait at a barrier.
//
// A barrier does not wait for threads that have ended, so it is right to return
// before one, or to put the rest of the kernel under a guard. A kernel that does
// neither can lose a thread only if the thread goes round the barrier and on
// through the code after it, which CUDA leaves undefined.
func AllMustMeet(kernel *ir.Func) bool {
	if kernel.ReturnsEarly {
		return false
	}
	meets := func(v *ir.Value) bool {
		return v.Op == ir.OpBarrier || v.Op == ir.OpBarrierCount || v.Op == ir.OpCall || v.Op == ir.OpCallIndirect
	}
	var work []*ir.Block
	leadsToBarrier := make([]bool, kernel.NumBlocks())
	for _, b := range kernel.Blocks {
		if slices.ContainsFunc(b.Values, meets) {
			leadsToBarrier[b.ID], work = true, append(work, b)
		}
	}
	for ; len(work) > 0; work = work[1:] {
		for _, b := range work[0].Preds {
			if slices.ContainsFunc(b.Succs, onlyReturns) {
				return false
			}
			if !leadsToBarrier[b.ID] {
				leadsToBarrier[b.ID], work = true, append(work, b)
			}
		}
	}
	return true
}

// onlyReturns reports whether a thread that enters a block ends without doing anything.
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

// maxEmptyBlocks bounds the search for a return, as empty blocks may form a loop.
const maxEmptyBlocks = 64
