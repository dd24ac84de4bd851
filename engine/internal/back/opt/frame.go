package opt

// The parts of a frame that the user did not declare.

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// angleTableBytes is the table in which NVIDIA's sinf, cosf and tanf reduce a very large angle.
const angleTableBytes = 28

func (f *function) completeFrame() {
	f.mergeInlinedLocals()
	f.shareArgumentBuffers()
	if f.pipeline != debug { // Under -G the routines are called, and have frames of their own.
		f.reserveAngleTable()
	}
}

// shareArgumentBuffers gives the calls of printf one buffer between them. A call
// keeps its own if another comes between the filling of it and its use.
func (f *function) shareArgumentBuffers() {
	if !anyValue(f.Blocks, func(v *ir.Value) bool { return v.Op == ir.OpPrintf }) {
		return
	}
	shares := map[*ir.Var]bool{}
	for _, b := range f.Blocks {
		var filling *ir.Var
		spoil := func() { shares[filling], filling = false, nil }
		for _, v := range b.Values {
			if v.Op == ir.OpPrintf && isLocal(v.Args[1]) && v.Args[1].Var == filling {
				if _, met := shares[filling]; !met {
					shares[filling] = true
				}
				filling = nil
			} else if v.Op == ir.OpStore && isLocal(v.Args[0]) && v.Args[0].Var.Name == "" && v.Args[0].Var != filling {
				spoil()
				filling = v.Args[0].Var
			}
		}
		spoil()
	}
	buffer := &ir.Var{Name: "(buffer of printf)", Space: ir.Local, Align: 8}
	for _, v := range f.Locals {
		if shares[v] && v.Size > buffer.Size {
			buffer.Size, buffer.Pos = v.Size, v.Pos
		}
	}
	f.causes[buffer] = PrintfArguments
	f.substituteVariables(func(v *ir.Var) *ir.Var { return either(shares[v], buffer, v) })
}

func reducesAngle(v *ir.Value) bool {
	return v.Op == ir.OpMath && v.Type == ir.F32 && slices.Contains([]string{"sin", "cos", "tan"}, ir.MathFuncs[v.Imm])
}

// reserveAngleTable adds the bytes that nvcc's routines hold for an angle of
// 10^5 or more. Ours need none, so the bytes stay untouched, as they nearly
// always do on hardware. ptxas keeps the table of a lone call in registers.
func (f *function) reserveAngleTable() {
	type reduction struct {
		angle *ir.Value
		pos   source.Pos // sincosf reduces once
	}
	var reductions orderedSet[reduction]
	for v := range f.Values {
		if reducesAngle(v) {
			reductions.add(reduction{v.Args[0], v.Pos})
		}
	}
	if reductions.items != nil {
		table := f.addLocal(&ir.Var{Name: "(table of sinf)", Size: angleTableBytes, Align: 4, Pos: reductions.items[0].pos})
		f.causes[table.Var], f.loneAngle = AngleReduction, len(reductions.items) == 1
	}
}
