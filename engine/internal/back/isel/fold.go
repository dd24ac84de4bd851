package isel

import (
	"cmp"
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// A tile is a value together with the arguments that its instruction absorbs.
type tile struct {
	pattern pattern
	// inputs are the values that the instruction reads.
	inputs []*ir.Value
}

type pattern uint8

const (
	alone        pattern = iota
	multiplyAdd          // a*b + c
	multiplyWide         // a*b, or a*b + c, in 64 bits from 32
	shiftAdd             // (a << k) + c
	highShiftAdd         // (a >> k) + c
	logic                // any function of three inputs, or a comparison and a predicate
	extremum             // min(a + b, c) or min(a, b, c), or the same with max
	bitTest              // (a & b) == 0
	narrowFloat          // arithmetic on halves or bfloats, which the IR does in a wider type
)

// cover gives a tile to each value that the machine must compute, starting from
// the effects and following the inputs.
func (s *selector) cover() {
	s.tiles = make([]*tile, s.f.IR.NumValues())
	var work []*ir.Value
	for v := range s.f.IR.Values {
		if !v.Removable() && !v.Op.Is(ir.Check) {
			work = append(work, v)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		if work = work[:len(work)-1]; s.tiles[v.ID] != nil || s.inBank(v) {
			continue
		}
		t := s.match(v)
		for i, input := range t.inputs {
			t.inputs[i] = s.through(input)
		}
		s.absorbPartner(v, t)
		s.tiles[v.ID] = t
		if work = append(work, t.inputs...); s.predicateOf(v) != nil {
			work = append(work, s.predicateOf(v))
		}
	}
}

// inBank reports whether instructions read v without a register: as an
// immediate, or from a constant bank.
func (s *selector) inBank(v *ir.Value) bool {
	switch v.Op {
	case ir.OpParam:
		return s.f.IR.Kernel
	case ir.OpBlockDim, ir.OpGridDim, ir.OpDynamicShared:
		return true
	case ir.OpLoad:
		return (v.Space == ir.Constant || v.Space == ir.ParamSpace) && v.Size >= 4 && v.Args[0].IsLeaf() && s.inBank(v.Args[0])
	case ir.OpExtract:
		return s.inBank(v.Args[0])
	default:
		return v.IsLeaf()
	}
}

// through returns the value whose register also holds v.
func (s *selector) through(v *ir.Value) *ir.Value {
	v = s.original(v)
	return cmp.Or(s.carriers[v], v)
}

// original returns the first value with the same bits as v.
func (s *selector) original(v *ir.Value) *ir.Value {
	for {
		switch {
		case v.Op == ir.OpMaybeUnset, v.Op == ir.OpBitcast && s.bases[v.Args[0].ID] == nil:
			v = v.Args[0]
		case v.Op == ir.OpExtract:
			uses := s.uses.Of(v.Args[0])
			return uses[slices.IndexFunc(uses, func(use analysis.Use) bool { return use.User.Imm == v.Imm })].User
		default:
			return v
		}
	}
}

// absorbs reports whether user's instruction may take over arg's work at no loss.
func (s *selector) absorbs(user, arg *ir.Value, ops ...ir.Op) bool {
	return slices.Contains(ops, arg.Op) && arg.Block == user.Block && len(s.uses.Of(arg)) == 1
}

// fuses reports whether a wide product is worth making again in each sum that uses it, to save its pair of registers.
func (s *selector) fuses(sum, product *ir.Value) bool {
	uses := s.uses.Of(product)
	return len(uses) <= mostFusions && !slices.ContainsFunc(uses, func(use analysis.Use) bool {
		return use.User.Op != sum.Op || use.User.Block != product.Block
	})
}

const mostFusions = 4

func (s *selector) match(v *ir.Value) *tile {
	t := &tile{inputs: slices.Clone(v.Args)}
	if s.Plain {
		return t
	}
	if args := logicArgs(v); args != nil {
		t.pattern, t.inputs = logic, args
		s.matchLogic(v, t)
		return t
	}
	switch v.Op {
	case ir.OpAdd, ir.OpSub:
		s.matchSum(v, t)
		for i, input := range t.inputs {
			// The zero register stands for a high word of zeros.
			if input.Op == ir.OpZext && input.Args[0].Type == ir.I32 || isHighWord(input) && t.pattern == alone {
				t.inputs[i] = input.Args[0]
			}
		}
	case ir.OpMinS, ir.OpMinU, ir.OpMaxS, ir.OpMaxU:
		s.matchExtremum(v, t)
	case ir.OpMul:
		if a, b, ok := widened(v); ok {
			t.pattern, t.inputs = multiplyWide, []*ir.Value{a, b}
		}
	case ir.OpEq, ir.OpNe:
		if masked, zero := v.Args[0], v.Args[1]; s.absorbs(v, masked, ir.OpAnd) && zero.IsConst() && zero.Bits() == 0 {
			t.pattern, t.inputs = bitTest, slices.Clone(masked.Args)
		}
	case ir.OpToHalf, ir.OpToBFloat:
		if inputs := narrowInputs(v.Args[0]); inputs != nil && s.Capability >= pascal {
			t.pattern, t.inputs = narrowFloat, inputs
		}
	case ir.OpIndex:
		if index := v.Args[1]; index.Op == ir.OpSext || index.Op == ir.OpZext && index.Args[0].Type == ir.I32 {
			t.inputs[1] = index.Args[0]
		}
	case ir.OpSelect, ir.OpBranch, ir.OpBallot:
		for i, arg := range v.Args {
			if arg.Type == ir.I1 {
				t.inputs[i] = uninverted(arg)
			} else if arg.Op == ir.OpFNeg {
				t.inputs[i] = arg.Args[0]
			}
		}
	case ir.OpPhi, ir.OpStore, ir.OpCall, ir.OpReturn, ir.OpFNeg, ir.OpFAbs:
	default:
		// Arithmetic negates its floats, and takes their magnitudes, for nothing.
		for i := range t.inputs {
			for v.Op.Is(ir.Arithmetic) && (t.inputs[i].Op == ir.OpFNeg || t.inputs[i].Op == ir.OpFAbs) {
				t.inputs[i] = t.inputs[i].Args[0]
			}
		}
	}
	return t
}

func (s *selector) matchSum(v *ir.Value, t *tile) {
	if s.matchScaledSum(v, t) {
		return
	}
	for i, arg := range v.Args {
		if s.Capability >= maxwell && s.absorbs(v, arg, ir.OpAdd, ir.OpSub) && !s.matchScaledSum(arg, &tile{}) {
			t.inputs = []*ir.Value{arg.Args[0], arg.Args[1], v.Args[1-i]}
			return
		}
	}
}

// matchScaledSum reports whether a sum takes over a product or a shift.
func (s *selector) matchScaledSum(v *ir.Value, t *tile) bool {
	for i, arg := range v.Args {
		other := v.Args[1-i]
		shiftsRight := v.Op == ir.OpAdd && v.Type == ir.I32 && s.Capability >= maxwell && s.absorbs(v, arg, ir.OpShrS, ir.OpShrU)
		switch a, b, wide := widened(arg); {
		case wide && s.fuses(v, arg):
			t.pattern, t.inputs = multiplyWide, []*ir.Value{a, b, other}
		case s.absorbs(v, arg, ir.OpMul):
			t.pattern, t.inputs = multiplyAdd, []*ir.Value{arg.Args[0], arg.Args[1], other}
		case s.absorbs(v, arg, ir.OpShl) && arg.Args[1].IsConst():
			t.pattern, t.inputs = shiftAdd, []*ir.Value{arg.Args[0], other, arg.Args[1]}
		case shiftsRight && arg.Args[1].IsConst():
			t.pattern, t.inputs = highShiftAdd, []*ir.Value{arg.Args[0], other, arg.Args[1]}
		default:
			continue
		}
		return true
	}
	return false
}

// isHighWord matches a 64-bit value shifted down by a whole register.
func isHighWord(v *ir.Value) bool {
	return v.Op == ir.OpShrU && v.Type == ir.I64 && v.Args[1].IsConst() && v.Args[1].Bits() == 32
}

// matchExtremum uses the instructions that Hopper has for dynamic programming.
func (s *selector) matchExtremum(v *ir.Value, t *tile) {
	for i, arg := range v.Args {
		if s.Capability >= hopper && v.Type == ir.I32 && s.absorbs(v, arg, ir.OpAdd, v.Op) {
			t.pattern, t.inputs = extremum, []*ir.Value{arg.Args[0], arg.Args[1], v.Args[1-i]}
			return
		}
	}
}

// narrowInputs returns the 16-bit floats from which an operation is made, if it has no other inputs.
func narrowInputs(v *ir.Value) (inputs []*ir.Value) {
	if step, ok := floating[v.Op]; !ok || step.Pipe != mir.FP32 && v.Op != ir.OpFMin && v.Op != ir.OpFMax {
		return nil
	}
	for _, arg := range v.Args {
		for arg.Op == ir.OpFloatToFloat || arg.Op == ir.OpFNeg {
			arg = arg.Args[0]
		}
		switch {
		case arg.IsConst():
		case arg.Op == ir.OpFromHalf:
			inputs = append(inputs, arg.Args[0])
		case arg.Op == ir.OpBitcast && arg.Args[0].Op == ir.OpShl && arg.Args[0].Args[1].IsConst() && arg.Args[0].Args[1].Bits() == 16:
			inputs = append(inputs, arg.Args[0].Args[0])
		default:
			return nil
		}
	}
	return inputs
}

// widened returns the 32-bit factors of a 64-bit product that has them.
func widened(product *ir.Value) (a, b *ir.Value, ok bool) {
	if product.Op != ir.OpMul || product.Type != ir.I64 {
		return nil, nil, false
	}
	a, b = product.Args[0], product.Args[1]
	switch {
	case a.Op != ir.OpSext && a.Op != ir.OpZext:
		return nil, nil, false
	case b.Op == a.Op:
		return a.Args[0], b.Args[0], true
	default:
		return a.Args[0], b, b.IsConst() && b.Bits()>>32 == 0
	}
}

// uninverted returns v without the complement that logic and predicates apply for nothing.
func uninverted(v *ir.Value) *ir.Value {
	if v.Op == ir.OpXor && v.Args[1].IsConst() && v.Args[1].Bits() == v.Type.Mask() {
		return v.Args[0]
	}
	return v
}

// logicArgs returns the inputs of a bitwise operation, or nil if v is none.
func logicArgs(v *ir.Value) (args []*ir.Value) {
	switch {
	case uninverted(v) != v:
		return []*ir.Value{v.Args[0]}
	case v.Op == ir.OpAnd, v.Op == ir.OpOr, v.Op == ir.OpXor, v.Op == ir.OpSelect && v.Type == ir.I1:
		for _, arg := range v.Args {
			if arg.Type != ir.I1 || !arg.IsConst() {
				args = append(args, uninverted(arg))
			}
		}
	}
	return args
}

func (s *selector) matchLogic(v *ir.Value, t *tile) {
	for i, arg := range t.inputs {
		if arg.Type == ir.I1 && s.absorbs(v, arg, ir.OpEq, ir.OpNe, ir.OpLtS, ir.OpLeS, ir.OpLtU, ir.OpLeU, ir.OpFEq, ir.OpFNe, ir.OpFLt, ir.OpFLe) {
			t.inputs = append(slices.Clone(arg.Args), slices.Delete(t.inputs, i, i+1)...)
			return
		}
	}
	if s.Capability < maxwell {
		return
	}
	// Absorbing may pass through four inputs on its way back to three, as in a majority.
	inputs := slices.Clone(t.inputs)
	for range 4 {
		i := slices.IndexFunc(inputs, func(input *ir.Value) bool { return logicArgs(input) != nil && s.absorbs(v, input, input.Op) })
		if i < 0 {
			return
		}
		inner := inputs[i]
		inputs = slices.Delete(inputs, i, i+1)
		for _, arg := range logicArgs(inner) {
			if !slices.Contains(inputs, arg) {
				inputs = append(inputs, arg)
			}
		}
		if len(inputs) <= 3 {
			t.inputs = slices.Clone(inputs)
		}
	}
}
