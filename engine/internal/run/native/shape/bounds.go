package shape

import (
	"math"
	"math/bits"

	"warpbook/engine/internal/base/ir"
)

// tame bounds the numbers whose sums and products are followed, so that none overflows.
const tame = 1 << 31

func (s Shape) tame() bool { return s.Within(-tame, tame) }

// bounds returns the least and greatest result of an arithmetic operation.
func bounds(op ir.Operation, operand ir.Type, args []Shape) (least, greatest int64) {
	all := Any(op.Type)
	if op.Type.IsFloat() || op.Type == ir.I1 || operand.IsFloat() {
		return all.Least, all.Greatest
	}
	if s, ok := bounded(op, operand, args[0], args[len(args)-1]); ok && s.Within(all.Least, all.Greatest) {
		return s.Least, s.Greatest
	}
	return all.Least, all.Greatest
}

func span(least, greatest int64) Shape { return Shape{Least: least, Greatest: greatest} }

func times(x, y Shape) Shape {
	a, b, c, d := x.Least*y.Least, x.Least*y.Greatest, x.Greatest*y.Least, x.Greatest*y.Greatest
	return span(min(a, b, c, d), max(a, b, c, d))
}

func bounded(op ir.Operation, operand ir.Type, x, y Shape) (Shape, bool) {
	tame, natural := x.tame() && y.tame(), x.Least >= 0 && y.Least >= 0
	switch op.Op {
	case ir.OpAdd:
		return span(x.Least+y.Least, x.Greatest+y.Greatest), tame
	case ir.OpSub:
		return span(x.Least-y.Greatest, x.Greatest-y.Least), tame
	case ir.OpMul:
		return times(x, y), tame
	case ir.OpIndex:
		scale := span(op.Imm, op.Imm)
		step := times(y, scale)
		return span(x.Least+step.Least, x.Greatest+step.Greatest), tame && scale.tame() && (y.Least >= 0 || !op.Has(ir.Unsigned))
	case ir.OpShl:
		return times(x, span(1<<(y.Low&31), 1<<(y.Low&31))), tame && y.Constant() && y.Low < 32
	case ir.OpShrS:
		return span(x.Least>>y.Low, x.Greatest>>y.Low), y.Constant()
	case ir.OpShrU:
		if x.Least < 0 {
			return span(0, int64(op.Type.Mask()>>y.Low)), y.Constant() && y.Low > 0
		}
		return span(x.Least>>y.Low, x.Greatest>>y.Low), y.Constant()
	case ir.OpAnd, ir.OpMinU:
		if x.Least < 0 || y.Least >= 0 && y.Greatest < x.Greatest {
			x = y
		}
		return span(0, x.Greatest), x.Least >= 0
	case ir.OpOr, ir.OpXor:
		return span(0, 1<<bits.Len64(uint64(x.Greatest|y.Greatest))-1), natural
	case ir.OpMinS:
		return span(min(x.Least, y.Least), min(x.Greatest, y.Greatest)), true
	case ir.OpMaxS:
		return span(max(x.Least, y.Least), max(x.Greatest, y.Greatest)), true
	case ir.OpRemU:
		return span(0, y.Greatest-1), y.Least > 0
	case ir.OpZext:
		if x.Least < 0 {
			return span(0, math.MaxUint32), operand == ir.I32
		}
		return x, true
	case ir.OpSext, ir.OpTrunc, ir.OpBitcast:
		return x, true
	case ir.OpPopCount, ir.OpLeadingZeros:
		return span(0, 64), true
	}
	return x, false
}

// loaded returns the shape of a uniform load.
func loaded(op ir.Operation) Shape {
	s := Any(op.Type)
	switch width := 8 * int(op.Size); {
	case op.Type.IsFloat() || width >= op.Type.Bits():
		return s
	case op.Has(ir.Signed):
		return s.between(-1<<(width-1), 1<<(width-1)-1)
	default:
		return s.between(0, 1<<width-1)
	}
}
