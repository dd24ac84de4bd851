package opt

// Loops that only count. As nvcc does, a loop with a known count and no effects is
// replaced by the closed form of its results, where each is an integer that grows by
// a fixed amount or by a counter. A benchmark written so measures nothing on hardware.

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// A series is a variable to which each iteration adds a term, and its value after that.
type series struct{ phi, term, sum *ir.Value }

// removeIdle removes a loop that must end, has no effect, and whose results are all series.
func (f *function) removeIdle(l loop, uses *analysis.UseLists) bool {
	c, counted := l.counter()
	if !counted || !c.mustEnd(l) || anyValue(l.Blocks, func(v *ir.Value) bool { return !v.Op.Is(ir.Ends) && !v.Removable() }) {
		return false
	}
	outside := func(use analysis.Use) bool { return !l.Contains(use.User.Block) }
	var results []series
	if anyValue(l.Blocks, func(v *ir.Value) bool {
		if !slices.ContainsFunc(uses.Of(v), outside) {
			return false
		}
		s, ok := l.seriesOf(v)
		results = append(results, s)
		return !ok || f.constantTrips(l) == 0
	}) {
		return false
	}
	if results == nil {
		f.remarkOnLoop(l.Header, "", "The loop is removed, because nothing uses what it computes.")
	} else {
		f.remarkOnLoop(l.Header, "to time a loop, give it work that has no formula", "The loop is removed, because a formula gives its result.")
		f.atEnd(l.entry, func() { f.sumUp(l, results) })
	}
	decide(l.latch, otherSuccessor(l.latch, l.Header))
	return true
}

func (l loop) seriesOf(sum *ir.Value) (series, bool) {
	for i, phi := range sum.Args {
		if sum.Op == ir.OpAdd && l.carries(phi) && incoming(phi, l.latch) == sum {
			affine, _ := l.classify(unextended(l, sum.Args[1-i]), lookBack)
			return series{phi, sum.Args[1-i], sum}, affine
		}
	}
	return series{}, false
}

func unextended(l loop, v *ir.Value) *ir.Value {
	if v.Op == ir.OpSext && !l.invariant(v) {
		return v.Args[0]
	}
	return v
}

// sumUp emits each result as start + n*first + n(n-1)/2*step, in arithmetic that may wrap.
func (f *function) sumUp(l loop, results []series) {
	f.Pos = l.latch.Terminator().Pos
	n := int64(f.constantTrips(l))
	for _, s := range results {
		t := s.sum.Type
		times := func(count int64, v *ir.Value) *ir.Value {
			if v.Type != t {
				v = f.Op(ir.OpSext, t, v)
			}
			return f.Op(ir.OpMul, t, v, f.Int(t, count))
		}
		first, step := f.progression(l, unextended(l, s.term))
		f.replace(s.sum, f.Op(ir.OpAdd, t, f.Op(ir.OpAdd, t, incoming(s.phi, l.entry), times(n, first)), times(n*(n-1)/2, step)))
	}
}
