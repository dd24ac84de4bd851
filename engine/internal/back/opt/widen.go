package opt

// Partial unrolling. A loop with a counter gets a wider loop in front of it,
// which does several iterations between tests for as long as that many are sure
// to be left. The original loop then finishes the rest.

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

const (
	// With a known count, nvcc and then ptxas widen a loop up to these sizes.
	countedWidenLimit = 150
	ptxasWidenLimit   = 260
	// With a run-time count, nvcc widens 4 or 2 times up to these sizes of one
	// iteration, and ptxas takes the smallest straight bodies on to 16.
	quadrupleLimit = 50
	doubleLimit    = 90
	sixteenLimit   = 6
	// longestCount is the most iterations that are counted.
	longestCount = 1 << 16
)

// A widening is the plan for one loop.
type widening struct {
	loop
	counter
	trips int // if known
	// factors lists the widths of the loops to put in front, the widest first.
	factors []int
	// exact marks a count that the factor divides, and tested a loop without a
	// counter. Either way the loop is widened in place.
	exact, tested bool
}

func (f *function) unrollPartly() {
	loops := f.shapedLoops()
	if len(loops) == 0 {
		return
	}
	tree, room := analysis.Dominators(f.Func), MaxInstructions-size(f.Blocks)
	var uniform *analysis.Uniformity
	var plans []widening
	var chosen []loop
	for _, l := range loops {
		w := f.planWidening(l, tree)
		// Lanes that meet at a barrier or a shuffle must do so in the same copy of it.
		if w.factors != nil && !w.exact && !w.tested && anyValue(l.Blocks, isConvergent) {
			if uniform == nil {
				uniform = analysis.Uniform(f.Func, nil)
			}
			if !uniform.Value(l.latch.Terminator()) {
				f.remarkOnRolled(l, "its threads cooperate, but their counts may differ", "")
				continue
			}
		}
		if w.factors == nil || w.factors[0] > room/size(l.Blocks)/2 {
			continue
		}
		room -= 2 * w.factors[0] * size(l.Blocks)
		f.remarkOnWidening(w)
		plans, chosen = append(plans, w), append(chosen, l)
	}
	if plans == nil {
		return
	}
	for i := range plans {
		if w := &plans[i]; !w.exact && !w.tested {
			// A copy made here stays usable when the bound's own loop is isolated.
			f.atEnd(w.entry, func() { w.bound = f.Op(ir.OpBitcast, w.bound.Type, w.bound) })
		}
	}
	c := f.isolateLoops(chosen)
	for _, w := range plans {
		f.widen(c, w)
	}
	f.promoteCells()
	f.promoteLocals()
	f.reuseLoads()
}

func (f *function) planWidening(l loop, tree *analysis.Tree) widening {
	w := widening{loop: l}
	if l.pragma() == 1 {
		f.remarkOnRolled(l, "#pragma unroll 1 forbids it", "")
		return w
	}
	var counted bool
	w.counter, counted = l.counter()
	w.trips = f.countTrips(l, tree, longestCount).trips
	trips := w.trips
	if l.pragma() == ir.UnrollFully {
		f.warnOfPragma(l, trips)
	}
	switch {
	case len(l.Children) > 0:
		f.remarkOnRolled(l, "it holds another loop", "")
	case l.pragma() > 1:
		w.factors, w.tested = []int{l.pragma()}, !counted
		w.exact = counted && trips > 0 && trips%l.pragma() == 0
	case !counted:
		f.remarkOnRolled(l, either(len(l.Exits()) > 1, "it has more than one way out", "it does not step by a constant towards a fixed bound"), "")
	case trips > 0 && f.exactFactor(l, trips) > 1:
		w.factors, w.exact = []int{f.exactFactor(l, trips)}, true
	case f.pipeline == full && l.pragma() == 0 && len(l.Blocks) == 1 && l.machineSize() <= sixteenLimit && l.size() <= quadrupleLimit:
		w.factors = []int{16, 4}
	case l.size() <= doubleLimit:
		w.factors = []int{either(l.size() <= quadrupleLimit, 4, 2)}
	default:
		f.remarkOnRolled(l, "its body is already large", "#pragma unroll with a count overrides this")
	}
	return w
}

// exactFactor chooses a width that divides a known count.
func (f *function) exactFactor(l loop, trips int) int {
	factor := 1
	for trips%(2*factor) == 0 && 2*factor*l.size() <= countedWidenLimit {
		factor *= 2
	}
	if f.pipeline == full {
		for _, more := range []int{4, 5, 3, 2} {
			if trips%(more*factor) == 0 && more*factor*l.machineSize() <= ptxasWidenLimit {
				return more * factor
			}
		}
	}
	return factor
}

func (f *function) widen(c *cloner, w widening) {
	if w.Header.Loop != nil {
		w.Header.Loop.Unroll = 1
	}
	if !w.exact && !w.tested {
		for _, factor := range w.factors {
			w.entry = f.prependWideLoop(c, w, factor)
		}
		return
	}
	first, _ := f.repeatBody(c, w, w.factors[0])
	redirect(w.entry, w.Header, first)
}

// repeatBody makes a loop of several copies of w's body. It returns the new
// header, and the new latch, which has the test of the original.
func (f *function) repeatBody(c *cloner, w widening, factor int) (header, latch *ir.Block) {
	header = f.startBlock(w.Header.Values[0].Pos)
	if w.Header.Loop != nil {
		header.Loop = new(*w.Header.Loop)
	}
	next := c.clone(w.Blocks, header)
	latch = c.block(w.latch)
	for range factor - 1 {
		after := next
		next = c.clone(w.Blocks, after)
		if !w.tested {
			decide(c.block(w.latch), after)
		}
	}
	f.Jump(next)
	return header, latch
}

// prependWideLoop puts a wide loop on w's entry, and returns the block that now enters w.
//
// The wide loop keeps the distance from the counter to its bound. While that
// exceeds factor-2 steps, the next factor-1 tests are sure to pass. A distance
// too great for its type looks negative, and leaves all the work to w itself.
func (f *function) prependWideLoop(c *cloner, w widening, factor int) *ir.Block {
	test := w.latch.Terminator()
	stride := max(w.step, -w.step)
	t := integerOf(int64(w.phi.Type.Bits() / 8))
	enough := func(distance *ir.Value) *ir.Value {
		return f.Op(ir.OpLtS, ir.I1, f.Int(t, int64(factor-2)*stride-either[int64](w.order == ir.OpLeS || w.order == ir.OpLeU, 1, 0)), distance)
	}
	header, latch := f.repeatBody(c, w, factor)
	rest := f.startBlock(test.Pos)
	f.Jump(w.Header)

	guard, left := f.startBlock(test.Pos), f.newCell(f.Undef(t), nil)
	redirect(w.entry, w.Header, guard)
	start := f.Op(ir.OpAdd, t, f.reinterpret(f.readCell(w.phi.Imm), t), f.Int(t, w.offset))
	from, to := start, f.reinterpret(w.bound, t)
	if w.step < 0 {
		from, to = to, from
	}
	distance := f.Op(ir.OpSub, t, to, from)
	f.writeCell(left, distance)
	f.Branch(f.Op(ir.OpSelect, ir.I1, f.Op(w.order, ir.I1, from, to), enough(distance), f.Bool(false)), header, rest)

	// After the wide loop, the test that its last copy skipped decides whether any is left.
	last := latch.Terminator()
	skipped, again := last.Args[0], slices.Index(latch.Succs, header)
	exit, after := latch.Succs[1-again], f.startBlock(test.Pos)
	f.Branch(f.Emit(skipped.Operation, slices.Clone(skipped.Args)...), either(again == 0, rest, exit), either(again == 0, exit, rest))
	redirect(latch, exit, after)
	latch.Succs[0], latch.Succs[1] = header, after
	f.atEnd(latch, func() {
		distance := f.Op(ir.OpAdd, t, f.readCell(left), f.Int(t, -int64(factor)*stride))
		f.writeCell(left, distance)
		last.Args[0] = enough(distance)
	})
	return rest
}
