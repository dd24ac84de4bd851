package opt

// The parts of a frame that the user did not declare.

import (
	"slices"

	"warpbook/engine/ctype"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// The tables in which NVIDIA's sin, cos and tan reduce a very large angle.
const (
	singleReductionBytes = 28
	doubleReductionBytes = 40
)

func (f *function) completeFrame() {
	f.mergeInlinedLocals()
	f.shareArgumentBuffers()
	f.reserveAngleTables()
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
	buffer := &ir.Var{Name: "printf's arguments", Space: ir.Local, Align: 8}
	for _, v := range f.Locals {
		if shares[v] && v.Size > buffer.Size {
			buffer.Size, buffer.Pos = v.Size, v.Pos
		}
	}
	f.causes[buffer] = PrintfArguments
	f.substituteVariables(func(v *ir.Var) *ir.Var { return either(shares[v], buffer, v) })
}

func reducesAngle(v *ir.Value) bool {
	return v.Op == ir.OpMath && slices.Contains([]string{"sin", "cos", "tan"}, ir.MathFuncs[v.Imm])
}

// reserveAngleTables adds the bytes that nvcc's routines hold for an angle of
// 10^5 or more. Ours need none, so the bytes stay untouched, as they nearly
// always do on hardware. ptxas keeps a lone single-precision table in registers.
func (f *function) reserveAngleTables() {
	type reduction struct {
		angle *ir.Value
		pos   source.Pos // sincos reduces once
	}
	var singles, doubles orderedSet[reduction]
	for v := range f.Values {
		if reducesAngle(v) {
			either(v.Type == ir.F32, &singles, &doubles).add(reduction{v.Args[0], v.Pos})
		}
	}
	reserve := func(first reduction, bytes, align int64) {
		table := &ir.Var{Name: "the table of " + either(align == 4, "sinf", "sin"), Size: bytes, Align: align, Pos: first.pos, CType: &ctype.Type{Size: bytes}}
		f.addLocal(table)
		f.causes[table] = AngleReduction
	}
	if len(singles.items) > 0 {
		reserve(singles.items[0], singleReductionBytes, 4)
		f.loneAngle = len(singles.items) == 1
	}
	if len(doubles.items) > 0 {
		reserve(doubles.items[0], doubleReductionBytes, 8)
	}
}
