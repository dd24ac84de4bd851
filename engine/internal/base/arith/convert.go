package arith

import (
	"cmp"
	"math"
	"math/bits"

	"warpbook/engine/internal/base/ir"
)

func conversion(op ir.Operation, operand ir.Type) Func {
	float, signed, mask := widener(operand), signer(operand), op.Type.Mask()
	switch op.Op {
	case ir.OpSext:
		return func(a, _, _ uint64) uint64 { return uint64(int32(a)) }
	case ir.OpZext, ir.OpTrunc, ir.OpBitcast:
		return func(a, _, _ uint64) uint64 { return a & mask }
	case ir.OpIntToFloatS:
		return func(a, _, _ uint64) uint64 {
			n := signed(a)
			return fromInteger(choose(n < 0, uint64(-n), uint64(n)), n < 0, op)
		}
	case ir.OpIntToFloatU:
		return func(a, _, _ uint64) uint64 { return fromInteger(a, false, op) }
	case ir.OpFloatToIntS, ir.OpFloatToIntU:
		return saturating(op, operand)
	case ir.OpFloatToFloat:
		if op.Type == ir.F64 {
			return func(a, _, _ uint64) uint64 { return Bits64(float(a)) }
		}
		return func(a, _, _ uint64) uint64 { return toSingle(float(a), op.Rounding) }
	case ir.OpToHalf:
		return func(a, _, _ uint64) uint64 { return half.round(float(a), op.Rounding) }
	case ir.OpToBFloat:
		return func(a, _, _ uint64) uint64 { return bfloat.round(float(a), op.Rounding) }
	case ir.OpFromHalf:
		return func(a, _, _ uint64) uint64 { return Bits32(fromHalf(uint16(a))) }
	}
	return nil
}

func toSingle(x float64, mode ir.Rounding) uint64 {
	nearest := float32(x)
	if x != x {
		return NaN32
	}
	return stepped(Bits32(nearest), math.Signbit(x), cmp.Compare(x, float64(nearest)), mode)
}

// fromInteger converts a magnitude and a sign to op's floating type.
func fromInteger(magnitude uint64, negative bool, op ir.Operation) uint64 {
	if magnitude == 0 {
		return 0
	}
	precision, bias := 24, 127
	if op.Type == ir.F64 {
		precision, bias = 53, 1023
	}
	length := bits.Len64(magnitude)
	aligned := magnitude << (64 - length)
	// The leading one of the significand adds one to the exponent.
	result := uint64(bias+length-2)<<(precision-1) + aligned>>(64-precision)
	const halfway = 1 << 63
	switch lost := aligned << precision; op.Rounding {
	case ir.RoundNearest:
		result += Bit(lost > halfway || lost == halfway && result&1 != 0)
	case ir.RoundUp, ir.RoundDown:
		result += Bit(lost != 0 && negative == (op.Rounding == ir.RoundDown))
	}
	return result | Bit(negative)<<(op.Type.Bits()-1)
}

// saturating converts a float to an integer as PTX's cvt does.
func saturating(op ir.Operation, operand ir.Type) Func {
	float, round, mask := widener(operand), toInteger[op.Rounding], op.Type.Mask()
	top := mask ^ mask>>1
	ofNaN := choose(operand == ir.F32 && op.Type == ir.I32, 0, top)
	low, high, lowest, highest := 0.0, 2*float64(top), uint64(0), mask
	if op.Op == ir.OpFloatToIntS {
		low, high, lowest, highest = -float64(top), float64(top), top, top-1
	}
	return func(a, _, _ uint64) uint64 {
		switch x := round(float(a)); {
		case x != x:
			return ofNaN
		case x <= low:
			return lowest
		case x >= high:
			return highest
		case x < 0:
			return uint64(int64(x)) & mask
		default:
			return uint64(x)
		}
	}
}

// format is a 16-bit floating format.
type format struct{ fractionBits, bias int }

var half, bfloat = format{10, 15}, format{7, 127}

func (f format) round(x float64, mode ir.Rounding) uint64 {
	const nan = 0x7fff
	infinity := uint64(2*f.bias+1) << f.fractionBits
	sign := Bit(math.Signbit(x)) << 15
	switch {
	case x != x:
		return nan
	case x == 0:
		return sign
	case math.IsInf(x, 0):
		return sign | infinity
	}
	exponent := max(math.Ilogb(x), 1-f.bias)
	significand := math.Abs(toInteger[mode](math.Ldexp(x, f.fractionBits-exponent)))
	magnitude := uint64(exponent+f.bias-1)<<f.fractionBits + uint64(significand)
	if magnitude >= infinity {
		return stepped(sign|infinity, x < 0, cmp.Compare(0, x), mode)
	}
	return sign | magnitude
}

func fromHalf(h uint16) float32 {
	const infinity = 0x7c00
	sign, magnitude := uint32(h&0x8000)<<16, uint32(h&0x7fff)<<13
	if h&infinity == infinity {
		return math.Float32frombits(sign | 0x7f800000 | magnitude)
	}
	return math.Float32frombits(sign|magnitude) * 0x1p112
}
