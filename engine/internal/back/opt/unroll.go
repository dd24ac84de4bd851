package opt

// Full unrolling. nvcc unrolls a counted loop when the result is small enough,
// and allows more when that would give a local array constant indices. ptxas
// then tries again, by a measure of its own. The limits were found by giving
// nvcc 13 loops of growing length; docs/optimiser.md lists them.

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

const (
	unrollLimit      = 480
	arrayUnrollLimit = 1800
	ptxasUnrollLimit = 420
	// unrollRounds bounds the depth of a nest that is unrolled.
	unrollRounds = 24
)

// operationSize counts the operations that nvcc sees in v.
func operationSize(v *ir.Value) int {
	switch v.Op {
	case ir.OpPhi, ir.OpJump, ir.OpBitcast, ir.OpSext, ir.OpZext, ir.OpTrunc, ir.OpExtract:
		return 0
	case ir.OpMath:
		return mathSize(v)
	case ir.OpIndex:
		return either(v.Args[1].IsConst(), 0, 1)
	}
	return either(v.Op.Is(ir.Check), 0, 1)
}

// mathSize is roughly the length of a library function, which nvcc inlines.
func mathSize(v *ir.Value) int {
	switch ir.MathFuncs[v.Imm] {
	case "exp", "exp2", "exp10":
		return either(v.Type == ir.F32, 12, 40)
	case "sin", "cos", "tan", "pow", "fmod", "remainder", "lgamma", "tgamma":
		return 120
	}
	return either(v.Type == ir.F32, 28, 70)
}

// size counts the operations in one iteration of l, without its step and test.
func (l loop) size() int {
	n := -3
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			n += operationSize(v)
		}
	}
	return max(n, 1)
}

// stepping returns the values of l that are sums and multiples of its counters,
// and which unrolling therefore turns into constant offsets.
func (l loop) stepping() map[*ir.Value]bool {
	steps := map[*ir.Value]bool{}
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			switch v.Op {
			case ir.OpPhi:
				if l.carries(v) {
					base, _ := splitConstant(incoming(v, l.latch))
					steps[v] = base == v
				}
			case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpIndex, ir.OpSext, ir.OpZext:
				steps[v] = !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !steps[arg] && !l.invariant(arg) })
			}
		}
	}
	return steps
}

// machineSize counts the instructions of one iteration as ptxas sees them: products
// are fused, and stepping addresses are offsets.
func (l loop) machineSize() int {
	steps, n := l.stepping(), -2
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			switch {
			case steps[v]:
			case (v.Op == ir.OpFAdd || v.Op == ir.OpFSub) && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Op == ir.OpFMul }):
			default:
				n += instructionCost(v)
			}
		}
	}
	return max(n, 1)
}

// indexesLocal reports whether l's counters decide an index into a local array.
func (l loop) indexesLocal() bool {
	counted := map[*ir.Value]bool{}
	return anyValue(l.Blocks, func(v *ir.Value) bool {
		counted[v] = l.carries(v) && !v.Type.IsFloat() && incoming(v, l.entry).Base().IsLeaf() ||
			v.Op.Is(ir.Arithmetic) && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return counted[arg] })
		if l.carries(v) && v.Type == ir.Ptr {
			return isLocal(incoming(v, l.entry).Base())
		}
		return v.Op == ir.OpIndex && counted[v.Args[1]] && isLocal(v.Base())
	})
}

func (l loop) pragma() int {
	if l.Header.Loop == nil {
		return 0
	}
	return l.Header.Loop.Unroll
}

func (f *function) unrollAsNVCC() {
	f.unrollFully(func(l loop) (int, string) {
		switch {
		case l.pragma() == ir.UnrollFully:
			return MaxInstructions, "#pragma unroll asks for it"
		case l.pragma() > 0:
			return l.pragma(), "its pragma allows that many"
		case l.indexesLocal():
			return arrayUnrollLimit / l.size(), "that gives a local array constant indices"
		case len(l.Exits()) > 1:
			return 1, "it runs once"
		}
		return max(unrollLimit/l.size(), 1), "the count is known and the result is small"
	})
}

func (f *function) unrollAsPtxas() {
	if f.volatileInRegisters = true; len(f.Locals) > 0 {
		f.promoteLocals()
	}
	f.unrollFully(func(l loop) (int, string) {
		if l.pragma() != 0 || len(l.Children) > 0 {
			return either(l.pragma() == ir.UnrollFully, MaxInstructions, l.pragma()), "its pragma asks for it"
		}
		return ptxasUnrollLimit / l.machineSize(), "the count is known and ptxas finds the machine code small"
	})
}

// unrollFully unrolls each loop whose count is within what allowance gives it.
// A round takes inner loops first; an inner count that depends on an outer
// counter becomes known in a later round.
func (f *function) unrollFully(allowance func(loop) (trips int, reason string)) {
	for range unrollRounds {
		loops := f.shapedLoops()
		if len(loops) == 0 {
			return
		}
		tree, room := analysis.Dominators(f.Func), MaxInstructions-size(f.Blocks)
		var chosen []loop
		var counts []tripCount
		busy := map[*analysis.Loop]bool{}
		for _, l := range loops {
			if !busy[l.Loop] {
				limit, reason := allowance(l)
				if count := f.countTrips(l, tree, min(limit, room/size(l.Blocks))); count.trips > 0 {
					f.remarkOnFullUnrolling(l, count.trips, reason)
					chosen, counts, busy[l.Loop] = append(chosen, l), append(counts, count), true
					room -= count.trips * size(l.Blocks)
				}
			}
			busy[l.Parent] = busy[l.Parent] || busy[l.Loop]
		}
		if len(chosen) == 0 {
			return
		}
		c := f.isolateLoops(chosen)
		for i, l := range chosen {
			f.unwind(c, l, counts[i])
		}
		f.promoteCells()
		f.promoteLocals()
		f.reuseLoads()
	}
}

func (f *function) isolateLoops(loops []loop) *cloner {
	regions := make([][]*ir.Block, len(loops))
	for i, l := range loops {
		regions[i] = l.Blocks
	}
	f.isolate(regions)
	return newCloner(f, f.Func)
}

// unwind replaces l by one copy for each iteration. It makes the last first,
// so that each copy can lead to the next.
func (f *function) unwind(c *cloner, l loop, count tripCount) {
	next := f.startBlock(count.test.Terminator().Pos)
	f.Op(ir.OpUnreachable, ir.Void)
	stay := either(l.Contains(count.test.Succs[0]), 0, 1)
	for trip := count.trips; trip > 0; trip-- {
		next = c.clone(l.Blocks, next)
		test := c.block(count.test)
		decide(test, test.Succs[either(trip == count.trips, 1-stay, stay)])
	}
	redirect(l.entry, l.Header, next)
}
