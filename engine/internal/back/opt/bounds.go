package opt

// What can be said of an integer's bits from the few operations above it.

import (
	"math"
	"math/bits"

	"warpbook/engine/internal/base/ir"
)

// lookBack bounds how many operations these questions follow.
const lookBack = 5

// maxBlockDim is the most threads that any board allows along one dimension.
const maxBlockDim = 1024

// upperBound returns the most that v can be, read as unsigned.
func upperBound(v *ir.Value) uint64 { return boundWithin(v, lookBack) }

func nonNegative(v *ir.Value) bool { return upperBound(v) <= v.Type.Mask()/2 }

// possibleBits returns the bits of v that may be set.
func possibleBits(v *ir.Value) uint64 {
	return onesUpTo(upperBound(v)) &^ (1<<trailingZeros(v) - 1)
}

func onesUpTo(bound uint64) uint64 { return 1<<bits.Len64(bound) - 1 }

// interval returns the least and greatest values of v, if both fit an int64.
func interval(v *ir.Value, signed bool) (low, high int64, known bool) {
	switch bound := upperBound(v); {
	case v.IsConst() && signed:
		return v.Int(), v.Int(), true
	case bound > math.MaxInt64 || signed && bound > v.Type.Mask()/2:
		return 0, 0, false
	case v.IsConst():
		return int64(bound), int64(bound), true
	default:
		return 0, int64(bound), true
	}
}

func boundWithin(v *ir.Value, depth int) uint64 {
	all := v.Type.Mask()
	switch v.Op {
	case ir.OpConst:
		return v.Bits()
	case ir.OpToHalf, ir.OpToBFloat:
		return math.MaxUint16
	case ir.OpThreadIdx:
		return maxBlockDim - 1
	case ir.OpBlockDim:
		return maxBlockDim
	case ir.OpLaneID:
		return 31
	case ir.OpBlockIdx, ir.OpGridDim:
		return either[uint64](v.Imm == 0, math.MaxInt32, math.MaxUint16)
	case ir.OpPopCount, ir.OpLeadingZeros:
		return 64
	case ir.OpLoad:
		if v.Size > 0 && !v.Has(ir.Signed) {
			return all & (1<<(8*v.Size) - 1)
		}
	}
	if depth == 0 {
		return all
	}
	bound := boundFromArguments(v, depth-1)
	// A signed number that is not negative stays so when it grows without wrapping.
	if most := all / 2; bound > most && v.Op == ir.OpAdd && v.Has(ir.NoWrap) && v.Args[1].IsConst() && v.Args[1].Int() > 0 && bound-v.Args[1].Bits() <= most {
		return most
	}
	return min(all, bound)
}

// boundFromArguments may give more than the type holds, when v may wrap.
func boundFromArguments(v *ir.Value, depth int) uint64 {
	arg := func(i int) uint64 { return boundWithin(v.Args[i], depth) }
	if x, factor, ok := scaled(v); ok && factor > 0 {
		return saturatingProduct(boundWithin(x, depth), uint64(factor))
	}
	switch v.Op {
	case ir.OpZext, ir.OpTrunc, ir.OpMaybeUnset:
		return arg(0)
	case ir.OpSext:
		if bound := arg(0); bound <= math.MaxInt32 {
			return bound
		}
	case ir.OpAnd, ir.OpMinU:
		return min(arg(0), arg(1))
	case ir.OpOr, ir.OpXor:
		return onesUpTo(max(arg(0), arg(1)))
	case ir.OpSelect:
		return max(arg(1), arg(2))
	case ir.OpAdd:
		if sum, carry := bits.Add64(arg(0), arg(1), 0); carry == 0 {
			return sum
		}
	case ir.OpMul:
		return saturatingProduct(arg(0), arg(1))
	case ir.OpShrU:
		if v.Args[1].IsConst() {
			return arg(0) >> v.Args[1].Bits()
		}
		return arg(0)
	case ir.OpDivU, ir.OpRemU:
		if divisor := v.Args[1]; divisor.IsConst() && divisor.Bits() > 0 {
			return either(v.Op == ir.OpDivU, arg(0)/divisor.Bits(), divisor.Bits()-1)
		}
	case ir.OpPhi:
		return phiBound(v, depth)
	}
	return math.MaxUint64
}

// phiBound also knows that a counter which starts at or above zero, and only
// rises without wrapping, stays there.
func phiBound(phi *ir.Value, depth int) uint64 {
	if len(phi.Args) != 2 {
		return math.MaxUint64
	}
	var bound uint64
	for _, arg := range phi.Args {
		if x, step, ok := withConstant(arg, ir.OpAdd); ok && x == phi && step > 0 && arg.Has(ir.NoWrap) {
			bound = max(bound, phi.Type.Mask()/2)
		} else {
			bound = max(bound, boundWithin(arg, min(depth, 2)))
		}
	}
	if bound > phi.Type.Mask()/2 {
		return math.MaxUint64
	}
	return bound
}

func saturatingProduct(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return math.MaxUint64
}

// trailingZeros returns how many of v's lowest bits are known to be zero.
func trailingZeros(v *ir.Value) int { return zerosWithin(v, lookBack) }

func zerosWithin(v *ir.Value, depth int) int {
	if v.IsConst() {
		return min(bits.TrailingZeros64(v.Bits()), v.Type.Bits())
	}
	if depth == 0 {
		return 0
	}
	arg := func(i int) int { return zerosWithin(v.Args[i], depth-1) }
	switch v.Op {
	case ir.OpSext, ir.OpZext, ir.OpTrunc:
		return min(arg(0), 32)
	case ir.OpAdd, ir.OpSub, ir.OpOr:
		return min(arg(0), arg(1))
	case ir.OpAnd:
		return max(arg(0), arg(1))
	case ir.OpMul:
		return min(arg(0)+arg(1), v.Type.Bits())
	case ir.OpShl:
		if count := v.Args[1]; count.IsConst() {
			return int(min(uint64(arg(0))+count.Bits(), uint64(v.Type.Bits())))
		}
	case ir.OpPhi:
		if len(v.Args) == 2 {
			return min(stepZeros(v, 0, depth-1), stepZeros(v, 1, depth-1))
		}
	}
	return 0
}

func stepZeros(phi *ir.Value, i, depth int) int {
	if arg := phi.Args[i]; arg.Op == ir.OpAdd && arg.Args[0] == phi {
		return zerosWithin(arg.Args[1], depth)
	}
	return zerosWithin(phi.Args[i], min(depth, 2))
}
