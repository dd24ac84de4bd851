package opt

// Rewrites that free a local from a use which would keep it in memory.

import (
	"slices"

	"warpbook/engine/internal/base/ir"
)

// copiedParameterBytes is the largest parameter that nvcc copies to the frame even if it is only read.
const copiedParameterBytes = 128

// readParametersInPlace removes a kernel's copy of a large parameter that it
// only reads, so that run-time indices go to the parameter itself.
func (f *function) readParametersInPlace(s *survey) bool {
	changed := false
	for _, l := range s.locals {
		if !f.Kernel || l.pinned != nil || len(l.accesses) == 0 || l.Size <= copiedParameterBytes {
			continue
		}
		first := l.accesses[0]
		if first.Op != ir.OpCopy || first.Args[0].Op != ir.OpAddr || first.operand != 0 || !isInt(first.Args[2], l.Size) ||
			first.Args[1].Op != ir.OpParam || !f.Params[first.Args[1].Imm].Aggregate() ||
			l.has(func(a access) bool { return a.Value != first.Value && a.operand == 0 && a.Op.Is(ir.Writes) }) {
			continue
		}
		parameter, address := first.Args[1], first.Args[0]
		f.rewriteAll(func(v *ir.Value) bool {
			for i, arg := range v.Args {
				v.Args[i] = either(arg == address, parameter, arg)
			}
			return v != first.Value && v.Var != l.Var
		})
		changed = true
	}
	return changed
}

// loadBeforeJoins turns a load through a phi of addresses into a phi of loads.
// That is what frees the arguments of std::max, and of any ?: between lvalues.
func (f *function) loadBeforeJoins(s *survey) bool {
	changed := false
	for _, b := range f.Blocks {
		if !slices.ContainsFunc(b.Phis(), func(phi *ir.Value) bool { return phi.Type == ir.Ptr }) || f.isHeader(b) {
			continue
		}
		var phis []*ir.Value
		for _, v := range body(b) {
			if v.Op.Is(ir.Writes | ir.Effect) {
				break
			}
			if v.Op != ir.OpLoad || v.Args[0].Op != ir.OpPhi || v.Args[0].Block != b ||
				!slices.ContainsFunc(v.Args[0].Args, func(p *ir.Value) bool { return s.placeOf(p).local != nil }) {
				continue
			}
			phi := f.newPhi(b, v.Type)
			for i, from := range b.Preds {
				if len(from.Succs) > 1 {
					from = f.SplitEdge(from, b)
				}
				f.atEnd(from, func() {
					f.Pos = v.Pos
					phi.Args[i] = f.Emit(v.Operation, v.Args[0].Args[i])
				})
			}
			f.replace(v, phi)
			phis, changed = append(phis, phi), true
		}
		b.Values = slices.Insert(b.Values, 0, phis...)
	}
	if changed {
		f.sweep()
		f.order()
		f.dropDeadCode()
	}
	return changed
}
