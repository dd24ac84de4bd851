package emu

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
)

// stake is how far the program depends on a value being set.
type stake uint8

const (
	harmless stake = iota
	// A kept value is stored or passed on. That may be a mere copy, but nobody
	// computes with unset values in order to keep the result.
	kept
	decisive
)

// judgeReads decides which reads of host code are mistakes if they find an unset
// value. No marks follow values there, so it is those whose value is sure to
// matter: in the read's own block it is branched on, used as an address, handed
// to the library, goes into a result, or is given to a function that begins so.
func (h *Host) judgeReads(r *Routine) {
	uses := analysis.Uses(r.Func)
	handed := handedLocals(r.Func)
	stakes := make([]stake, r.Func.NumValues())
	for _, b := range r.Order {
		for _, v := range slices.Backward(b.Values) {
			for _, use := range uses.Of(v) {
				if use.Block() == b {
					stakes[v.ID] = max(stakes[v.ID], h.stakeOf(use, stakes[use.User.ID], handed))
				}
			}
			if v.Op == ir.OpLoad || v.Op == ir.OpMaybeUnset || v.Op.Is(ir.Atomic) {
				r.find(v).judged = stakes[v.ID] == decisive
			}
		}
	}
	for _, p := range r.Func.Params {
		var most stake
		for _, use := range uses.Of(p.Value) {
			if use.Block() == r.Order[0] {
				most = max(most, h.stakeOf(use, stakes[use.User.ID], handed))
			}
		}
		r.stakes = append(r.stakes, most)
	}
}

// handedLocals returns the nameless locals through which values go to the library: the
// slots of a variadic call, and the arguments of a launch, whose addresses are in such slots.
func handedLocals(f *ir.Func) map[*ir.Value]bool {
	handed := map[*ir.Value]bool{}
	nameless := func(v *ir.Value) bool { return v.Op == ir.OpAddr && v.Var.Space == ir.Local && v.Var.Name == "" }
	for v := range f.Values {
		if last := len(v.Args) - 1; v.Op == ir.OpCall && len(v.Func.Blocks) == 0 && last > 0 && nameless(v.Args[last]) {
			handed[v.Args[last]] = true
		}
	}
	for v := range f.Values {
		if v.Op == ir.OpStore && handed[v.Args[0].Base()] && nameless(v.Args[1]) && v.Args[1].Var.Size <= slotBytes {
			handed[v.Args[1]] = true
		}
	}
	return handed
}

// stakeOf returns the stake that a use has in its value, given that in the user's own.
func (h *Host) stakeOf(use analysis.Use, ofUser stake, handed map[*ir.Value]bool) stake {
	switch user := use.User; user.Op {
	case ir.OpPhi, ir.OpReturn:
		return kept
	case ir.OpSelect:
		if use.Index > 0 {
			return harmless
		}
	case ir.OpStore:
		if use.Index > 0 && (!handed[user.Args[0].Base()] || user.Has(ir.Piece) || user.Args[use.Index].Type == ir.Ptr) {
			return kept
		}
	case ir.OpCall:
		// A header keeps out of line the functions that, like those in Go, use all that they are given.
		if f := user.Func; len(f.Blocks) == 0 || f.System && f.Inline == ir.InlineNever {
			break
		}
		if user.Func.System || user.Args[use.Index].Type == ir.Ptr {
			return kept
		}
		// A function that is still being judged has no stakes yet.
		if stakes := h.Routine(user.Func).stakes; use.Index >= len(stakes) || stakes[use.Index] != decisive {
			return kept
		}
	case ir.OpCallIndirect:
		if use.Index > 0 {
			return kept
		}
	case ir.OpAnd, ir.OpOr:
		if user.Type == ir.I1 {
			// The other operand may settle it, as in "found && at > 0".
			return harmless
		}
		return ofUser
	case ir.OpShl, ir.OpShrU, ir.OpShrS, ir.OpSext, ir.OpSext8, ir.OpSext16, ir.OpZext, ir.OpTrunc,
		ir.OpBitcast, ir.OpExtract, ir.OpMaybeUnset:
		return ofUser
	}
	if use.User.Op.Is(ir.Arithmetic) && ofUser == harmless {
		return harmless
	}
	return decisive
}

// Lends reports whether a variable is an array that some call is given, and so may receive results for memory.Region.Review.
func (h *Host) Lends(v *ir.Var) bool {
	if h.lent == nil {
		h.lent = map[*ir.Var]bool{}
		for _, f := range h.Module.Funcs {
			for call := range f.Values {
				for i := 0; call.Op == ir.OpCall && i < len(call.Args); i++ {
					h.lent[call.Args[i].Base().Var] = true
				}
			}
		}
	}
	return h.lent[v] && !h.BoundsOnly && memory.Reviewable(v)
}

// Judged reports whether a read of f's is a mistake if it finds an unset value.
func (h *Host) Judged(f *ir.Func, read *ir.Value) bool { return h.Routine(f).find(read).judged }
