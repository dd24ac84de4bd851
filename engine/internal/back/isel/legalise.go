package isel

import (
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// An encoding has room for one source that is not an ordinary register: an
// immediate, a word of a constant bank or a uniform register. Any others are
// first moved to registers, which is where many of a small kernel's go.

type copyKey struct {
	value *ir.Value
	block *mir.Block
	class mir.Class
	whole bool
}

type copyOf struct {
	reg *mir.Reg
	// age is the length of the block when the copy was last used.
	age int
}

// reuseDistance is how far apart two instructions may be and still share a copy.
const reuseDistance = 48

func (s *selector) legalise(b *mir.Block, in *mir.Instr) {
	v := in.Value
	if v.Op.Is(ir.Ends) || len(in.Defs) > 0 && in.Defs[0].Reg.Class == mir.Uniform {
		return
	}
	// The scale of an index is itself an immediate, unless a shift can apply it.
	scales := v.Op == ir.OpIndex && in.Steps[0].Pipe == mir.Multiply
	room := v.Op.Is(ir.Arithmetic) && (!scales || s.Capability < hopper)
	for _, i := range byPreference(in.Uses) {
		use := &in.Uses[i]
		if use.Reg != nil && use.Reg.Class != mir.Uniform || s.encoded(in, i) {
			continue
		}
		switch {
		case !room && (v.Op != ir.OpIndex || i == 0):
			use.Reg = s.copyTo(b, mir.General, *use, in)
		case s.Capability >= hopper && use.Reg == nil && !isImmediate(use.Value) && s.uniformity.Converged(b.IR) && !s.Plain:
			// Hopper's instructions reach constant banks through uniform registers.
			use.Reg = s.copyTo(b, mir.Uniform, *use, in)
		}
		room = false
	}
	// A base that takes the room leaves none for the scale.
	if scales && s.Capability < hopper && in.Uses[0].Reg.Load() == 0 {
		scale := mir.Operand{Value: s.f.IR.Int(ir.I32, v.Imm)}
		scale.Reg = s.copyTo(b, mir.General, scale, in)
		in.Uses = append(in.Uses, scale)
	}
}

// byPreference lists operands in the order in which they claim the encoding's room.
func byPreference(uses []mir.Operand) []int {
	order := make([]int, 0, len(uses))
	for i, use := range uses {
		if use.Reg != nil {
			order = append(order, i)
		}
	}
	// A copy of a word of a bank is the likelier to be used again.
	for _, immediate := range []bool{true, false} {
		for i, use := range uses {
			if use.Reg == nil && isImmediate(use.Value) == immediate {
				order = append(order, i)
			}
		}
	}
	return order
}

func isImmediate(v *ir.Value) bool {
	return v.Op == ir.OpConst || v.Op == ir.OpAddr && v.Var.Space != ir.Global
}

// encoded reports whether an operand has a field of its own in the instruction.
func (s *selector) encoded(in *mir.Instr, i int) bool {
	v, operand := in.Value, in.Uses[i].Value
	switch {
	case v.Op == ir.OpStore && v.Count > 1 && i > 0:
		return false
	case operand.Op == ir.OpUndef, operand.IsConst() && (operand.Bits() == 0 || operand.Type == ir.I1):
		return true
	case v.Op.Is(ir.Access):
		return i == 0 && (s.bases[operand.ID] != nil || isImmediate(operand) || v.Space == ir.ParamSpace)
	case v.Op.Is(ir.Convergent):
		return operand.IsConst()
	default:
		pattern := s.tiles[v.ID].pattern
		return (pattern == shiftAdd || pattern == highShiftAdd) && i == 2
	}
}

// copyTo returns a register that holds an operand. A kernel's parameter, or a
// variable of constant memory, is fetched once outside the innermost loop.
func (s *selector) copyTo(b *mir.Block, class mir.Class, from mir.Operand, user *mir.Instr) *mir.Reg {
	at := len(b.Instrs)
	loop := s.loops.Of(b.IR)
	hoisted := !s.Plain && loop != nil && loop.Preheader() != nil && from.Value.IsLeaf() && !from.Value.IsConst()
	if hoisted {
		b = s.blocks[loop.Preheader().ID]
		at = len(b.Instrs) - 1
	}
	key := copyKey{from.Value, b, class, user.Value.Op == ir.OpStore && from.Value.Type == ir.Ptr}
	known, ok := s.copies[key]
	if !ok || !hoisted && at-known.age > reuseDistance {
		known.reg = s.f.NewReg(class, wordsOf(from.Value.Type))
		if from.Value.Type == ir.Ptr && !key.whole {
			known.reg.Words, known.reg.Base = s.words(from.Value), s.bases[from.Value.ID]
		}
		move := mir.NewMove(known.reg, from, user.Pos)
		if from.Reg == nil && !isImmediate(from.Value) && s.Capability >= hopper {
			move.Form = map[mir.Class]mir.Form{mir.General: mir.Single("LDC", mir.Constants, 1), mir.Uniform: mir.Single("ULDC", mir.Scalar, 1)}[class]
		}
		b.Instrs = slices.Insert(b.Instrs, at, move)
	}
	s.copies[key] = copyOf{known.reg, at}
	return known.reg
}
