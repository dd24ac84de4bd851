package opt

// Full unrolling. nvcc unrolls a counted loop when the result is small enough,
// and allows more when that could give a local array constant indices; such a
// loop needs only a bound on its count. ptxas then tries again, by a measure of
// its own. docs/optimiser.md lists the limits.

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

const (
	unrollLimit       = 405
	pragmaUnrollLimit = 32768
	// A local array multiplies those by its length, up to maxArrayFactor.
	maxArrayFactor = 6
	// maxPragmaBound is the greatest mere bound by which a pragma unrolls fully.
	maxPragmaBound      = 64
	ptxasUnrollLimit    = 780
	ptxasBranchingLimit = 200
	// nvcc works out what would fold in a loop of up to maxSimulatedTrips, and
	// raises its limit in proportion, by up to maxBoost.
	maxSimulatedTrips = 10
	maxBoost          = 4
	// unrollRounds bounds the depth of a nest that is unrolled.
	unrollRounds = 24
)

// arrayFactor says how much more nvcc allows l for the local arrays that it indexes.
func (l loop) arrayFactor() int {
	var factor int64 = 1
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			for _, pointer := range v.Args {
				if pointer.Op != ir.OpIndex || !v.Op.Is(ir.Writes) && l.invariant(pointer) || !isLocal(pointer.Base()) {
					continue
				}
				for _, index := range runTimeIndices(pointer) {
					if v.Op.Is(ir.Writes) && l.invariant(pointer) || !l.invariant(index.Args[1]) {
						factor = max(factor, index.Base().Var.Size/max(index.Imm, -index.Imm, 1))
					}
				}
			}
		}
	}
	return int(min(factor, maxArrayFactor))
}

func (l loop) pragma() int {
	if l.Header.Loop == nil {
		return 0
	}
	return l.Header.Loop.Unroll
}

// breaksAtEnd reports whether another test just before l's own leaves by the
// same way. nvcc joins the two, and then knows only a bound on the count.
func (f *function) breaksAtEnd(l loop) bool {
	if len(l.latch.Preds) != 1 || l.latch == l.Header || f.speculationCost(l.latch) > speculationBudget {
		return false
	}
	before := l.latch.Preds[0]
	return len(before.Succs) == 2 && slices.Contains(l.latch.Succs, otherSuccessor(before, l.latch)) && exitsFrom(l.Loop, before)
}

// constantInEachCopy returns the values of l that follow from its counters alone.
func (l loop) constantInEachCopy() map[*ir.Value]bool {
	known := map[*ir.Value]bool{}
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			switch {
			case l.carries(v):
				base, _ := splitConstant(incoming(v, l.latch))
				known[v] = base == v && incoming(v, l.entry).IsConst()
			case v.Op.Is(ir.Arithmetic) || v.Op == ir.OpBranch:
				known[v] = !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !known[arg] && !arg.IsConst() })
			}
		}
	}
	return known
}

// isCallToNVCC matches what nvcc holds as a call, past which it does not work out what folds.
func isCallToNVCC(v *ir.Value) bool {
	return v.Op.Is(ir.Convergent|ir.Atomic) || v.Op == ir.OpMath || v.Op == ir.OpSqrt || ir.OpFAbs <= v.Op && v.Op <= ir.OpTanh
}

// foldsEnough reports whether a short loop is within a limit, given what unrolling would fold away.
func (f *function) foldsEnough(l loop, size, limit int) bool {
	trips := f.constantTrips(l)
	if trips == 0 || trips > maxSimulatedTrips || len(l.Children) > 0 || anyValue(l.Blocks, isCallToNVCC) {
		return false
	}
	left := size + testSize
	for v, known := range l.constantInEachCopy() {
		left -= either(known, operationSize(v), 0)
	}
	return trips*left <= limit*min(size+testSize, maxBoost*left)/max(left, 1)
}

// An allowance is the most iterations that a loop may be fully unrolled for.
type allowance struct {
	// exact applies to a known count, and bounded to a bound on it.
	exact, bounded int
	reason         string
}

func (f *function) unrollAsNVCC() {
	f.sizeAtUnrolling = map[*ir.Block]int{}
	f.unrollFully(func(l loop) allowance {
		factor, size := l.arrayFactor(), f.loopSize(l)
		f.sizeAtUnrolling[l.Header] = size
		switch trips := (factor*unrollLimit - testSize) / size; {
		case l.pragma() == ir.UnrollFully:
			trips = factor * pragmaUnrollLimit / size
			return allowance{trips, either(factor > 1, trips, min(trips, maxPragmaBound)), "#pragma unroll asks for it"}
		case l.pragma() > 0:
			return allowance{l.pragma(), 0, "its pragma allows that many"}
		case f.foldsEnough(l, size, factor*unrollLimit):
			return allowance{maxSimulatedTrips, 0, either(factor > 1, "that can give a local array constant indices", "the count is known and the result is small")}
		case factor > 1:
			return allowance{max(trips, 1), trips, "that can give a local array constant indices"}
		case f.breaksAtEnd(l):
			return allowance{1, 0, "it runs once"}
		default:
			return allowance{max(trips, 1), 0, "the count is known and the result is small"}
		}
	})
}

func (f *function) unrollAsPtxas() {
	if f.volatileInRegisters = true; len(f.Locals) > 0 {
		f.promoteLocals()
	}
	f.unrollFully(func(l loop) allowance {
		if l.pragma() != 0 || len(l.Children) > 0 || len(l.Exits()) > 1 {
			return allowance{max(l.pragma(), 0), 0, "its pragma asks for it"}
		}
		limit := either[float64](len(l.Blocks) == 1, ptxasUnrollLimit, ptxasBranchingLimit)
		return allowance{int(limit / l.machineSize(accessSize)), 0, "the count is known and ptxas finds the machine code small"}
	})
}

// unrollFully unrolls each loop whose count is within its allowance. A round
// takes inner loops first; an inner count that depends on an outer counter
// becomes known in a later round.
func (f *function) unrollFully(allow func(loop) allowance) {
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
				allowed, fits := allow(l), room/size(l.Blocks)
				count := f.countTrips(l, tree, min(allowed.exact, fits))
				if count.trips == 0 && allowed.bounded > 0 && !f.countedByOuter(l, tree) {
					if most := f.mostTrips(l, tree); most.trips <= min(allowed.bounded, fits) {
						count = most
					}
				}
				if count.trips > 0 {
					f.remarkOnFullUnrolling(l, count, allowed.reason)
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

// countedByOuter reports whether a pragma is about to unroll the loop around l.
// Waiting for that ends in the same code as unrolling l by its bound, with less work.
func (f *function) countedByOuter(l loop, tree *analysis.Tree) bool {
	if l.Parent == nil || l.Parent.Irreducible {
		return false
	}
	outer := shaped(l.Parent)
	return outer.pragma() == ir.UnrollFully && f.countTrips(outer, tree, pragmaUnrollLimit/f.loopSize(outer)).trips > 0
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
		switch test := c.block(count.test); {
		case trip == count.trips:
			decide(test, test.Succs[1-stay])
		case !count.atMost:
			decide(test, test.Succs[stay])
		}
	}
	redirect(l.entry, l.Header, next)
}
