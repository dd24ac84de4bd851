package arith

import (
	"math"

	"warpbook/engine/internal/base/ir"
)

// NaN32 is the NaN that every single-precision operation gives.
const NaN32 = 0x7fffffff

// F32 returns the number whose bits are a.
func F32(a uint64) float32 { return math.Float32frombits(uint32(a)) }

// F64 returns the number whose bits are a.
func F64(a uint64) float64 { return math.Float64frombits(a) }

// Bits32 returns the bits of a single-precision result.
func Bits32(x float32) uint64 {
	if x != x {
		return NaN32
	}
	return uint64(math.Float32bits(x))
}

// Bits64 returns the bits of a double-precision result.
func Bits64(x float64) uint64 { return math.Float64bits(x) }

// fma32 returns a*b + c, rounded once.
func fma32(a, b, c float32) float32 {
	return float32(sumToOdd(float64(a)*float64(b), float64(c)))
}

// Narrows reports whether x, a result already rounded to double precision, is sure to
// round to the same float as the exact one would. It may not when it lies halfway
// between two floats, or is subnormal or a NaN.
func Narrows(x float64) bool {
	const lost, smallestNormal, infinity = 1<<30 - 1, (1023 - 126) << 53, 2047 << 53
	size := math.Float64bits(x) << 1
	return size&lost != 1<<29 && (size-smallestNormal < infinity-smallestNormal || size == 0)
}

func widen32(a uint64) float64 { return float64(F32(a)) }

// widener returns the function that reads a value of type t, exactly.
func widener(t ir.Type) func(uint64) float64 {
	if t == ir.F32 {
		return widen32
	}
	return F64
}

// viaDouble defines an operation on t by the double-precision one.
func viaDouble(t ir.Type, f func(x, y float64) float64) Func {
	if t == ir.F32 {
		return func(a, b, _ uint64) uint64 { return Bits32(float32(f(widen32(a), widen32(b)))) }
	}
	return func(a, b, _ uint64) uint64 { return Bits64(f(F64(a), F64(b))) }
}

func unary(f func(float64) float64) func(x, _ float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

var toInteger = [...]func(float64) float64{
	ir.RoundNearest: math.RoundToEven, ir.RoundZero: math.Trunc, ir.RoundDown: math.Floor, ir.RoundUp: math.Ceil,
}

func floating(op ir.Operation, _ ir.Type) Func {
	sign := op.Type.Mask() ^ op.Type.Mask()>>1
	switch op.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFMA, ir.OpSqrt:
		switch {
		case op.Rounding != ir.RoundNearest:
			return directed(op)
		case op.Type == ir.F32:
			return nearest32[op.Op]
		}
		return nearest64[op.Op]
	case ir.OpFNeg:
		return func(a, _, _ uint64) uint64 { return a ^ sign }
	case ir.OpFAbs:
		return func(a, _, _ uint64) uint64 { return a &^ sign }
	case ir.OpFMin:
		return viaDouble(op.Type, func(x, y float64) float64 { return min(numberOf(x, y), numberOf(y, x)) })
	case ir.OpFMax:
		return viaDouble(op.Type, func(x, y float64) float64 { return max(numberOf(x, y), numberOf(y, x)) })
	case ir.OpRound:
		return viaDouble(op.Type, unary(toInteger[op.Rounding]))
	case ir.OpSaturate:
		return viaDouble(op.Type, func(x, _ float64) float64 { return min(max(numberOf(x, 0), 0), 1) })
	}
	return nil
}

// numberOf returns x, unless it is a NaN.
func numberOf(x, otherwise float64) float64 {
	if x != x {
		return otherwise
	}
	return x
}

var nearest32 = map[ir.Op]Func{
	ir.OpFAdd: func(a, b, _ uint64) uint64 { return Bits32(F32(a) + F32(b)) },
	ir.OpFSub: func(a, b, _ uint64) uint64 { return Bits32(F32(a) - F32(b)) },
	ir.OpFMul: func(a, b, _ uint64) uint64 { return Bits32(F32(a) * F32(b)) },
	ir.OpFDiv: func(a, b, _ uint64) uint64 { return Bits32(F32(a) / F32(b)) },
	ir.OpFMA:  func(a, b, c uint64) uint64 { return Bits32(fma32(F32(a), F32(b), F32(c))) },
	ir.OpSqrt: func(a, _, _ uint64) uint64 { return Bits32(float32(math.Sqrt(widen32(a)))) },
}

var nearest64 = map[ir.Op]Func{
	ir.OpFAdd: func(a, b, _ uint64) uint64 { return Bits64(F64(a) + F64(b)) },
	ir.OpFSub: func(a, b, _ uint64) uint64 { return Bits64(F64(a) - F64(b)) },
	ir.OpFMul: func(a, b, _ uint64) uint64 { return Bits64(F64(a) * F64(b)) },
	ir.OpFDiv: func(a, b, _ uint64) uint64 { return Bits64(F64(a) / F64(b)) },
	ir.OpFMA:  func(a, b, c uint64) uint64 { return Bits64(math.FMA(F64(a), F64(b), F64(c))) },
	ir.OpSqrt: func(a, _, _ uint64) uint64 { return Bits64(math.Sqrt(F64(a))) },
}

// flushing makes f treat subnormal single-precision operands and results as zero.
func flushing(f Func, operand, result ir.Type) Func {
	flush := func(t ir.Type, a uint64) uint64 {
		const exponent, sign = 0x7f800000, 0x80000000
		return choose(t == ir.F32 && a&exponent == 0, a&sign, a)
	}
	return func(a, b, c uint64) uint64 {
		return flush(result, f(flush(operand, a), flush(operand, b), flush(operand, c)))
	}
}
