package lower

import (
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/types"
)

// convert converts a scalar as C does.
func (f *function) convert(v *ir.Value, from, to *types.Type) *ir.Value {
	from, to = from.Underlying(), to.Underlying()
	t := valueType(to)
	switch {
	case from.Kind == to.Kind:
		return v
	case from.Kind == types.Half:
		return f.convert(f.Op(ir.OpFromHalf, ir.F32, v), types.Basic(types.Float), to)
	case to.Kind == types.Half && from.IsFloat():
		return f.Op(ir.OpToHalf, ir.I32, v)
	case to.Kind == types.Half:
		return f.Op(ir.OpToHalf, ir.I32, f.convert(v, from, types.Basic(types.Float)))
	case to.Kind == types.Bool:
		return f.FromPredicate(f.NonZero(v))
	case from.IsFloat() && t == v.Type:
		return v
	case from.IsFloat() && to.IsFloat():
		return f.Compute(ir.Operation{Op: ir.OpFloatToFloat, Type: t}, v)
	case from.IsFloat():
		return f.floatToInteger(v, to)
	case to.IsFloat() && (from.IsSigned() || from.Size() < 4):
		return f.Op(ir.OpIntToFloatS, t, v)
	case to.IsFloat():
		return f.Op(ir.OpIntToFloatU, t, v)
	}
	v = f.Resize(v, t, from.IsSigned())
	if fits := from.Size() < to.Size() && (to.IsSigned() || !from.IsSigned()); fits {
		return v
	}
	return f.narrow(v, to)
}

func (f *function) floatToInteger(v *ir.Value, to *types.Type) *ir.Value {
	t := valueType(to)
	switch {
	case !f.m.Host && to.IsSigned():
		v = f.truncate(ir.OpFloatToIntS, t, v)
	case !f.m.Host:
		v = f.truncate(ir.OpFloatToIntU, t, v)
	case to.IsSigned() || to.Size() < 4:
		v = f.truncateAsX86(t, v)
	case t == ir.I32: // x86 converts to a long, so a negative number wraps
		v = f.Resize(f.truncateAsX86(ir.I64, v), t, true)
	default: // and it converts the upper half of an unsigned long's range as the excess over the top bit
		top := f.Float(v.Type, 1<<63)
		upper := f.Op(ir.OpFLe, ir.I1, top, v)
		excess := f.truncateAsX86(t, f.Op(ir.OpSelect, v.Type, upper, f.Op(ir.OpFSub, v.Type, v, top), v))
		v = f.Op(ir.OpXor, t, excess, f.Op(ir.OpSelect, t, upper, f.Const(t, 1<<63), f.Int(t, 0)))
	}
	return f.narrow(v, to)
}

func (f *function) truncate(op ir.Op, t ir.Type, v *ir.Value) *ir.Value {
	return f.Emit(ir.Operation{Op: op, Type: t, Rounding: ir.RoundZero}, v)
}

// truncateAsX86 gives the least integer for a NaN and for all that is out of range, where a GPU saturates.
func (f *function) truncateAsX86(t ir.Type, v *ir.Value) *ir.Value {
	top := uint64(1) << (t.Bits() - 1)
	below := f.Op(ir.OpFLt, ir.I1, v, f.Float(v.Type, float64(top)))
	return f.Op(ir.OpSelect, t, below, f.truncate(ir.OpFloatToIntS, t, v), f.Const(t, top))
}

// narrow extends the low bytes of v that a small integer type has.
func (f *function) narrow(v *ir.Value, t *types.Type) *ir.Value {
	if v.Type != ir.I32 {
		return v
	}
	return f.Extend(v, t.Size(), t.IsSigned())
}
