package isel

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// A kernel that loads an array at i*n + t, works on it, and stores it back would
// keep every index alive meanwhile. ptxas makes them again from t.
const (
	// remakeDistance is how many values must lie between two uses.
	remakeDistance = 32
	// remakeFamily is how many must share a root for its longer life to pay.
	remakeFamily = 6
	remakeDepth  = 3
)

// remake gives a distant use of a cheap index a copy of its own.
func remake(f *ir.Func, loops *analysis.Forest) {
	distant := distantUses(f, loops)
	for _, b := range f.Blocks {
		values := b.Values
		b.Values = make([]*ir.Value, 0, len(values))
		for _, v := range values {
			for i, arg := range v.Args {
				if root := distant[analysis.Use{User: v, Index: i}]; root != nil {
					v.Args[i] = copyTree(f, b, arg, root)
				}
			}
			b.Append(v)
		}
	}
}

// distantUses returns the uses that are worth a copy, each with the root to make it from.
func distantUses(f *ir.Func, loops *analysis.Forest) map[analysis.Use]*ir.Value {
	distant, family := map[analysis.Use]*ir.Value{}, map[*ir.Value]int{}
	touched, place := make([]int, f.NumValues()), 0
	for v := range f.Values {
		place++
		touched[v.ID] = place
		if v.Op == ir.OpPhi || v.Op.Is(ir.Check) {
			continue
		}
		for i, arg := range v.Args {
			addresses := v.Op == ir.OpIndex || v.Op.Is(ir.Access) && i == 0
			if addresses && !arg.IsLeaf() && place-touched[arg.ID] > remakeDistance && loops.Of(arg.Block) == loops.Of(v.Block) {
				if root := rootOf(arg); root != nil {
					distant[analysis.Use{User: v, Index: i}] = root
					family[root]++
				}
			}
			touched[arg.ID] = place
		}
	}
	for use, root := range distant {
		if family[root] < remakeFamily {
			delete(distant, use)
		}
	}
	return distant
}

// rootOf returns the one value that index arithmetic makes v from, apart from
// constants and parameters.
func rootOf(v *ir.Value) (root *ir.Value) {
	for range remakeDepth {
		varying := slices.DeleteFunc(slices.Clone(v.Args), func(arg *ir.Value) bool { return isFixed(arg, remakeDepth) })
		if !isIndexing(v) || len(varying) != 1 {
			break
		}
		v, root = varying[0], varying[0]
	}
	return root
}

func isIndexing(v *ir.Value) bool {
	return v.Op == ir.OpAdd || v.Op == ir.OpMul || v.Op == ir.OpShl || v.Op == ir.OpIndex || v.Op == ir.OpSext
}

func isFixed(v *ir.Value, depth int) bool {
	return v.IsLeaf() || depth > 0 && isIndexing(v) && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !isFixed(arg, depth-1) })
}

func copyTree(f *ir.Func, b *ir.Block, v, root *ir.Value) *ir.Value {
	if v == root || v.IsLeaf() || !isIndexing(v) {
		return v
	}
	args := slices.Clone(v.Args)
	for i, arg := range args {
		args[i] = copyTree(f, b, arg, root)
	}
	return b.Append(f.NewValue(v.Operation, v.Pos, args...))
}
