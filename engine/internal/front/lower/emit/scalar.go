package emit

import (
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/tree"
)

// This file compares scalars and changes their width.

// Resize gives an integer or address another width.
func (f *Function) Resize(v *ir.Value, t ir.Type, signed bool) *ir.Value {
	switch {
	case v.Type == t:
		return v
	case v.IsConst() && signed:
		return f.Int(t, v.Int())
	case v.IsConst():
		return f.Const(t, v.Bits())
	case v.Type == ir.Ptr:
		return f.Resize(f.Bitcast(v, ir.I64), t, false)
	case t == ir.Ptr:
		return f.Bitcast(f.Resize(v, ir.I64, signed), t)
	case t.Bits() < v.Type.Bits():
		return f.Op(ir.OpTrunc, t, v)
	case signed:
		return f.Op(ir.OpSext, t, v)
	}
	return f.Op(ir.OpZext, t, v)
}

// Bitcast gives the bits of v another type of their width.
func (f *Function) Bitcast(v *ir.Value, t ir.Type) *ir.Value {
	if v.Type == t {
		return v
	}
	return f.Op(ir.OpBitcast, t, v)
}

// Extend extends the low size bytes of a word.
func (f *Function) Extend(v *ir.Value, size int64, signed bool) *ir.Value {
	switch {
	case size >= 4:
		return v
	case !signed:
		return f.Op(ir.OpAnd, ir.I32, v, f.Int(ir.I32, 1<<(8*size)-1))
	case size == 1:
		return f.Op(ir.OpSext8, ir.I32, v)
	}
	return f.Op(ir.OpSext16, ir.I32, v)
}

// Compute emits an operation under the rules for floating point.
func (f *Function) Compute(op ir.Operation, args ...*ir.Value) *ir.Value {
	if len(args) > 0 && args[0].Type == ir.F32 {
		op = f.Floats.Apply(op)
	}
	if f.Floats.X86 && op.Op.MakesNaN() && op.Op != ir.OpFromHalf {
		op.Flags |= ir.X86
	}
	return f.Emit(op, args...)
}

// Compare applies one of tree.Eq to tree.Ge, and gives a predicate.
func (f *Function) Compare(op tree.Op, signed bool, x, y *ir.Value) *ir.Value {
	if op == tree.Gt || op == tree.Ge {
		x, y = y, x
	}
	ops := [...]ir.Op{ir.OpEq, ir.OpNe, ir.OpLtU, ir.OpLtU, ir.OpLeU, ir.OpLeU}
	if x.Type.IsFloat() {
		ops = [...]ir.Op{ir.OpFEq, ir.OpFNe, ir.OpFLt, ir.OpFLt, ir.OpFLe, ir.OpFLe}
	} else if signed {
		ops = [...]ir.Op{ir.OpEq, ir.OpNe, ir.OpLtS, ir.OpLtS, ir.OpLeS, ir.OpLeS}
	}
	return f.Compute(ir.Operation{Op: ops[op-tree.Eq], Type: ir.I1}, x, y)
}

// NonZero gives the predicate v != 0.
func (f *Function) NonZero(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpZext && v.Args[0].Type == ir.I1:
		return v.Args[0]
	case v.IsConst() && !v.Type.IsFloat():
		return f.Bool(v.Bits() != 0)
	}
	return f.Compare(tree.Ne, false, v, f.Const(v.Type, 0))
}

// FromPredicate gives 0 or 1.
func (f *Function) FromPredicate(v *ir.Value) *ir.Value { return f.Resize(v, ir.I32, false) }

// Not inverts every bit.
func (f *Function) Not(v *ir.Value) *ir.Value {
	if v.IsConst() {
		return f.Const(v.Type, ^v.Bits())
	}
	return f.Op(ir.OpXor, v.Type, v, f.Int(v.Type, -1))
}

// MustParse reads an operation that the compiler or a built-in header spells.
func MustParse(text string) ir.Operation {
	op, err := ir.ParseOperation(text)
	if err != nil {
		panic(err)
	}
	return op
}
