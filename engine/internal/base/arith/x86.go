package arith

import (
	"math"
	"slices"

	"warpbook/engine/internal/base/ir"
)

// asOnX86 gives f the NaNs of host code, whose sign shows when they are printed. An operand's
// passes through. A new one is negative, except from a few functions of glibc.
func asOnX86(f Func, op ir.Operation, operand ir.Type) Func {
	fresh := math.Float64frombits(0xfff8 << 48)
	if slices.Contains([]string{"asin", "acos", "log10"}, specialName(op)) {
		fresh = -fresh
	}
	result, argument := widener(op.Type), widener(operand)
	return func(a, b, c uint64) uint64 {
		bits := f(a, b, c)
		if !math.IsNaN(result(bits)) {
			return bits
		}
		nan := fresh
		for _, x := range []uint64{c, b, a}[3-operandCount(op):] {
			if math.IsNaN(argument(x)) {
				nan = argument(x)
			}
		}
		if op.Type == ir.F32 {
			return uint64(math.Float32bits(float32(nan)))
		}
		return Bits64(nan)
	}
}

func operandCount(op ir.Operation) int {
	switch op.Op {
	case ir.OpFMA:
		return 3
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFMin, ir.OpFMax:
		return 2
	case ir.OpMath:
		return argumentsOf(specialName(op))
	}
	return 1
}
