package opt

// The rules for addresses. They move every constant outwards and at last into
// the access itself, so that a[i] and a[i+1] share one computed address.

import (
	"cmp"
	"encoding/binary"
	"math"

	"warpbook/engine/internal/base/ir"
)

func (s *simplifier) offset(pointer *ir.Value, bytes int64) *ir.Value {
	return s.build(ir.Operation{Op: ir.OpIndex, Type: ir.Ptr, Imm: 1}, pointer, s.Int(ir.I64, bytes))
}

func (s *simplifier) index(v *ir.Value) *ir.Value {
	pointer, i := v.Args[0], v.Args[1]
	base, bytes := pointer, int64(0)
	if pointer.Op == ir.OpIndex {
		base, bytes = splitConstant(pointer)
	}
	if i.IsConst() || v.Imm == 0 {
		if bytes += v.ConstantOffset(); bytes == 0 {
			return base
		}
		v.Imm, v.Flags, v.Args[0], v.Args[1] = 1, 0, base, s.Int(ir.I64, bytes)
		return nil
	}
	operation := v.Operation
	if (i.Op == ir.OpSext || i.Op == ir.OpZext) && i.Type == ir.I64 && i.Args[0].Type == ir.I32 {
		operation.Flags = either(i.Op == ir.OpZext, ir.Unsigned, 0)
		return s.build(operation, pointer, i.Args[0])
	}
	// On-chip memory has 32-bit addresses, so there an index may wrap on its way to being right.
	variable := v.Base().Var
	wraps := !s.onHost() && variable != nil && variable.Space != ir.Global
	if v.Has(ir.Unsigned) && (i.Type == ir.I64 || wraps || nonNegative(i)) {
		v.Flags = 0
	}
	signed := !v.Has(ir.Unsigned)
	rest, constant := s.extractConstant(i, func(v *ir.Value) bool {
		return wraps || v.Type == ir.I64 || signed && v.Has(ir.NoWrap) || upperBound(v) <= math.MaxInt32
	}, lookBack)
	if constant == 0 && bytes == 0 {
		return nil
	}
	return s.offset(s.build(v.Operation, base, rest), bytes+constant*v.Imm)
}

// extractConstant writes an index as rest + constant, through the operations that
// are exact: that stay true when extended to 64 bits. If the constant is 0, rest is v.
func (s *simplifier) extractConstant(v *ir.Value, exact func(*ir.Value) bool, depth int) (rest *ir.Value, constant int64) {
	if depth == 0 || v.Op != ir.OpAdd && v.Op != ir.OpSub && v.Op != ir.OpMul && v.Op != ir.OpShl || !exact(v) {
		return v, 0
	}
	x, c := s.extractConstant(v.Args[0], exact, depth-1)
	y := v.Args[1]
	switch _, factor, isScaled := scaled(v); {
	case v.Op == ir.OpAdd && y.IsConst():
		if c+y.Int() != 0 {
			return x, c + y.Int()
		}
	case v.Op == ir.OpAdd || v.Op == ir.OpSub:
		var d int64
		y, d = s.extractConstant(y, exact, depth-1)
		constant = c + either(v.Op == ir.OpAdd, d, -d)
	case isScaled:
		constant = c * factor
	}
	// A huge constant suggests arithmetic that is meant to wrap.
	if constant == 0 || max(constant, -constant) > 1<<24 {
		return v, 0
	}
	return s.build(v.Operation, x, y), constant
}

func (s *simplifier) reduceAccess(v *ir.Value) *ir.Value {
	if pointer := v.Args[0]; pointer.Op == ir.OpIndex {
		if base, bytes := splitConstant(pointer); v.Imm+bytes == int64(int32(v.Imm+bytes)) {
			v.Args[0], v.Imm = base, v.Imm+bytes
		}
	}
	if v.Op != ir.OpLoad || v.Count > 1 || v.Has(ir.Volatile) {
		return nil
	}
	if table := v.Args[0].Var; v.Args[0].Op == ir.OpAddr && table.ReadOnly && table.Space != ir.Local && !table.Device && inBounds(v, table) {
		return s.constantAt(v, table)
	}
	return nil
}

// inBounds reports whether an access at the address of a variable lies inside it, aligned.
func inBounds(access *ir.Value, v *ir.Var) bool {
	return !v.Dynamic && access.Imm >= 0 && access.Imm+access.Bytes() <= v.Size && access.Imm%int64(access.Align) == 0
}

// constantAt returns what a load finds in a variable that never changes, or nil.
func (s *simplifier) constantAt(load *ir.Value, table *ir.Var) *ir.Value {
	for _, r := range table.Relocs {
		switch {
		case r.Offset >= load.Imm+load.Bytes() || r.Offset+8 <= load.Imm:
		case r.Offset != load.Imm || load.Type != ir.Ptr:
			return nil
		case r.Func != nil:
			return s.offset(s.FuncAddr(cmp.Or(s.target(r), r.Func)), r.Addend)
		default:
			return s.offset(s.Addr(r.Var), r.Addend)
		}
	}
	var bytes [8]byte
	copy(bytes[:load.Size], table.Init[min(load.Imm, int64(len(table.Init))):])
	bits := binary.LittleEndian.Uint64(bytes[:])
	if spare := 64 - 8*load.Size; load.Has(ir.Signed) {
		bits = uint64(int64(bits<<spare) >> spare)
	}
	return s.Const(load.Type, bits)
}
