package arith

import (
	"math/bits"

	"warpbook/engine/internal/base/ir"
)

func integer(op ir.Operation, operand ir.Type) Func {
	mask, signed := op.Type.Mask(), signer(op.Type)
	switch op.Op {
	case ir.OpAdd:
		return func(a, b, _ uint64) uint64 { return (a + b) & mask }
	case ir.OpSub:
		return func(a, b, _ uint64) uint64 { return (a - b) & mask }
	case ir.OpMul:
		return func(a, b, _ uint64) uint64 { return a * b & mask }
	case ir.OpMulHiS, ir.OpMulHiU:
		return highProduct(op)
	case ir.OpDivS:
		return dividing(mask, func(a, b uint64) uint64 { return uint64(signed(a) / signed(b)) })
	case ir.OpRemS:
		return dividing(mask, func(a, b uint64) uint64 { return uint64(signed(a) % signed(b)) })
	case ir.OpDivU:
		return dividing(mask, func(a, b uint64) uint64 { return a / b })
	case ir.OpRemU:
		return dividing(mask, func(a, b uint64) uint64 { return a % b })
	case ir.OpMinS:
		return func(a, b, _ uint64) uint64 { return choose(signed(a) < signed(b), a, b) }
	case ir.OpMaxS:
		return func(a, b, _ uint64) uint64 { return choose(signed(a) > signed(b), a, b) }
	case ir.OpMinU:
		return func(a, b, _ uint64) uint64 { return min(a, b) }
	case ir.OpMaxU:
		return func(a, b, _ uint64) uint64 { return max(a, b) }
	case ir.OpAbs:
		return func(a, _, _ uint64) uint64 { return choose(signed(a) < 0, -a&mask, a) }
	case ir.OpIndex:
		scale := uint64(op.Imm)
		if operand == ir.I32 && !op.Has(ir.Unsigned) {
			return func(a, b, _ uint64) uint64 { return a + uint64(int32(b))*scale }
		}
		return func(a, b, _ uint64) uint64 { return a + b*scale }
	}
	return nil
}

func dividing(mask uint64, divide func(a, b uint64) uint64) Func {
	return func(a, b, _ uint64) uint64 {
		if b == 0 {
			return mask
		}
		return divide(a, b) & mask
	}
}

func highProduct(op ir.Operation) Func {
	switch signed := op.Op == ir.OpMulHiS; {
	case op.Type == ir.I32 && signed:
		return func(a, b, _ uint64) uint64 { return uint64(int64(int32(a))*int64(int32(b))) >> 32 }
	case op.Type == ir.I32:
		return func(a, b, _ uint64) uint64 { return a * b >> 32 }
	case signed:
		return func(a, b, _ uint64) uint64 {
			high, _ := bits.Mul64(a, b)
			return high - choose(int64(a) < 0, b, 0) - choose(int64(b) < 0, a, 0)
		}
	}
	return func(a, b, _ uint64) uint64 {
		high, _ := bits.Mul64(a, b)
		return high
	}
}

func bitwise(op ir.Operation, operand ir.Type) Func {
	mask, signed, spare := op.Type.Mask(), signer(op.Type), 64-operand.Bits()
	switch op.Op {
	case ir.OpAnd:
		return func(a, b, _ uint64) uint64 { return a & b }
	case ir.OpOr:
		return func(a, b, _ uint64) uint64 { return a | b }
	case ir.OpXor:
		return func(a, b, _ uint64) uint64 { return a ^ b }
	case ir.OpShl:
		return func(a, b, _ uint64) uint64 { return a << b & mask }
	case ir.OpShrS:
		return func(a, b, _ uint64) uint64 { return uint64(signed(a)>>b) & mask }
	case ir.OpShrU:
		return func(a, b, _ uint64) uint64 { return a >> b }
	case ir.OpFunnelL:
		return func(a, b, c uint64) uint64 { return (b<<32 | a) << (c & 31) >> 32 }
	case ir.OpFunnelR:
		return func(a, b, c uint64) uint64 { return (b<<32 | a) >> (c & 31) & mask }
	case ir.OpPermute:
		return permute
	case ir.OpPopCount:
		return func(a, _, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) }
	case ir.OpLeadingZeros:
		return func(a, _, _ uint64) uint64 { return uint64(bits.LeadingZeros64(a) - spare) }
	case ir.OpBitReverse:
		return func(a, _, _ uint64) uint64 { return bits.Reverse64(a) >> spare }
	case ir.OpSext8:
		return func(a, _, _ uint64) uint64 { return uint64(int8(a)) & mask }
	case ir.OpSext16:
		return func(a, _, _ uint64) uint64 { return uint64(int16(a)) & mask }
	}
	return nil
}

// permute picks four bytes of b:a, one for each digit of selector. The top bit
// of a digit asks for that byte's sign instead.
func permute(a, b, selector uint64) (result uint64) {
	for i := range 4 {
		digit := selector >> (4 * i)
		picked := uint8((b<<32 | a) >> (digit & 7 * 8))
		if digit&8 != 0 {
			picked = uint8(int8(picked) >> 7)
		}
		result |= uint64(picked) << (8 * i)
	}
	return result
}
