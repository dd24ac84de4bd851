package translate

import (
	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// Single-precision arithmetic on a GPU gives only one NaN, and the processor's
// gives many. Since arithmetic cannot tell them apart, a result is put right only
// where its bits are seen.

func carries(v *ir.Value) bool {
	return v.Type == ir.F32 && (v.Op == ir.OpPhi || v.Op == ir.OpSelect || v.Op == ir.OpFNeg || v.Op == ir.OpFAbs)
}

// blind reports whether an operation treats all NaNs alike.
func blind(op ir.Op) bool {
	return op.MakesNaN() && op != ir.OpFloatToFloat || op >= ir.OpFEq && op <= ir.OpFLe ||
		op == ir.OpFloatToIntS || op == ir.OpFloatToIntU || op == ir.OpToHalf || op == ir.OpToBFloat
}

// exacting finds, by ID, the values that pass on an argument and must have it
// exact: their bits are seen, and any NaN among them may be one that must be kept.
func exacting(f *ir.Func, uses *analysis.UseLists) []bool {
	seen, foreign := make([]bool, f.NumValues()), make([]bool, f.NumValues())
	var see, taint func(v *ir.Value)
	see = func(v *ir.Value) {
		if carries(v) && !seen[v.ID] {
			seen[v.ID] = true
			for _, arg := range v.Args {
				see(arg)
			}
		}
	}
	taint = func(v *ir.Value) {
		if carries(v) && !foreign[v.ID] {
			foreign[v.ID] = true
			for _, use := range uses.Of(v) {
				taint(use.User)
			}
		}
	}
	for v := range f.Values {
		for _, arg := range v.Args {
			switch {
			case arg.Type != ir.F32:
			case !carries(v):
				if !blind(v.Op) {
					see(arg)
				}
			case v.Op == ir.OpFNeg || v.Op == ir.OpFAbs || !carries(arg) && !tidy(arg):
				taint(v)
			}
		}
	}
	for id := range seen {
		seen[id] = seen[id] && foreign[id]
	}
	return seen
}

// tidy reports whether v is no NaN but the GPU's own.
func tidy(v *ir.Value) bool {
	return v.Op.MakesNaN() || v.Op == ir.OpIntToFloatS || v.Op == ir.OpIntToFloatU || v.IsConst() && v.Float() == v.Float()
}
