package constant

import (
	"cmp"
	"math"

	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// This file is the arithmetic of constants, in the form of tree.Const.Bits.

// Bool returns the bits of a bool.
func Bool(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Normalize wraps bits to the width of t, and extends them as its sign requires.
func Normalize(bits uint64, t *types.Type) uint64 {
	return Extend(bits, 8*int(t.ValueSize()), t.IsSigned())
}

// Extend extends the low width bits to 64.
func Extend(bits uint64, width int, signed bool) uint64 {
	spare := 64 - width
	if signed {
		return uint64(int64(bits<<spare) >> spare)
	}
	return bits << spare >> spare
}

// Float returns the number that bits of the type t stand for.
func Float(bits uint64, t *types.Type) float64 {
	if t.Kind == types.Float {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// FromFloat returns the bits of f, rounded to the type t.
func FromFloat(f float64, t *types.Type) uint64 { return floatBits(f, t) }

func floatBits[N int64 | uint64 | float64](n N, t *types.Type) uint64 {
	if t.Kind == types.Float {
		return uint64(math.Float32bits(float32(n)))
	}
	return math.Float64bits(float64(n))
}

// Convert converts between scalar types as C does.
func Convert(bits uint64, from, to *types.Type) uint64 {
	switch {
	case to.Kind == types.Void:
		return 0
	case to.Kind == types.Bool:
		return Bool(from.IsFloat() && Float(bits, from) != 0 || !from.IsFloat() && bits != 0)
	case from.IsFloat() && to.IsFloat():
		return floatBits(Float(bits, from), to)
	case from.IsFloat():
		return saturate(Float(bits, from), to)
	case to.IsFloat() && from.IsSigned():
		return floatBits(int64(bits), to)
	case to.IsFloat():
		return floatBits(bits, to)
	}
	return Normalize(bits, to)
}

// saturate converts as compilers fold: a value out of range gives the nearest one in range.
func saturate(f float64, to *types.Type) uint64 {
	highest := ^uint64(0) >> (64 - 8*to.ValueSize())
	lowest := int64(0)
	if to.IsSigned() {
		highest >>= 1
		lowest = ^int64(highest)
	}
	switch {
	case math.IsNaN(f):
		return 0
	case f >= float64(highest):
		return highest
	case f <= float64(lowest):
		return uint64(lowest)
	case f < 0:
		return uint64(int64(f))
	}
	return uint64(f)
}

// Unary applies Neg, Complement or Not in the type t.
func Unary(op tree.Op, bits uint64, t *types.Type) uint64 {
	switch {
	case op == tree.Not:
		return bits ^ 1
	case op == tree.Complement:
		return Normalize(^bits, t)
	case t.IsFloat():
		return bits ^ 1<<(8*t.ValueSize()-1)
	}
	return Normalize(-bits, t)
}

// Binary applies an operator to operands of the type t. It leaves undefined
// operations, such as division by zero, to happen at run time.
func Binary(op tree.Op, a, b uint64, t *types.Type) (bits uint64, defined bool) {
	switch {
	case t.IsFloat():
		return foldFloat(op, Float(a, t), Float(b, t), t), true
	case (op == tree.Div || op == tree.Rem) && b == 0, (op == tree.Shl || op == tree.Shr) && b >= uint64(8*t.Size()):
		return 0, false
	case t.IsSigned():
		return Normalize(foldInteger(op, int64(a), int64(b)), t), true
	}
	return Normalize(foldInteger(op, a, b), t), true
}

// foldFloat rounds a float's result twice, which is exact for these operations since 53 > 2*24+1.
func foldFloat(op tree.Op, a, b float64, t *types.Type) uint64 {
	if op.IsComparison() {
		return Bool(compare(op, a, b))
	}
	return floatBits(arithmetic(op, a, b), t)
}

func foldInteger[N int64 | uint64](op tree.Op, a, b N) uint64 {
	switch op {
	case tree.Add, tree.Sub, tree.Mul, tree.Div:
		return uint64(arithmetic(op, a, b))
	case tree.Rem:
		return uint64(a % b)
	case tree.And:
		return uint64(a & b)
	case tree.Or:
		return uint64(a | b)
	case tree.Xor:
		return uint64(a ^ b)
	case tree.Shl:
		return uint64(a << b)
	case tree.Shr:
		return uint64(a >> b)
	}
	return Bool(compare(op, a, b))
}

func arithmetic[N int64 | uint64 | float64](op tree.Op, a, b N) N {
	switch op {
	case tree.Add:
		return a + b
	case tree.Sub:
		return a - b
	case tree.Mul:
		return a * b
	}
	return a / b
}

func compare[N cmp.Ordered](op tree.Op, a, b N) bool {
	switch op {
	case tree.Eq:
		return a == b
	case tree.Ne:
		return a != b
	case tree.Lt:
		return a < b
	case tree.Gt:
		return a > b
	case tree.Le:
		return a <= b
	}
	return a >= b
}
