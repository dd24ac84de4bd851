package opt

import (
	"slices"

	"warpbook/engine/internal/base/ir"
)

// dropDeadCode removes what no effect depends on. A dead load that might be out
// of bounds or in a race becomes a check.
func (f *function) dropDeadCode() {
	f.checkContext()
	used := make([]bool, f.NumValues())
	var work []*ir.Value
	for v := range f.Values {
		if f.mustRun(v) {
			work = append(work, v)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range v.Args {
			if !used[arg.ID] {
				used[arg.ID], work = true, append(work, arg)
			}
		}
	}
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool {
			if used[v.ID] {
				return false
			}
			keep := f.mustRun(v)
			if keep && v.Op == ir.OpLoad && !v.Has(ir.Volatile) {
				v.Op, v.Type, v.Holds = ir.OpCheckRead, ir.Void, nil
			}
			return !keep
		})
	}
}

// mustRun reports whether v matters even if its result does not.
func (f *function) mustRun(v *ir.Value) bool {
	switch {
	case v.Op != ir.OpLoad && v.Op != ir.OpCheckRead:
		return !v.Removable()
	case v.Has(ir.Volatile):
		return true
	}
	return !f.onHost() && !f.surelyValid(v)
}

// surelyValid reports whether a read lies inside memory that no other thread can write.
func (f *function) surelyValid(read *ir.Value) bool {
	switch base := read.Args[0]; base.Op {
	case ir.OpAddr:
		return (base.Var.Space == ir.Local || base.Var.Space == ir.Constant || base.Var.ReadOnly) && inBounds(read, base.Var)
	case ir.OpParam:
		p := f.Params[base.Imm]
		return f.Kernel && p.Aggregate() && read.Imm >= 0 && read.Imm+read.Bytes() <= p.CType.Size
	}
	return false
}

// dropOverwrittenStores removes a store when its block stores the same bytes
// again before anything could read them. The later store is in every race and
// out of every bound that the earlier was.
func (f *function) dropOverwrittenStores() {
	const window = 32
	pointers := f.analysePointers()
	for _, b := range f.Blocks {
		var later []*ir.Value
		dead := map[*ir.Value]bool{}
		for _, v := range slices.Backward(b.Values) {
			switch {
			case v.Op == ir.OpStore && !v.Has(ir.Volatile):
				if slices.ContainsFunc(later, func(next *ir.Value) bool { return sameBytes(v, next) && v.Align <= next.Align }) {
					dead[v] = true
				} else {
					later = append(later[max(0, len(later)-window):], v)
				}
			case v.Op.Is(ir.Reads|ir.Effect) || v.Has(ir.Volatile):
				later = slices.DeleteFunc(later, func(store *ir.Value) bool { return pointers.interferes(v, store) })
			}
		}
		if len(dead) > 0 {
			b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return dead[v] })
		}
	}
}

func sameBytes(a, b *ir.Value) bool {
	return a.Args[0] == b.Args[0] && a.Imm == b.Imm && a.Bytes() == b.Bytes()
}
