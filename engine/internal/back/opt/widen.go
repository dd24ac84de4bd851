package opt

// Partial unrolling. A loop with a counter gets a wider loop in front of it,
// which does several iterations between tests for as long as that many are sure
// to be left. The original loop then finishes the rest, and is no loop
// any more if that is one iteration at most.

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"warpbook/engine/internal/back/predicate"
	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

const (
	// nvcc widens a loop up to widenLimit. With a run-time count it does so at most
	// 4 times, and not at all if the count cannot exceed fewTrips.
	widenLimit   = 198
	runTimeWidth = 4
	fewTrips     = 20
	// ptxas widens the result again if that has no branch and is within these sizes:
	// with a known count, with a run-time count, and with one and loads to overlap.
	ptxasCountedLimit = 72
	ptxasRunTimeLimit = 16
	ptxasLoadingLimit = 44
	// longestCount is the most iterations that are counted one by one.
	longestCount = 1 << 11
)

// A widening is the plan for one loop.
type widening struct {
	loop
	counter
	trips int // if known
	// factors lists the widths of the loops to put in front, the widest first.
	factors []int
	// byNVCC is the factor before ptxas adds to it.
	byNVCC int
	// exact marks a count that the factor divides, and tested a loop without a
	// counter. Either way the loop is widened in place.
	exact, tested bool
	// countsExactly marks a counter with a constant step that cannot pass its bound unnoticed.
	countsExactly bool
}

func (f *function) unrollPartly() {
	for f.widenLoops() {
	}
}

// widenLoops reports whether a loop with a pragma had to wait for those inside it.
func (f *function) widenLoops() (again bool) {
	loops := f.shapedLoops()
	if len(loops) == 0 {
		return false
	}
	busy := map[*analysis.Loop]bool{}
	tree, room := analysis.Dominators(f.Func), MaxInstructions-size(f.Blocks)
	var uniform *analysis.Uniformity
	var plans []widening
	var chosen []loop
	for _, l := range loops {
		if busy[l.Parent] = busy[l.Parent] || busy[l.Loop]; busy[l.Loop] && l.pragma() > 1 {
			again = true
			continue
		}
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
		plans, chosen, busy[l.Parent] = append(plans, w), append(chosen, l), true
	}
	if plans == nil {
		return false
	}
	for i := range plans {
		if w := &plans[i]; !w.exact && !w.tested {
			// A copy made here stays usable when the bound's own loop is isolated.
			f.atEnd(w.entry, func() {
				if w.bound = f.Op(ir.OpBitcast, w.bound.Type, w.bound); w.stride != nil {
					w.stride = f.Op(ir.OpBitcast, w.stride.Type, w.stride)
				}
			})
		}
	}
	c := f.isolateLoops(chosen)
	for _, w := range plans {
		f.widen(c, w)
	}
	f.promoteCells()
	f.promoteLocals()
	f.reuseLoads()
	return again
}

func (f *function) planWidening(l loop, tree *analysis.Tree) widening {
	w := widening{loop: l}
	if l.pragma() == 1 {
		if !f.explained[l.Header.Loop.Pos] {
			f.remarkOnRolled(l, "#pragma unroll 1 forbids it", "")
		}
		return w
	}
	var counted bool
	w.counter, counted = l.counter()
	w.trips = cmp.Or(f.constantTrips(l), f.countTrips(l, tree, longestCount).trips)
	w.countsExactly = counted && w.stride == nil && w.offset == w.step && w.cannotWrap(l)
	trips := w.trips
	if l.pragma() == ir.UnrollFully {
		f.warnOfPragma(l, trips)
	}
	size := cmp.Or(f.sizeAtUnrolling[l.Header], f.loopSize(l))
	switch reason, help := f.obstacleToWidening(l, size, trips > 0); {
	case l.pragma() > 1:
		w.factors, w.tested = []int{l.pragma()}, !counted || !w.mustEnd(l) && trips == 0
		w.exact = counted && trips > 0 && trips%l.pragma() == 0
	case trips == 0 && widest(size) == 1 && l.hasShapeToWiden() && w.stride == nil && f.ptxasWidens(l, 1):
		w.factors, w.byNVCC = []int{runTimeWidth}, 1
	case reason != "" && trips > 0 && l.pragma() == 0 && !f.breaksAtEnd(l):
		f.remarkOnRolled(l, f.tooLarge(l, trips)+"; nor partly, because "+reason, "#pragma unroll unrolls it fully")
	case reason != "":
		f.remarkOnRolled(l, reason, help)
	case trips > 0 && f.exactFactor(l, trips, size) > 1:
		w.factors, w.byNVCC, w.exact = []int{f.exactFactor(l, trips, size)}, min(widest(size), trips&-trips), true
	default:
		factor := min(widest(size), runTimeWidth)
		if w.factors, w.byNVCC = []int{factor}, factor; w.stride == nil && f.ptxasWidens(l, factor) {
			w.factors = []int{runTimeWidth * factor, factor}
		}
	}
	return w
}

const byPragma = "#pragma unroll with a count overrides this"

func (f *function) obstacleToWidening(l loop, size int, countKnown bool) (reason, help string) {
	if reason, help = l.obstacleInShape(countKnown); reason != "" {
		return reason, help
	}
	if widest(size) == 1 {
		return "its body is already large", byPragma
	}
	if most := f.mostTripsBy(l, l.latch, 2*lookBack); !countKnown && most > 0 && most <= fewTrips {
		return fmt.Sprintf("it runs at most %d times", most), "#pragma unroll unrolls it fully, with a test after each copy"
	}
	return "", ""
}

func (l loop) hasShapeToWiden() bool {
	reason, _ := l.obstacleInShape(false)
	return reason == ""
}

// obstacleInShape says what keeps l from being widened, whatever its size.
func (l loop) obstacleInShape(countKnown bool) (reason, help string) {
	c, counted := l.counter()
	switch {
	case len(l.Children) > 0:
		return "it holds another loop", byPragma
	case anyValue(l.Blocks, reducesAngle):
		return "sinf, cosf and tanf each hold a loop of their own", "__sinf and __cosf do not"
	case !counted && len(l.Exits()) > 1:
		return "it has more than one way out", byPragma
	case !counted && l.latch.Terminator().Op == ir.OpBranch && l.latch.Terminator().Args[0].Op == ir.OpSelect:
		return "it has more than one reason to stop", byPragma
	case !counted && l.stepsByUnsigned(), counted && !countKnown && !c.mustEnd(l):
		return "its counter is stepped in unsigned arithmetic, which may wrap round, so its count cannot be worked out", "make the counter, its step and its bound int"
	case !counted:
		return "it does not step evenly towards a fixed bound", byPragma
	case c.stride != nil && c.stride.Op != ir.OpBlockDim && anyValue(l.Blocks, func(v *ir.Value) bool { return v.Op.Is(ir.Atomic|ir.Effect) && !v.Op.Is(ir.Check) }):
		return "its step might not be positive, and it has effects besides stores", byPragma
	}
	return "", ""
}

// stepsByUnsigned recognises a loop such as for (...; i < n; i += blockDim.x).
func (l loop) stepsByUnsigned() bool {
	if l.latch.Terminator().Op != ir.OpBranch {
		return false
	}
	return slices.ContainsFunc(l.latch.Terminator().Args[0].Args, func(next *ir.Value) bool {
		return next.Op == ir.OpAdd && !next.Has(ir.NoWrap) &&
			slices.ContainsFunc(next.Args, func(phi *ir.Value) bool { return l.carries(phi) && l.increment(phi) != nil })
	})
}

func (f *function) ptxasMayWiden(l loop) bool {
	return f.pipeline == full && l.pragma() <= 0 && !slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool {
		_, predicated := predicate.Find(b, f.loops, false)
		return b != l.latch && len(b.Succs) > 1 && !predicated
	})
}

// ptxasWidens reports whether ptxas adds to nvcc's factor, for a run-time count.
func (f *function) ptxasWidens(l loop, factor int) bool {
	const mergedSharedLoad = 0.5
	loads := anyValue(l.Blocks, func(v *ir.Value) bool { return v.Op == ir.OpLoad })
	return f.ptxasMayWiden(l) && (factor == 1 || !l.hasSecondCounter()) && float64(factor)*l.machineSize(mergedSharedLoad) <= either[float64](loads, ptxasLoadingLimit, ptxasRunTimeLimit)
}

// hasSecondCounter reports whether nvcc steps a 32-bit index beside the counter,
// as it does for a[t + 32*i] and a[(t + i) & mask]. Its widened loop then ends on
// a sum, which ptxas does not take for a count.
func (l loop) hasSecondCounter() bool {
	if c, _ := l.counter(); !incoming(c.phi, l.entry).IsConst() {
		return false
	}
	steps := l.stepping()
	shifted := func(v *ir.Value) bool {
		return v.Op == ir.OpAdd && v.Type == ir.I32 && steps[v] && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !arg.IsConst() && l.invariant(arg) })
	}
	multiple := func(v *ir.Value) bool {
		_, _, ok := scaled(v)
		return ok && steps[v]
	}
	return anyValue(l.Blocks, func(v *ir.Value) bool {
		return shifted(v) && isExact(v) && slices.ContainsFunc(v.Args, multiple) || v.Op == ir.OpAnd && slices.ContainsFunc(v.Args, shifted)
	})
}

// widest returns the greatest power of two by which nvcc would widen a body of some size.
func widest(size int) int { return 1 << bits.Len(uint(widenLimit/size/2)) }

// widenedSize is the size of l after nvcc has widened it.
func (f *function) widenedSize(l loop, size int) int {
	const remainderOverhead = 30
	trips, factor := f.constantTrips(l), l.pragma()
	if factor <= 0 {
		reason, _ := f.obstacleToWidening(l, size, trips > 0)
		factor = either(reason != "", 1, min(widest(size), either(trips%2 == 0 && trips > 0, trips&-trips, runTimeWidth)))
	}
	if factor == 1 || trips > 0 && trips%factor == 0 {
		return factor * size
	}
	return (factor+1)*size + remainderOverhead
}

// exactFactor chooses a width that divides a known count.
func (f *function) exactFactor(l loop, trips, size int) int {
	factor := min(widest(size), trips&-trips)
	if f.ptxasMayWiden(l) && float64(factor)*l.machineSize(accessSize) <= ptxasCountedLimit {
		for _, more := range []int{4, 5, 3, 2} {
			if trips%(more*factor) == 0 {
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
		if w.leavesOne() {
			decide(w.latch, otherSuccessor(w.latch, w.Header))
		}
		return
	}
	first, _ := f.repeatBody(c, w, w.factors[0])
	redirect(w.entry, w.Header, first)
}

// leavesOne reports whether the wide loop leaves one iteration at most. That takes
// a count which is exact, where sureTrips promises only a least one.
func (w widening) leavesOne() bool {
	return w.factors[len(w.factors)-1] == 2 && w.countsExactly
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
// The wide loop makes as many whole rounds as the tests are sure to allow.
func (f *function) prependWideLoop(c *cloner, w widening, factor int) *ir.Block {
	pos := w.latch.Terminator().Pos
	t := integerOf(int64(w.phi.Type.Bits() / 8))
	counted := func() *ir.Value { return f.reinterpret(f.readCell(w.phi.Imm), t) }
	header, latch := f.repeatBody(c, w, factor)
	rest := f.startBlock(pos)
	f.Jump(w.Header)

	guard := f.startBlock(pos)
	redirect(w.entry, w.Header, guard)
	first := counted()
	sure, enough := f.sureTrips(w, first, factor)
	whole := f.Op(ir.OpSub, t, sure, f.Op(ir.OpRemU, t, sure, f.Int(t, int64(factor))))
	end := f.Op(ir.OpAdd, t, first, f.Op(ir.OpMul, t, whole, cmp.Or(w.stride, f.Int(t, w.step))))
	f.Branch(enough, header, rest)

	// After the wide loop, the test that its last copy skipped decides whether any is left.
	last := latch.Terminator()
	again := slices.Index(latch.Succs, header)
	exit, after := latch.Succs[1-again], f.startBlock(pos)
	f.Branch(last.Args[0], either(again == 0, rest, exit), either(again == 0, exit, rest))
	redirect(latch, exit, after)
	latch.Succs[0], latch.Succs[1] = header, after
	f.atEnd(latch, func() { last.Args[0] = f.Op(ir.OpNe, ir.I1, counted(), end) })
	return rest
}

// sureTrips emits how many iterations w is sure to make from a first value of its
// counter, and the test that there are at least factor. The count means nothing if that fails.
func (f *function) sureTrips(w widening, first *ir.Value, factor int) (trips, enough *ir.Value) {
	t := first.Type
	plus := func(v *ir.Value, n int64) *ir.Value { return f.Op(ir.OpAdd, t, v, f.Int(t, n)) }
	and := func(a, b *ir.Value) *ir.Value { return f.Op(ir.OpSelect, ir.I1, a, b, f.Bool(false)) }
	from, to := f.Op(ir.OpAdd, t, first, cmp.Or(w.stride, f.Int(t, w.offset))), f.reinterpret(w.bound, t)
	if w.step < 0 {
		from, to = to, from
	}
	// The first iteration needs no test, and the second needs only the first test.
	beyond := plus(f.Op(ir.OpSub, t, to, from), either[int64](w.order == ir.OpLeS || w.order == ir.OpLeU, 0, -1))
	trips = plus(f.Op(ir.OpDivU, t, beyond, cmp.Or(w.stride, f.Int(t, max(w.step, -w.step)))), 2)
	enough = and(f.Op(w.order, ir.I1, from, to), f.Op(ir.OpLeU, ir.I1, f.Int(t, int64(factor)), trips))
	if w.stride != nil {
		enough = and(f.Op(ir.OpLtS, ir.I1, f.Int(t, 0), w.stride), enough)
	}
	return trips, enough
}
