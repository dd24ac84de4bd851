package opt

// FMA contraction, as nvcc and ptxas between them do it. The choices change
// results in their last bit, so they are copied exactly:
//
//   - A product is fused only if every use of it is an addition or a
//     subtraction, and then into each of them.
//   - Of two products in a difference, the first is fused. In a sum, it is the
//     one that nvcc's reassociation ranks lower: the one whose operands are
//     known earlier. A product in the sum's own block goes before either rule.

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

func contractible(v *ir.Value) bool { return v.Rounding == ir.RoundNearest && !v.Has(ir.Exact) }

func isSum(v *ir.Value) bool { return (v.Op == ir.OpFAdd || v.Op == ir.OpFSub) && contractible(v) }

func (f *function) contract() {
	if f.NoFMA || !anyValue(f.Blocks, isSum) {
		return
	}
	uses, rank := analysis.Uses(f.Func), f.ranks()
	fusible := make([]bool, f.NumValues())
	for v := range f.Values {
		fusible[v.ID] = v.Op == ir.OpFMul && contractible(v) &&
			!slices.ContainsFunc(uses.Of(v), func(use analysis.Use) bool { return !isSum(use.User) })
		// The hardware applies a sign to an operand for nothing.
		if fusible[v.ID] || v.Op == ir.OpFNeg || v.Op == ir.OpFAbs {
			f.dissolve(v)
		}
	}
	f.rewriteAll(func(v *ir.Value) bool {
		if !isSum(v) {
			return true
		}
		x, y := v.Args[0], v.Args[1]
		second := !fusible[x.ID] || fusible[y.ID] && v.Op == ir.OpFAdd && rank[y.ID] < rank[x.ID]
		if near := y.Block == v.Block; fusible[x.ID] && fusible[y.ID] && near != (x.Block == v.Block) {
			second = near
		}
		product, addend := either(second, y, x), either(second, x, y)
		if !fusible[product.ID] {
			return true
		}
		a, b := product.Args[0], product.Args[1]
		switch {
		case v.Op == ir.OpFSub && second:
			a = f.negate(a)
		case v.Op == ir.OpFSub:
			addend = f.negate(addend)
		}
		v.Op, v.Args = ir.OpFMA, []*ir.Value{a, b, addend}
		return true
	})
	f.dropDeadCode()
}

func (f *function) negate(v *ir.Value) *ir.Value {
	switch {
	case v.IsConst():
		return f.Const(v.Type, v.Bits()^1<<(v.Type.Bits()-1))
	case v.Op == ir.OpFNeg:
		return v.Args[0]
	}
	return f.Op(ir.OpFNeg, v.Type, v)
}

// ranks orders values by how early they could be computed. Parameters come
// first; what cannot move ranks by its place; the rest follow their operands.
func (f *function) ranks() []int {
	rank := make([]int, f.NumValues())
	for i, p := range f.Params {
		rank[p.Value.ID] = i + 3
	}
	for i, b := range f.Blocks {
		pinned := (i + 1) << 20
		for _, v := range b.Values {
			if !v.Op.Is(ir.Arithmetic) && v.Op != ir.OpMaybeUnset {
				pinned++
				rank[v.ID] = pinned
				continue
			}
			for _, arg := range v.Args {
				rank[v.ID] = max(rank[v.ID], rank[arg.ID])
			}
			rank[v.ID] += either(v.Op == ir.OpFNeg || v.Op == ir.OpMaybeUnset, 0, 1)
		}
	}
	return rank
}
