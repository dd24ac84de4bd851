// Package arith defines each arithmetic operation of the IR, once, for constant
// folding and for execution. Values are bit patterns, zero-extended to 64 bits.
//
// Results are those of an NVIDIA GPU: an FMA rounds once, conversions to
// integers saturate, and single-precision arithmetic gives only one NaN.
//
// The operations come in families: integer.go, float.go with round.go for directed rounding,
// convert.go, and approx.go for those whose last bits CUDA leaves open. The common ones
// among these are formulas (formula.go), which generated code evaluates too: see special.go.
package arith

import "warpbook/engine/internal/base/ir"

// Func computes an operation. Arguments that it does not have are ignored.
type Func func(a, b, c uint64) uint64

// For returns the function of an Arithmetic operation. The operand type is that
// of its last argument.
func For(op ir.Operation, operand ir.Type) Func {
	for _, define := range [...]family{integer, bitwise, comparison, approximation, floating, conversion} {
		if f := define(op, operand); f != nil {
			if op.Has(ir.Flush) {
				return flushing(f, operand, op.Type)
			}
			if op.Has(ir.X86) {
				return asOnX86(f, op, operand)
			}
			return f
		}
	}
	panic("arith: no definition of " + op.String() + " on " + operand.String())
}

// Of returns the function of an Arithmetic value.
func Of(v *ir.Value) Func { return For(v.Operation, v.Args[len(v.Args)-1].Type) }

// A family returns nil for an operation that is not its own.
type family func(op ir.Operation, operand ir.Type) Func

// Bit returns the I1 value of b.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// signer returns the function that reads a value of type t as a signed number.
func signer(t ir.Type) func(uint64) int64 {
	if t == ir.I32 {
		return func(a uint64) int64 { return int64(int32(a)) }
	}
	return func(a uint64) int64 { return int64(a) }
}

func comparison(op ir.Operation, operand ir.Type) Func {
	signed, float := signer(operand), widener(operand)
	switch op.Op {
	case ir.OpEq:
		return func(a, b, _ uint64) uint64 { return Bit(a == b) }
	case ir.OpNe:
		return func(a, b, _ uint64) uint64 { return Bit(a != b) }
	case ir.OpLtS:
		return func(a, b, _ uint64) uint64 { return Bit(signed(a) < signed(b)) }
	case ir.OpLeS:
		return func(a, b, _ uint64) uint64 { return Bit(signed(a) <= signed(b)) }
	case ir.OpLtU:
		return func(a, b, _ uint64) uint64 { return Bit(a < b) }
	case ir.OpLeU:
		return func(a, b, _ uint64) uint64 { return Bit(a <= b) }
	case ir.OpFEq:
		return func(a, b, _ uint64) uint64 { return Bit(float(a) == float(b)) }
	case ir.OpFNe:
		return func(a, b, _ uint64) uint64 { return Bit(float(a) != float(b)) }
	case ir.OpFLt:
		return func(a, b, _ uint64) uint64 { return Bit(float(a) < float(b)) }
	case ir.OpFLe:
		return func(a, b, _ uint64) uint64 { return Bit(float(a) <= float(b)) }
	case ir.OpSelect:
		return func(a, b, c uint64) uint64 { return choose(a != 0, b, c) }
	}
	return nil
}

func choose(first bool, a, b uint64) uint64 {
	if first {
		return a
	}
	return b
}
