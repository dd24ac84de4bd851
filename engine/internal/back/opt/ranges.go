package opt

// The most iterations that a loop can make, where the exact count depends on
// an outer counter or on the data.

import (
	"math"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// A span holds the least and greatest values of a signed 32-bit integer.
type span struct{ low, high int64 }

var anyInt = span{math.MinInt32, math.MaxInt32}

func (s span) fits() bool { return s.low >= anyInt.low && s.high <= anyInt.high }

func (f *function) spanOf(v *ir.Value, depth int) span {
	switch {
	case v.Type != ir.I32 || depth == 0:
		return anyInt
	case v.IsConst():
		return span{v.Int(), v.Int()}
	}
	s := f.spanFromArguments(v, depth-1)
	if !s.fits() && v.Has(ir.NoWrap) {
		s = span{max(s.low, anyInt.low), min(s.high, anyInt.high)}
	}
	return either(s.fits() && s.low <= s.high, s, anyInt)
}

func (f *function) spanFromArguments(v *ir.Value, depth int) span {
	if x, factor, ok := scaled(v); ok {
		s := f.spanOf(x, depth)
		return span{min(s.low*factor, s.high*factor), max(s.low*factor, s.high*factor)}
	}
	switch v.Op {
	case ir.OpPhi:
		return f.spanOfCounter(v, depth)
	case ir.OpAnd, ir.OpRemU, ir.OpShrU, ir.OpZext, ir.OpLoad:
		return span{0, int64(upperBound(v))}
	case ir.OpAdd, ir.OpSub, ir.OpMinS, ir.OpMaxS, ir.OpMinU:
	default:
		return anyInt
	}
	x, y := f.spanOf(v.Args[0], depth), f.spanOf(v.Args[1], depth)
	switch v.Op {
	case ir.OpAdd:
		return span{x.low + y.low, x.high + y.high}
	case ir.OpSub:
		return span{x.low - y.high, x.high - y.low}
	case ir.OpMinS:
		return span{min(x.low, y.low), min(x.high, y.high)}
	case ir.OpMaxS:
		return span{max(x.low, y.low), max(x.high, y.high)}
	}
	return span{0, int64(upperBound(v))}
}

func (f *function) spanOfCounter(phi *ir.Value, depth int) span {
	if !f.isHeader(phi.Block) || f.loops.Of(phi.Block).Irreducible {
		return anyInt
	}
	l := shaped(f.loops.Of(phi.Block))
	base, step := splitConstant(incoming(phi, l.latch))
	if base != phi || !exitsFrom(l.Loop, l.latch) {
		return anyInt
	}
	trips := f.mostTripsBy(l, l.latch, depth)
	if trips == 0 {
		return anyInt
	}
	start, travel := f.spanOf(incoming(phi, l.entry), depth), step*int64(trips-1)
	return span{start.low + min(travel, 0), start.high + max(travel, 0)}
}

// constantTrips returns the count of a loop that steps between two constants, or else 0.
func (f *function) constantTrips(l loop) int {
	if c, counted := l.counter(); counted && c.bound.IsConst() && incoming(c.phi, l.entry).IsConst() {
		return f.mostTripsOf(l, c, 1)
	}
	return 0
}

// mostTrips bounds l's count by a test that every iteration meets. It gives a count of 0 if there is none.
func (f *function) mostTrips(l loop, tree *analysis.Tree) (least tripCount) {
	for _, test := range f.regularExits(l, tree) {
		if trips := f.mostTripsBy(l, test, 2*lookBack); trips > 0 && (least.trips == 0 || trips < least.trips) {
			least = tripCount{trips: trips, test: test, atMost: true}
		}
	}
	return least
}

func (f *function) mostTripsBy(l loop, test *ir.Block, depth int) int {
	least := 0
	for _, c := range l.countersOf(test.Terminator().Args[0], l.Contains(test.Succs[0]), lookBack) {
		if trips := f.mostTripsOf(l, c, depth); trips > 0 && (least == 0 || trips < least) {
			least = trips
		}
	}
	return least
}

// countersOf returns the counters that must all pass for a condition to be as wanted.
func (l loop) countersOf(condition *ir.Value, wanted bool, depth int) []counter {
	if c, ok := l.counterOf(condition, wanted); ok {
		return []counter{c}
	}
	if condition.Op != ir.OpSelect || depth == 0 {
		return nil
	}
	for arm := 1; arm <= 2; arm++ {
		if other := condition.Args[3-arm]; other.IsConst() && (other.Imm != 0) != wanted {
			return append(l.countersOf(condition.Args[0], arm == 1, depth-1), l.countersOf(condition.Args[arm], wanted, depth-1)...)
		}
	}
	return nil
}

func (f *function) mostTripsOf(l loop, c counter, depth int) int {
	start, bound := f.spanOf(incoming(c.phi, l.entry), depth), f.spanOf(c.bound, depth)
	first := span{start.low + c.offset, start.high + c.offset}
	distance, stride := either(c.step > 0, bound.high-first.low, first.high-bound.low), max(c.step, -c.step)
	switch unsigned := c.order == ir.OpLtU || c.order == ir.OpLeU; {
	case c.stride != nil || c.phi.Type != ir.I32 || c.order == ir.OpNe || distance >= 1<<30:
		return 0
	case unsigned && (c.step < 0 || first.low < 0 || bound.low < 0):
		return 0
	case !first.fits() || c.step > 0 && bound.high+stride > anyInt.high || c.step < 0 && bound.low-stride < anyInt.low:
		return 0
	}
	if c.order == ir.OpLeS || c.order == ir.OpLeU {
		distance++
	}
	return int((max(distance, 0)+stride-1)/stride) + 1
}
