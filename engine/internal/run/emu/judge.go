package emu

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// judgeReads decides which reads of host code are mistakes if they find an unset
// value. No marks follow values there, so it is those whose value is sure to
// matter: in the read's own block it is computed with, branched on, used as an
// address, or handed to the library.
func (r *Routine) judgeReads() {
	uses := analysis.Uses(r.Func)
	// variadic holds the nameless locals whose address goes to the library.
	variadic := map[*ir.Value]bool{}
	for v := range r.Func.Values {
		if v.Op == ir.OpCall && len(v.Func.Blocks) == 0 && len(v.Args) > 1 {
			last := v.Args[len(v.Args)-1]
			variadic[last] = last.Op == ir.OpAddr && last.Var.Space == ir.Local && last.Var.Name == "" && last.Var.CType == nil
		}
	}

	matters := make([]bool, r.Func.NumValues())
	for _, b := range r.Order {
		for _, v := range slices.Backward(b.Values) {
			matters[v.ID] = slices.ContainsFunc(uses.Of(v), func(use analysis.Use) bool {
				return use.User.Block == b && depends(use, matters[use.User.ID], variadic)
			})
			if v.Op == ir.OpLoad || v.Op == ir.OpMaybeUnset || v.Op.Is(ir.Atomic) {
				r.find(v).judged = matters[v.ID] && !v.Has(ir.Piece)
			}
		}
	}
}

// depends reports whether a use makes its value matter, given whether the user's own does.
func depends(use analysis.Use, userMatters bool, variadic map[*ir.Value]bool) bool {
	switch user := use.User; user.Op {
	case ir.OpPhi, ir.OpReturn:
		return false
	case ir.OpSelect:
		return use.Index == 0
	case ir.OpStore:
		return use.Index == 0 || variadic[user.Args[0].Base()]
	case ir.OpCall:
		return len(user.Func.Blocks) == 0
	case ir.OpCallIndirect:
		return use.Index == 0
	case ir.OpAnd, ir.OpOr, ir.OpShl, ir.OpShrU, ir.OpShrS, ir.OpSext, ir.OpSext8, ir.OpSext16, ir.OpZext, ir.OpTrunc,
		ir.OpBitcast, ir.OpExtract, ir.OpMaybeUnset:
		return userMatters
	}
	return true
}
