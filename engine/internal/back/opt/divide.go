package opt

// Division by a constant as a multiplication, after Granlund and Montgomery,
// "Division by Invariant Integers using Multiplication" (1994).

import (
	"math/big"
	"math/bits"

	"warpbook/engine/internal/base/ir"
)

// expandDivisions also computes a remainder from its quotient, where its block needs both.
func (f *function) expandDivisions() {
	if !anyValue(f.Blocks, func(v *ir.Value) bool { return v.Op.Divides() }) {
		return
	}
	for _, b := range f.Blocks {
		quotients := map[expression]bool{}
		for _, v := range b.Values {
			if v.Op == ir.OpDivS || v.Op == ir.OpDivU {
				quotients[expressionOf(ir.Operation{Op: v.Op}, v.Args...)] = true
			}
		}
		f.rewrite(b, func(v *ir.Value) bool { return !v.Op.Divides() || !f.expandDivision(v, quotients) })
	}
	f.sweep()
	f.simplify()
}

func (f *function) expandDivision(v *ir.Value, quotients map[expression]bool) bool {
	x, y := v.Args[0], v.Args[1]
	divide := either(v.Op == ir.OpDivS || v.Op == ir.OpRemS, ir.OpDivS, ir.OpDivU)
	var result *ir.Value
	switch {
	case y.IsConst() && y.Int() > 1 && divide == ir.OpDivS:
		result = f.signedQuotient(x, y.Bits())
	case y.IsConst() && y.Int() > 1:
		result = f.unsignedQuotient(x, y.Bits())
	case v.Op != divide && quotients[expressionOf(ir.Operation{Op: divide}, x, y)]:
		result = f.Op(divide, v.Type, x, y)
	default:
		return false
	}
	if v.Op != divide {
		result = f.Op(ir.OpSub, v.Type, x, f.Op(ir.OpMul, v.Type, result, y))
	}
	f.replace(v, result)
	return true
}

// reciprocal finds the least shift for which multiplier = ceil(2^(width+shift) / d)
// divides every number of the given precision exactly. The multiplier may need
// one bit more than width.
func reciprocal(d uint64, width, precision int) (multiplier *big.Int, shift int) {
	divisor, one := new(big.Int).SetUint64(d), big.NewInt(1)
	for ; ; shift++ {
		multiplier, excess := new(big.Int).QuoRem(new(big.Int).Lsh(one, uint(width+shift)), divisor, new(big.Int))
		if excess.Sub(divisor, excess).Cmp(new(big.Int).Lsh(one, uint(width+shift-precision))) <= 0 {
			return multiplier.Add(multiplier, one), shift
		}
	}
}

func (f *function) shifted(op ir.Op, x *ir.Value, count int) *ir.Value {
	return f.Op(op, x.Type, x, f.Int(ir.I32, int64(count)))
}

func (f *function) unsignedQuotient(x *ir.Value, d uint64) *ir.Value {
	t := x.Type
	multiplier, shift := reciprocal(d, t.Bits(), bits.Len64(upperBound(x)))
	fits := multiplier.BitLen() <= t.Bits()
	high := f.Op(ir.OpMulHiU, t, x, f.Const(t, multiplier.SetBit(multiplier, t.Bits(), 0).Uint64()))
	if fits {
		return f.shifted(ir.OpShrU, high, shift)
	}
	mean := f.Op(ir.OpAdd, t, f.shifted(ir.OpShrU, f.Op(ir.OpSub, t, x, high), 1), high)
	return f.shifted(ir.OpShrU, mean, shift-1)
}

func (f *function) signedQuotient(x *ir.Value, d uint64) *ir.Value {
	t := x.Type
	if k := bits.TrailingZeros64(d); d == 1<<k {
		bias := f.shifted(ir.OpShrU, f.shifted(ir.OpShrS, x, either(k == 1, 0, t.Bits()-1)), t.Bits()-k)
		return f.shifted(ir.OpShrS, f.Op(ir.OpAdd, t, x, bias), k)
	}
	multiplier, shift := reciprocal(d, t.Bits(), t.Bits()-1)
	high := f.Op(ir.OpMulHiS, t, x, f.Const(t, multiplier.Uint64()))
	if multiplier.BitLen() == t.Bits() {
		high = f.Op(ir.OpAdd, t, high, x)
	}
	return f.Op(ir.OpAdd, t, f.shifted(ir.OpShrS, high, shift), f.shifted(ir.OpShrU, high, t.Bits()-1))
}
