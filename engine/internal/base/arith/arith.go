// Package arith defines each arithmetic operation of the IR, once, for constant
// folding and for execution. Values are bit patterns, zero-extended to 64 bits.
package arith

import "warpbook/engine/internal/base/ir"

// Func computes an operation. Arguments that it does not have are ignored.
type Func func(a, b, c uint64) uint64

// For returns the function of an Arithmetic operation. The operand type is that
// of its last argument.
func For(op ir.Operation, operand ir.Type) Func {
	panic("arith: no definition of " + op.String() + " on " + operand.String())
}

// Of returns the function of an Arithmetic value.
func Of(v *ir.Value) Func { return For(v.Operation, v.Args[len(v.Args)-1].Type) }
