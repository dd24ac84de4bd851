package opt

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
)

// A loop has the shape that shapeLoops gives.
type loop struct {
	*analysis.Loop
	entry, latch *ir.Block
}

func shaped(l *analysis.Loop) loop { return loop{l, l.Preheader(), l.Latches[0]} }

// shapedLoops returns the reducible loops, each after those inside it.
func (f *function) shapedLoops() []loop {
	if len(f.loops.Loops) == 0 {
		return nil
	}
	f.foldEmptyLatches()
	var loops []loop
	for _, l := range slices.Backward(f.loops.Loops) {
		if !l.Irreducible {
			loops = append(loops, shaped(l))
		}
	}
	return loops
}

func (l loop) invariant(v *ir.Value) bool { return !l.Contains(v.Block) }

func (l loop) carries(v *ir.Value) bool { return v.Op == ir.OpPhi && v.Block == l.Header }

// increment returns the invariant by which each iteration advances a phi of the header, or nil.
func (l loop) increment(phi *ir.Value) *ir.Value {
	if next := incoming(phi, l.latch); next.Op == ir.OpAdd {
		for i, arg := range next.Args {
			if arg == phi && l.invariant(next.Args[1-i]) {
				return next.Args[1-i]
			}
		}
	}
	return nil
}

// A counter is the test of a loop that steps towards a bound. The loop goes on
// while phi + offset has not reached the bound.
type counter struct {
	phi, bound   *ir.Value
	offset, step int64
	// stride is set for a step that is known only at run time. The test is then of phi + stride.
	stride *ir.Value
	// order compares the lesser of the two with the greater.
	order ir.Op
}

// counter recognises a loop that ends only by such a test, in its latch.
func (l loop) counter() (counter, bool) {
	if exits := l.Exits(); len(exits) != 1 || exits[0].From != l.latch {
		return counter{}, false
	}
	return l.counterOf(l.latch.Terminator().Args[0], l.latch.Succs[0] == l.Header)
}

// counterOf recognises a test under which the loop goes on while its outcome is as wanted.
func (l loop) counterOf(test *ir.Value, wanted bool) (counter, bool) {
	op, swap, ok := inverse(test.Op)
	if wanted {
		op, swap = test.Op, 0
	}
	for side := 0; ok && side < 2; side++ {
		c, tested := counter{bound: test.Args[(1-side)^swap], order: op}, test.Args[side^swap]
		if !l.invariant(c.bound) {
			continue
		}
		if c.phi, c.stride = l.strided(tested); c.stride != nil {
			c.step = 1
			return c, side == 0 && op == ir.OpLtS
		}
		if c.phi, c.offset = splitConstant(tested); c.phi == nil || !l.carries(c.phi) {
			continue
		}
		var base *ir.Value
		base, c.step = splitConstant(incoming(c.phi, l.latch))
		towards := op == ir.OpNe || op != ir.OpEq && (c.step > 0) == (side == 0)
		return c, base == c.phi && c.step != 0 && max(c.step, -c.step) < 1<<20 && towards &&
			c.phi.Type == c.bound.Type && op != ir.OpFEq && op != ir.OpFNe
	}
	return counter{}, false
}

// strided matches the next value of a signed counter whose step is not a constant.
func (l loop) strided(next *ir.Value) (phi, stride *ir.Value) {
	if next.Op == ir.OpAdd && next.Has(ir.NoWrap) {
		for _, phi := range next.Args {
			if l.carries(phi) && incoming(phi, l.latch) == next && l.increment(phi) != nil && !l.increment(phi).IsConst() {
				return phi, l.increment(phi)
			}
		}
	}
	return nil, nil
}

// cannotWrap reports whether the counter is signed, so that to wrap round would be an error.
func (c counter) cannotWrap(l loop) bool {
	return (c.order == ir.OpLtS || c.order == ir.OpLeS) && incoming(c.phi, l.latch).Has(ir.NoWrap)
}

// mustEnd reports whether the counter cannot pass its bound by wrapping round.
func (c counter) mustEnd(l loop) bool {
	if c.cannotWrap(l) || c.phi.Type == ir.Ptr {
		return true
	}
	return max(c.step, -c.step) == 1 && c.order != ir.OpLeS && c.order != ir.OpLeU || c.bound.IsConst() && c.order != ir.OpNe && c.bound.Int() > 0 && c.bound.Int() < 1<<30
}

// A term is a value in one iteration: base + bits, or bits alone if base is nil.
type term struct {
	base *ir.Value
	bits uint64
}

// A rehearsal runs a loop's test at compile time, which counts halving and
// doubling loops as well as it does stepping ones.
type rehearsal struct {
	loop
	known map[*ir.Value]term
}

// A tripCount says how often a loop's header runs, unless it is left early.
type tripCount struct {
	trips int
	// test is the block whose branch ends the last iteration, and unless atMost is set, no other.
	test   *ir.Block
	atMost bool
}

// regularExits returns the blocks that may leave l and that every iteration meets, the last first.
func (f *function) regularExits(l loop, tree *analysis.Tree) []*ir.Block {
	var tests []*ir.Block
	for _, exit := range slices.Backward(l.Exits()) {
		if f.loops.Of(exit.From) == l.Loop && tree.Dominates(exit.From, l.latch) {
			tests = append(tests, exit.From)
		}
	}
	return tests
}

// countTrips finds a test that every iteration meets and that ends the loop
// within limit iterations. It gives a count of 0 if there is none.
func (f *function) countTrips(l loop, tree *analysis.Tree, limit int) tripCount {
	if trips := f.constantTrips(l); trips > 0 {
		return either(trips <= limit, tripCount{trips: trips, test: l.latch}, tripCount{})
	}
	for _, test := range f.regularExits(l, tree) {
		condition := test.Terminator().Args[0]
		r := rehearsal{l, map[*ir.Value]term{}}
		phis := r.inputs(condition)
		next, from := make([]term, len(phis)), l.entry
		for trip := 1; trip <= limit; trip, from = trip+1, l.latch {
			f.step()
			for i, phi := range phis {
				next[i] = r.evaluate(incoming(phi, from))
			}
			clear(r.known)
			for i, phi := range phis {
				r.known[phi] = either(next[i].base != nil && !l.invariant(next[i].base), term{base: phi}, next[i])
			}
			outcome := r.evaluate(condition)
			if outcome.base != nil {
				break
			}
			if !l.Contains(test.Succs[1-outcome.bits]) {
				return tripCount{trips: trip, test: test}
			}
		}
	}
	return tripCount{}
}

// inputs returns the phis of the header that a value depends on, now or in a later iteration.
func (r rehearsal) inputs(v *ir.Value) []*ir.Value {
	var seen orderedSet[*ir.Value]
	var phis []*ir.Value
	seen.add(v)
	for i := 0; i < len(seen.items); i++ { //nolint:intrange // The list grows on the way.
		switch v := seen.items[i]; {
		case r.carries(v):
			phis = append(phis, v)
			seen.add(incoming(v, r.latch))
		case !r.invariant(v) && v.Op.Is(ir.Arithmetic):
			for _, arg := range v.Args {
				seen.add(arg)
			}
		}
	}
	return phis
}

func (r rehearsal) evaluate(v *ir.Value) term {
	if r.invariant(v) {
		if v.Op == ir.OpAdd && v.Type == ir.I32 && !v.Has(ir.NoWrap) && !nonNegative(v) {
			return term{base: v}
		}
		base, offset := splitConstant(v)
		return term{base, uint64(offset) & v.Type.Mask()}
	}
	t, known := r.known[v]
	if !known {
		t = r.compute(v)
		r.known[v] = t
	}
	return t
}

func (r rehearsal) compute(v *ir.Value) term {
	if !v.Op.Is(ir.Arithmetic) {
		return term{base: v}
	}
	var args [3]term
	for i, arg := range v.Args {
		args[i] = r.evaluate(arg)
	}
	x, y := args[0], args[1]
	result := func() uint64 { return arith.Of(v)(x.bits, y.bits, args[2].bits) }
	switch {
	case x.base == nil && y.base == nil && args[2].base == nil:
		return term{bits: result()}
	case y.base == nil && (v.Op == ir.OpIndex || v.Op == ir.OpAdd && (v.Has(ir.NoWrap) || v.Type == ir.I64 || upperBound(x.base) < 1<<30)):
		return term{x.base, result()}
	case x.base == nil || x.base != y.base || !r.invariant(x.base):
	case v.Op == ir.OpEq || v.Op == ir.OpNe || v.Op == ir.OpLtS || v.Op == ir.OpLeS:
		return term{bits: result()}
	case (v.Op == ir.OpLtU || v.Op == ir.OpLeU) && max(x.bits, y.bits) < 1<<30:
		return term{bits: result()}
	}
	return term{base: v}
}
