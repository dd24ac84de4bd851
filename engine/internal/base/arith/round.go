package arith

import (
	"math"
	"math/big"

	"warpbook/engine/internal/base/ir"
)

// A result under directed rounding is the nearest one or its neighbour. Which,
// follows from the side of the nearest that the exact result lies on.

// sumToOdd returns x + y, with the last bit set if the sum is inexact. Rounding
// that to a narrower format gives what rounding the exact sum would (Boldo and
// Melquiond, "Emulation of FMA and correctly rounded sums", 2008).
func sumToOdd(x, y float64) float64 {
	sum := x + y
	part := sum - x
	lost := (x - (sum - part)) + (y - part)
	bits := math.Float64bits(sum)
	if lost > 0 || lost < 0 {
		bits = (bits - (bits^math.Float64bits(lost))>>63) | 1
	}
	return math.Float64frombits(bits)
}

// stepped corrects a value rounded to nearest. side is the sign of the exact
// value minus the nearest. In every binary format, neighbours differ by one.
func stepped(nearest uint64, negative bool, side int, mode ir.Rounding) uint64 {
	if side == 0 || mode == ir.RoundNearest {
		return nearest
	}
	exactIsLarger := (side < 0) == negative
	wantLarger := mode == ir.RoundUp && !negative || mode == ir.RoundDown && negative
	switch {
	case exactIsLarger && wantLarger:
		return nearest + 1
	case !exactIsLarger && !wantLarger:
		return nearest - 1
	}
	return nearest
}

// exactBits is enough to hold any a*b + c of doubles.
const exactBits = 4400

func exact(x float64) *big.Float { return new(big.Float).SetPrec(exactBits).SetFloat64(x) }

func exactProduct(x, y float64) *big.Float {
	product := exact(x)
	return product.Mul(product, exact(y))
}

func finite(xs ...float64) bool {
	for _, x := range xs {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return false
		}
	}
	return true
}

func directed(op ir.Operation) Func {
	mode, float := op.Rounding, widener(op.Type)
	op.Rounding = ir.RoundNearest
	nearest := floating(op, op.Type)
	sign := op.Type.Mask() ^ op.Type.Mask()>>1
	return func(a, b, c uint64) uint64 {
		bits := nearest(a, b, c)
		side, cancelled := residual(op.Op, float(a), float(b), float(c), float(bits))
		if cancelled && mode == ir.RoundDown {
			return sign
		}
		return stepped(bits, bits&sign != 0, side, mode)
	}
}

// residual returns the sign of an operation's exact result minus its rounded one,
// and whether it is a sum of terms that differ only in sign.
func residual(op ir.Op, x, y, z, rounded float64) (side int, cancelled bool) {
	switch op {
	case ir.OpSqrt:
		if !finite(rounded) {
			return 0, false
		}
		return exact(x).Cmp(exactProduct(rounded, rounded)), false
	case ir.OpFDiv:
		if !finite(x, y) || y == 0 {
			return 0, false
		}
		return exact(x).Cmp(exactProduct(rounded, y)) * exact(y).Sign(), false
	case ir.OpFAdd:
		y, z = 1, y
	case ir.OpFSub:
		y, z = 1, -y
	case ir.OpFMul:
		z = math.Copysign(0, x*y)
	}
	if !finite(x, y, z) {
		return 0, false
	}
	sum := exactProduct(x, y)
	opposed := sum.Signbit() != math.Signbit(z)
	sum.Add(sum, exact(z))
	return sum.Cmp(exact(rounded)), opposed && sum.Sign() == 0
}
