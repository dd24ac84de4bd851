package opt

// Unswitching. Where a small innermost loop tests a flag, nvcc tests it once
// beforehand, and chooses between two copies of the loop. Each has lost the branch,
// and so may be widened further. It does this only for a condition on which all
// threads agree, and never to a loop with a barrier.

import (
	"slices"

	"warpbook/engine/internal/base/ir"
)

// unswitchLimits holds the largest loop that is split on a first flag, and on a second.
var unswitchLimits = []int{150, 50}

func (f *function) unswitchLoops() {
	for _, limit := range unswitchLimits {
		var loops []loop
		var tests []*ir.Value
		room := MaxInstructions - size(f.Blocks)
		for _, l := range f.shapedLoops() {
			if test := f.flagTest(l); test != nil && f.loopSize(l) <= limit && size(l.Blocks) <= room {
				loops, tests, room = append(loops, l), append(tests, test), room-size(l.Blocks)
			}
		}
		if loops == nil {
			return
		}
		c := f.isolateLoops(loops)
		for i, l := range loops {
			f.unswitch(c, l, tests[i])
		}
		f.promoteCells()
		f.simplify()
	}
}

// flagTest returns the first branch or select of l that it may be split on, or nil.
func (f *function) flagTest(l loop) *ir.Value {
	if len(l.Children) > 0 || anyValue(l.Blocks, func(v *ir.Value) bool { return isConvergent(v) && v.Op.Is(ir.Writes) }) {
		return nil
	}
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if (v.Op == ir.OpBranch && b != l.latch || v.Op == ir.OpSelect) && l.invariant(v.Args[0]) && f.isFlag(v.Args[0], lookBack) {
				return v
			}
		}
	}
	return nil
}

// isFlag reports whether v follows from the launch alone. It is then never unset,
// so to test it where the program might not have done reports nothing falsely.
func (f *function) isFlag(v *ir.Value, depth int) bool {
	switch v.Op {
	case ir.OpConst, ir.OpBlockIdx, ir.OpBlockDim, ir.OpGridDim:
		return true
	case ir.OpParam:
		return f.Kernel
	case ir.OpLoad:
		return v.Args[0].Op == ir.OpParam && f.surelyValid(v)
	}
	return v.Op.Is(ir.Arithmetic) && depth > 0 && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !f.isFlag(arg, depth-1) })
}

// unswitch makes a test before l. Under each outcome, simplify then finds the loop's own decided.
func (f *function) unswitch(c *cloner, l loop, test *ir.Value) {
	f.noteBranch(test, unswitched)
	delete(f.sizeAtUnrolling, l.Header)
	twin := f.startBlock(test.Pos)
	if l.Header.Loop != nil {
		twin.Loop = new(*l.Header.Loop)
	}
	f.Jump(c.clone(l.Blocks, twin))
	choice := f.startBlock(test.Pos)
	redirect(l.entry, l.Header, choice)
	f.Branch(test.Args[0], l.Header, twin)
	f.SplitEdge(choice, l.Header)
	f.SplitEdge(choice, twin)
}
