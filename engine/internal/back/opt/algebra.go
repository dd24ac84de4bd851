package opt

// The rules for integers and floats. Each returns a simpler value, or nil. A
// constant operand of a commutative operation is always the second.

import (
	"math"
	"math/bits"

	"warpbook/engine/internal/base/ir"
)

type rule func(*simplifier, *ir.Value) *ir.Value

func ruleFor(op ir.Op) rule {
	switch op {
	case ir.OpAdd:
		return (*simplifier).add
	case ir.OpSub:
		return (*simplifier).subtract
	case ir.OpMul:
		return (*simplifier).multiply
	case ir.OpDivS, ir.OpDivU, ir.OpRemS, ir.OpRemU:
		return (*simplifier).divide
	case ir.OpAnd:
		return (*simplifier).and
	case ir.OpOr:
		return (*simplifier).or
	case ir.OpXor:
		return (*simplifier).xor
	case ir.OpShl, ir.OpShrS, ir.OpShrU:
		return (*simplifier).shift
	case ir.OpSext, ir.OpZext, ir.OpSext8, ir.OpSext16:
		return (*simplifier).extend
	case ir.OpTrunc:
		return (*simplifier).truncate
	case ir.OpBitcast:
		return (*simplifier).bitcast
	case ir.OpEq, ir.OpNe:
		return (*simplifier).equality
	case ir.OpLtS, ir.OpLeS, ir.OpLtU, ir.OpLeU:
		return (*simplifier).ordering
	case ir.OpSelect:
		return (*simplifier).choice
	case ir.OpIndex:
		return (*simplifier).index
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFNeg:
		return (*simplifier).float
	case ir.OpFloatToFloat:
		return (*simplifier).narrowFloat
	case ir.OpFromHalf:
		return (*simplifier).widenHalf
	}
	return nil
}

// withConstant matches op(x, constant).
func withConstant(v *ir.Value, op ir.Op) (x *ir.Value, constant int64, ok bool) {
	if v.Op != op || !v.Args[1].IsConst() {
		return nil, 0, false
	}
	return v.Args[0], v.Args[1].Int(), true
}

// scaled matches a product with a constant, which a left shift also is.
func scaled(v *ir.Value) (x *ir.Value, factor int64, ok bool) {
	if x, count, ok := withConstant(v, ir.OpShl); ok && 0 <= count && count < int64(v.Type.Bits()-1) {
		return x, 1 << count, true
	}
	return withConstant(v, ir.OpMul)
}

func isAllOnes(v *ir.Value) bool { return v.IsConst() && v.Bits() == v.Type.Mask() }

// log2 returns the exponent of a constant that is a power of two.
func log2(v *ir.Value) (int64, bool) {
	return int64(bits.TrailingZeros64(v.Bits())), v.IsConst() && bits.OnesCount64(v.Bits()) == 1
}

// flagged builds op with v's type, and with NoWrap if v and also have it.
func (s *simplifier) flagged(op ir.Op, v, also *ir.Value, args ...*ir.Value) *ir.Value {
	return s.build(ir.Operation{Op: op, Type: v.Type, Flags: v.Flags & also.Flags & ir.NoWrap}, args...)
}

// regroup turns op(op(x, a), b) into op(x, op(a, b)).
func (s *simplifier) regroup(v *ir.Value) *ir.Value {
	inner, outer := v.Args[0], v.Args[1]
	x, constant, ok := withConstant(inner, v.Op)
	if !ok || !outer.IsConst() {
		return nil
	}
	both := s.op(v.Op, inner.Args[1], outer)
	if v.Op == ir.OpAdd && both.Int() != constant+outer.Int() {
		return s.op(v.Op, x, both) // The constants wrap, so the new sum must too.
	}
	return s.flagged(v.Op, v, inner, x, both)
}

func (s *simplifier) add(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	if isInt(y, 0) {
		return x
	}
	for range 2 {
		if y.Op == ir.OpSub && y.Args[1] == x {
			return y.Args[0]
		}
		if y.Op == ir.OpSub && isInt(y.Args[0], 0) {
			return s.flagged(ir.OpSub, v, y, x, y.Args[1])
		}
		x, y = y, x
	}
	if x.Op == ir.OpSub && x.Args[0].IsConst() && y.IsConst() {
		return s.flagged(ir.OpSub, v, x, s.op(ir.OpAdd, x.Args[0], y), x.Args[1])
	}
	return s.regroup(v)
}

func (s *simplifier) subtract(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	xBase, xOffset := splitConstant(x)
	yBase, yOffset := splitConstant(y)
	switch {
	case xBase == yBase:
		return s.Int(v.Type, xOffset-yOffset)
	case y.IsConst():
		return s.flagged(ir.OpAdd, v, v, x, s.Int(v.Type, -y.Int()))
	case y.Op == ir.OpAnd && y.Args[0] == x && y.Args[1].IsConst():
		return s.op(ir.OpAnd, x, s.Const(v.Type, ^y.Args[1].Bits()))
	case x.Op == ir.OpAdd && x.Args[0] == y:
		return x.Args[1]
	case x.Op == ir.OpAdd && x.Args[1] == y:
		return x.Args[0]
	}
	return nil
}

// splitConstant writes an integer or a pointer as a base plus a constant. The
// base of a constant is nil.
func splitConstant(v *ir.Value) (base *ir.Value, offset int64) {
	switch {
	case v.IsConst():
		return nil, v.Int()
	case v.Op == ir.OpBitcast && v.Args[0].Type == ir.Ptr:
		return splitConstant(v.Args[0])
	case v.Op == ir.OpIndex && v.Args[1].IsConst():
		return v.Args[0], v.ConstantOffset()
	}
	if x, c, ok := withConstant(v, ir.OpAdd); ok {
		return x, c
	}
	return v, 0
}

func (s *simplifier) multiply(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	if !y.IsConst() {
		return nil
	}
	if inner, factor, ok := scaled(x); ok {
		return s.flagged(ir.OpMul, v, x, inner, s.Int(v.Type, factor*y.Int()))
	}
	// Steps of a generator whose values between are not used make one step, in nvcc but not in ptxas.
	if product, addend, ok := withConstant(x, ir.OpAdd); ok && product.Op == ir.OpMul && product.Args[1].IsConst() && s.usedOnce(x) && !s.volatileInRegisters {
		return s.op(ir.OpAdd, s.op(ir.OpMul, product, y), s.Int(v.Type, addend*y.Int()))
	}
	switch count, power := log2(y); {
	case y.Int() == 0:
		return y
	case y.Int() == -1:
		return s.flagged(ir.OpSub, v, v, s.Int(v.Type, 0), x)
	case power && y.Int() > 0:
		return s.flagged(ir.OpShl, v, v, x, s.Int(ir.I32, count))
	}
	return nil
}

func (s *simplifier) divide(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	signed, quotient := v.Op == ir.OpDivS || v.Op == ir.OpRemS, v.Op == ir.OpDivS || v.Op == ir.OpDivU
	if signed && nonNegative(x) && nonNegative(y) {
		v.Op, signed = either(quotient, ir.OpDivU, ir.OpRemU), false
	}
	count, power := log2(y)
	switch {
	case signed && !isInt(y, 1) || !y.IsConst():
	case quotient && power:
		return s.convert(ir.OpShrU, v.Type, x, s.Int(ir.I32, count))
	case power:
		return s.op(ir.OpAnd, x, s.Const(v.Type, y.Bits()-1))
	case !quotient && upperBound(x) < y.Bits():
		return x
	}
	return nil
}

func (s *simplifier) and(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	if x == y {
		return x
	}
	if !y.IsConst() {
		return nil
	}
	switch possible := possibleBits(x); {
	case possible&y.Bits() == 0:
		return s.Int(v.Type, 0)
	case possible&^y.Bits() == 0:
		return x
	case x.Op == ir.OpAdd && x.Args[1].IsConst() && trailingZeros(x.Args[0]) >= bits.Len64(y.Bits()):
		return s.op(ir.OpAnd, x.Args[1], y)
	case x.Op == ir.OpSext8 && y.Bits() <= math.MaxUint8, x.Op == ir.OpSext16 && y.Bits() <= math.MaxUint16:
		return s.op(ir.OpAnd, x.Args[0], y)
	}
	return s.regroup(v)
}

func (s *simplifier) or(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	switch {
	case x == y || isInt(y, 0):
		return x
	case isAllOnes(y):
		return y
	}
	for range 2 {
		if whole := s.rejoin(x, y); whole != nil {
			return whole
		}
		x, y = y, x
	}
	return s.regroup(v)
}

// rejoin recognises the two halves of a rotation, or of a 64-bit value that was split.
func (s *simplifier) rejoin(high, low *ir.Value) *ir.Value {
	if high.Op != ir.OpShl {
		return nil
	}
	x, left := high.Args[0], high.Args[1]
	if high.Type == ir.I32 && low.Op == ir.OpShrU && low.Args[0] == x && left.IsConst() && left.Bits() < 32 &&
		isInt(low.Args[1], 32-left.Int()) {
		return s.op(ir.OpFunnelL, x, x, left)
	}
	lowWord := func(v *ir.Value) *ir.Value {
		if v.Op == ir.OpZext && v.Args[0].Op == ir.OpTrunc {
			return v.Args[0].Args[0]
		}
		return nil
	}
	if whole, upper := lowWord(low), lowWord(x); whole != nil && upper != nil && isInt(left, 32) &&
		upper.Op == ir.OpShrU && upper.Args[0] == whole && upper.Args[1] == left {
		return whole
	}
	return nil
}

func (s *simplifier) xor(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	switch {
	case x == y:
		return s.Int(v.Type, 0)
	case isInt(y, 0):
		return x
	case v.Type == ir.I1 && y.IsConst():
		if op, swap, ok := inverse(x.Op); ok {
			return s.convert(op, ir.I1, x.Args[swap], x.Args[1-swap])
		}
	case x.Op == ir.OpZext && x.Args[0].Type == ir.I1 && isInt(y, 1):
		return s.convert(ir.OpZext, v.Type, s.not(x.Args[0]))
	}
	return s.regroup(v)
}

func (s *simplifier) shift(v *ir.Value) *ir.Value {
	x, count := v.Args[0], v.Args[1]
	if isInt(count, 0) || isInt(x, 0) {
		return x
	}
	if v.Op == ir.OpShrS && nonNegative(x) {
		v.Op = ir.OpShrU
	}
	width := uint64(v.Type.Bits())
	if !count.IsConst() || count.Bits() >= width {
		return nil
	}
	if v.Op == ir.OpShrU && upperBound(x)>>count.Bits() == 0 {
		return s.Int(v.Type, 0)
	}
	if inner, more, ok := withConstant(x, v.Op); ok && more >= 0 && uint64(more)+count.Bits() < width {
		return s.flagged(v.Op, v, x, inner, s.Int(ir.I32, more+count.Int()))
	}
	if _, high := halves(x); high != nil && v.Op == ir.OpShrU && count.Int() == 32 {
		return s.convert(ir.OpZext, ir.I64, high)
	}
	return nil
}

// halves matches a 64-bit value put together from two words.
func halves(v *ir.Value) (low, high *ir.Value) {
	isWord := func(v *ir.Value) bool { return v.Op == ir.OpZext && v.Args[0].Type == ir.I32 }
	if v.Op == ir.OpOr && isWord(v.Args[0]) {
		if upper, count, ok := withConstant(v.Args[1], ir.OpShl); ok && count == 32 && isWord(upper) {
			return v.Args[0].Args[0], upper.Args[0]
		}
	}
	return nil, nil
}

func (s *simplifier) extend(v *ir.Value) *ir.Value {
	x := v.Args[0]
	switch v.Op {
	case ir.OpSext, ir.OpZext:
		if x.Op == ir.OpZext {
			return s.convert(ir.OpZext, v.Type, x.Args[0])
		}
		return nil
	}
	size := either[uint8](v.Op == ir.OpSext8, 1, 2)
	mask := uint64(1)<<(8*size) - 1
	if inner, kept, ok := withConstant(x, ir.OpAnd); ok && uint64(kept)&mask == mask {
		return s.op(v.Op, inner)
	}
	if x.Op == v.Op || x.Op == ir.OpSext8 || upperBound(x) <= mask/2 || x.Op == ir.OpLoad && x.Has(ir.Signed) && x.Size <= size {
		return x
	}
	return nil
}

func (s *simplifier) truncate(v *ir.Value) *ir.Value {
	x := v.Args[0]
	if x.Op == ir.OpSext || x.Op == ir.OpZext {
		if x.Args[0].Type == ir.I1 {
			return s.convert(ir.OpZext, ir.I32, x.Args[0])
		}
		return x.Args[0]
	}
	low, _ := halves(x)
	return low
}

func (s *simplifier) bitcast(v *ir.Value) *ir.Value {
	switch x := v.Args[0]; {
	case x.Type == v.Type:
		return x
	case x.Op == ir.OpUndef:
		return s.Undef(v.Type)
	case x.Op == ir.OpBitcast:
		return s.convert(ir.OpBitcast, v.Type, x.Args[0])
	}
	return nil
}

func isNaN(constant *ir.Value) bool { return math.IsNaN(constant.Float()) }

// float applies only the rules that keep every result but a NaN's bits.
func (s *simplifier) float(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	like := func(op ir.Op, args ...*ir.Value) *ir.Value {
		operation := v.Operation
		operation.Op, operation.Flags = op, v.Flags&^ir.Approx
		return s.build(operation, args...)
	}
	switch {
	case v.Op == ir.OpFNeg && x.Op == ir.OpFNeg:
		return x.Args[0]
	case v.Op == ir.OpFNeg || v.Has(ir.Exact) || v.Rounding != ir.RoundNearest:
	case v.Op == ir.OpFAdd && y.Op == ir.OpFNeg:
		s.dissolve(y)
		return like(ir.OpFSub, x, y.Args[0])
	case v.Op == ir.OpFAdd && x.Op == ir.OpFNeg:
		s.dissolve(x)
		return like(ir.OpFSub, y, x.Args[0])
	case v.Op == ir.OpFSub && y.Op == ir.OpFNeg:
		s.dissolve(y)
		return like(ir.OpFAdd, x, y.Args[0])
	case !y.IsConst():
	case v.Op == ir.OpFSub && !isNaN(y):
		return like(ir.OpFAdd, x, s.Float(v.Type, -y.Float()))
	case v.Op == ir.OpFDiv && hasExactInverse(y):
		return like(ir.OpFMul, x, s.Float(v.Type, 1/y.Float()))
	case v.Has(ir.Flush):
	case v.Op == ir.OpFMul && y.Float() == 1, v.Op == ir.OpFAdd && y.Float() == 0 && math.Signbit(y.Float()):
		return x
	}
	return nil
}

func hasExactInverse(constant *ir.Value) bool {
	fraction, exponent := math.Frexp(math.Abs(constant.Float()))
	return fraction == 0.5 && -120 < exponent && exponent < 120
}

// narrowFloat finds single-precision arithmetic that a double literal has
// widened, as in x * 0.5. A double has so many more digits that rounding one
// such operation twice gives the same result as rounding it once.
func (s *simplifier) narrowFloat(v *ir.Value) *ir.Value {
	wide := v.Args[0]
	if v.Type != ir.F32 || v.Rounding != ir.RoundNearest || v.Flags != 0 {
		return nil
	}
	narrow := func(x *ir.Value) *ir.Value {
		switch {
		case x.Op == ir.OpFloatToFloat && x.Args[0].Type == ir.F32 && x.Flags == 0:
			return x.Args[0]
		case x.IsConst() && float64(float32(x.Float())) == x.Float():
			return s.Float(ir.F32, x.Float())
		}
		return nil
	}
	switch wide.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv:
		if x, y := narrow(wide.Args[0]), narrow(wide.Args[1]); x != nil && y != nil && wide.Flags == 0 && wide.Rounding == ir.RoundNearest {
			return s.op(wide.Op, x, y)
		}
	}
	return narrow(wide)
}

// widenHalf needs no mask, since it reads only the low 16 bits.
func (s *simplifier) widenHalf(v *ir.Value) *ir.Value {
	if x, mask, ok := withConstant(v.Args[0], ir.OpAnd); ok && mask&0xffff == 0xffff {
		return s.convert(ir.OpFromHalf, v.Type, x)
	}
	return nil
}
