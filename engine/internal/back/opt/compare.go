package opt

// The rules for comparisons and selects. A select of truth values stays a
// select: unlike an and, it discards the arm not chosen, which may be unset.

import (
	"slices"

	"warpbook/engine/internal/base/ir"
)

// inverse gives the comparison that holds when op does not. Swap is 1 if it
// takes its arguments the other way round.
func inverse(op ir.Op) (inverted ir.Op, swap int, ok bool) {
	switch op {
	case ir.OpEq:
		return ir.OpNe, 0, true
	case ir.OpNe:
		return ir.OpEq, 0, true
	case ir.OpFEq:
		return ir.OpFNe, 0, true
	case ir.OpFNe:
		return ir.OpFEq, 0, true
	case ir.OpLtS:
		return ir.OpLeS, 1, true
	case ir.OpLeS:
		return ir.OpLtS, 1, true
	case ir.OpLtU:
		return ir.OpLeU, 1, true
	case ir.OpLeU:
		return ir.OpLtU, 1, true
	}
	return op, 0, false
}

// negated returns x if v is the truth value "not x", or else nil.
func negated(v *ir.Value) *ir.Value {
	if v.Op == ir.OpXor && v.Type == ir.I1 && isInt(v.Args[1], 1) {
		return v.Args[0]
	}
	return nil
}

func (s *simplifier) not(v *ir.Value) *ir.Value { return s.op(ir.OpXor, v, s.Bool(true)) }

func (s *simplifier) equality(v *ir.Value) *ir.Value {
	x, y, equal := v.Args[0], v.Args[1], v.Op == ir.OpEq
	xBase, xOffset := splitConstant(x)
	yBase, yOffset := splitConstant(y)
	if xBase == yBase {
		return s.Bool(equal == (uint64(xOffset-yOffset)&x.Type.Mask() == 0))
	}
	if x.Op == ir.OpZext && y.Op == ir.OpZext && x.Args[0].Type == ir.I1 && y.Args[0].Type == ir.I1 {
		return s.op(ir.OpXor, s.op(ir.OpXor, x.Args[0], y.Args[0]), s.Bool(equal))
	}
	if !y.IsConst() {
		return nil
	}
	if truth := s.truthOf(x); truth != nil && y.Bits() <= 1 {
		if equal == (y.Bits() == 1) {
			return truth
		}
		return s.not(truth)
	}
	switch isAddress := x.Op == ir.OpAddr || x.Op == ir.OpFuncAddr; {
	case isAddress && y.Bits() == 0, x.Type != ir.Ptr && y.Bits()&^possibleBits(x) != 0:
		return s.Bool(!equal)
	case x.Op == ir.OpSelect && x.Args[1].IsConst() && x.Args[2].IsConst():
		return s.op(ir.OpSelect, x.Args[0], s.build(v.Operation, x.Args[1], y), s.build(v.Operation, x.Args[2], y))
	case x.Op == ir.OpRemS && y.Bits() == 0:
		if _, power := log2(x.Args[1]); power {
			return s.build(v.Operation, s.op(ir.OpRemU, x.Args[0], x.Args[1]), y)
		}
	}
	return nil
}

// truthOf returns the I1 form of an integer that was made from truth values, or nil.
func (s *simplifier) truthOf(v *ir.Value) *ir.Value {
	plain := func(v *ir.Value) *ir.Value {
		switch {
		case v.Type == ir.I1:
			return v
		case v.IsConst() && v.Bits() <= 1:
			return s.Const(ir.I1, v.Bits())
		case v.Op == ir.OpZext && v.Args[0].Type == ir.I1:
			return v.Args[0]
		}
		return nil
	}
	if v.Op != ir.OpPhi || v.Type == ir.I1 {
		return plain(v)
	}
	if slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return plain(arg) == nil }) {
		return nil
	}
	// The bit cast is no real expression: it only names the new phi.
	name := expressionOf(ir.Operation{Op: ir.OpBitcast, Type: ir.I1}, v)
	if s.numbered[name] == nil {
		phi := s.newPhi(v.Block, ir.I1)
		for i, arg := range v.Args {
			phi.Args[i] = plain(arg)
		}
		s.hold(phi, v.Holds)
		s.numbered[name] = v.Block.Insert(0, phi)
	}
	return s.numbered[name]
}

func (s *simplifier) ordering(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	signed, strict := v.Op == ir.OpLtS || v.Op == ir.OpLeS, v.Op == ir.OpLtS || v.Op == ir.OpLtU
	holds := func(a, b int64) bool { return a < b || !strict && a == b }
	xBase, xOffset := splitConstant(x)
	yBase, yOffset := splitConstant(y)
	steady := func(v *ir.Value, offset int64) bool {
		return offset == 0 || v.Type == ir.Ptr || signed && v.Op == ir.OpAdd && v.Has(ir.NoWrap)
	}
	if xBase != nil && xBase == yBase && steady(x, xOffset) && steady(y, yOffset) {
		return s.Bool(holds(xOffset, yOffset))
	}
	if !x.IsConst() && !y.IsConst() || x.Type == ir.Ptr {
		return nil
	}
	xLow, xHigh, xKnown := interval(x, signed)
	yLow, yHigh, yKnown := interval(y, signed)
	switch {
	case !xKnown || !yKnown:
	case holds(xHigh, yLow):
		return s.Bool(true)
	case !holds(xLow, yHigh):
		return s.Bool(false)
	}
	return nil
}

func (s *simplifier) choice(v *ir.Value) *ir.Value {
	condition, yes, no := v.Args[0], v.Args[1], v.Args[2]
	holds, known := s.outcome(condition)
	switch {
	case known && holds, yes == no, no.Op == ir.OpUndef:
		return yes
	case known, yes.Op == ir.OpUndef:
		return no
	case negated(condition) != nil:
		return s.op(ir.OpSelect, negated(condition), no, yes)
	case yes.Op == ir.OpSelect && yes.Args[0] == condition:
		return s.op(ir.OpSelect, condition, yes.Args[1], no)
	case no.Op == ir.OpSelect && no.Args[0] == condition:
		return s.op(ir.OpSelect, condition, yes, no.Args[2])
	case isInt(no, 0) && condition.Op == ir.OpLtS && yes.Op == ir.OpLeU && condition.Args[1] == yes.Args[1] &&
		condition.Args[0].IsConst() && yes.Args[0].IsConst() && 0 <= condition.Args[0].Int() && condition.Args[0].Int() < yes.Args[0].Int():
		return s.convert(ir.OpLeS, ir.I1, yes.Args...)
	case v.Type.IsFloat() || v.Type == ir.Ptr:
		return nil
	case isInt(yes, 1) && isInt(no, 0):
		return s.widenTruth(condition, v.Type)
	case isInt(yes, 0) && isInt(no, 1):
		return s.widenTruth(s.not(condition), v.Type)
	}
	return s.extremum(condition, yes, no)
}

func (s *simplifier) widenTruth(truth *ir.Value, t ir.Type) *ir.Value {
	if t == ir.I1 {
		return truth
	}
	return s.convert(ir.OpZext, t, truth)
}

func (s *simplifier) extremum(condition, yes, no *ir.Value) *ir.Value {
	least, greatest := ir.OpMinS, ir.OpMaxS
	switch condition.Op {
	case ir.OpLtS, ir.OpLeS:
	case ir.OpLtU, ir.OpLeU:
		least, greatest = ir.OpMinU, ir.OpMaxU
	default:
		return nil
	}
	switch x, y := condition.Args[0], condition.Args[1]; {
	case x == yes && y == no:
		return s.op(least, x, y)
	case x == no && y == yes:
		return s.op(greatest, x, y)
	}
	return nil
}
