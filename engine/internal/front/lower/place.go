package lower

import (
	"fmt"
	"iter"
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/lower/emit"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// place is an object in memory.
type place struct {
	address *ir.Value
	t       *types.Type
	align   int64
	// bits is set for a bit-field, whose address is that of its unit.
	bits *types.Field
	// subscripts are those on the way to it that an access must check.
	subscripts []subscript
}

func pointee(address *ir.Value, t *types.Type) place {
	return place{address: address, t: t, align: max(t.Align(), 1)}
}

// alignedAt returns the alignment of an address that is a multiple of offset past one aligned to align.
func alignedAt(align, offset int64) int64 {
	both := align | offset
	return both & -both
}

// part returns the subobject of p at offset. The field may be nil.
func (f *function) part(p place, offset int64, t *types.Type, field *types.Field) place {
	if field != nil && field.Bits == 0 {
		field = nil
	}
	return place{f.Offset(p.address, offset), t, alignedAt(p.align, offset), field, p.subscripts}
}

func (f *function) placeOf(v *tree.Var) place {
	address := f.addresses[v]
	switch {
	case address != nil:
	case v.Storage == tree.Automatic:
		address = f.Local(f.m.describe(v))
		f.addresses[v] = address
	case f.Dead:
		address = f.Undef(ir.Ptr)
	case !f.m.reaches(v):
		if !f.m.Host && !f.System {
			f.m.diags.Errorf(f.Pos, "a kernel reaches this use of the host variable '%s'", v.Name).Notef(v.Pos, "it is declared here").
				Helpf("pass it as an argument, or mark it __constant__, __device__ or __managed__")
		}
		f.Trap()
		address = f.Undef(ir.Ptr)
	case v.Storage == tree.Special:
		copied := f.temporary(v.Type.Unqualified())
		for offset := int64(0); offset < v.Type.Size(); offset += 4 {
			f.Store(4, f.Offset(copied.address, offset), f.special(v, offset))
		}
		address = copied.address
	default:
		address = f.Addr(f.m.variable(in(f.unit, v), f.Pos))
	}
	return place{address: address, t: v.Type, align: v.Align()}
}

// special reads the word at offset of a variable such as threadIdx.
func (f *function) special(v *tree.Var, offset int64) *ir.Value {
	const warpSize = 32
	if v.Builtin == "warpSize" {
		return f.Int(ir.I32, warpSize)
	}
	op := emit.MustParse(v.Builtin)
	op.Type, op.Imm = ir.I32, offset/4
	return f.Emit(op)
}

func (f *function) place(x tree.Expr) place {
	defer f.back(f.at(x))
	switch x := x.(type) {
	case *tree.VarRef:
		p := f.placeOf(x.Var)
		p.t = x.T
		return p
	case *tree.Temp:
		p := f.placeOf(x.Var)
		if x.Init != nil {
			f.startUnset(p, x.Init)
			f.initialise(p, x.Init)
		}
		if x.Cleanup != nil {
			f.destroyLater(x)
		}
		return p
	case *tree.Deref:
		return pointee(f.value(x.X), x.T)
	case *tree.Member:
		return f.part(f.place(x.X), x.Field.Offset, x.T, x.Field)
	case *tree.View:
		whole := f.place(x.X)
		if x.Offset == 0 && types.Similar(whole.t, x.T) {
			whole.t = x.T
			return whole
		}
		return pointee(f.Offset(whole.address, x.Offset), x.T)
	case *tree.Index:
		return f.element(x)
	case *tree.Assign:
		p, _ := f.assign(x)
		return p
	case *tree.Update:
		p, _ := f.update(x)
		return p
	case *tree.Conditional:
		return pointee(f.choose(x, ir.Ptr, func(arm tree.Expr) *ir.Value { return f.place(arm).address }), x.T)
	case *tree.Comma:
		f.effect(x.X)
		return f.place(x.Y)
	case *tree.StmtExpr:
		var p place
		f.statementExpression(x, func() { p = f.place(x.Result) })
		return p
	}
	panic(fmt.Sprintf("%v: %T is not a place", f.Pos, x))
}

func (f *function) element(x *tree.Index) place {
	var base place
	if x.X.IsPlace() {
		base = f.place(x.X)
	} else {
		base = pointee(f.value(x.X), x.T)
	}
	stride := x.T.Size()
	if c, ok := x.Index.(*tree.Const); ok {
		if f.isInnerArray(x.X) && c.Bits >= uint64(x.X.Type().Len) {
			base.subscripts = append(slices.Clip(base.subscripts), subscript{x.X, f.Const(ir.I64, c.Bits)})
		}
		return f.part(base, int64(c.Bits)*stride, x.T, nil)
	}
	index := f.count(x.Index)
	if f.isInnerArray(x.X) {
		base.subscripts = append(slices.Clip(base.subscripts), subscript{x.X, index.Value})
	}
	return place{address: f.advance(base.address, index, stride), t: x.T, align: alignedAt(base.align, stride), subscripts: base.subscripts}
}

// count is a number of elements, kept 32 bits wide if the source had it so.
type count struct {
	*ir.Value
	flags ir.Flags
}

func (f *function) count(x tree.Expr) count {
	if c, ok := x.(*tree.Convert); ok && c.X.Type().Underlying().IsInteger() && c.X.Type().Size() <= 4 {
		x = c.X
	}
	n := count{Value: f.value(x)}
	if n.Type == ir.I32 && x.Type().Size() == 4 && !x.Type().IsSigned() {
		n.flags = ir.Unsigned
	}
	return n
}

func (f *function) advance(pointer *ir.Value, n count, stride int64) *ir.Value {
	return f.Emit(ir.Operation{Op: ir.OpIndex, Type: ir.Ptr, Flags: n.flags, Imm: stride}, pointer, n.Value)
}

// access describes a load or store of size bytes at p.
func (f *function) access(op ir.Op, result ir.Type, p place, size int64) ir.Operation {
	o := ir.Scalar(op, result, size)
	// On the device a wider alignment lets neighbouring accesses merge.
	if o.Align = uint8(min(p.align, emit.WidestAccess)); f.m.Host {
		o.Align = min(o.Align, o.Size)
	}
	if p.t.Quals.Has(types.Volatile) {
		o.Flags |= ir.Volatile
	}
	return o
}

func (f *function) load(p place) *ir.Value {
	if p.bits != nil {
		return f.extract(p, f.loadUnit(p, 0), p.bits.BitOffset)
	}
	op := f.access(ir.OpLoad, valueType(p.t), p, p.t.ValueSize())
	if op.Size < 4 && p.t.IsSigned() {
		op.Flags |= ir.Signed
	}
	return f.Emit(op, p.address)
}

// store writes v and returns the value that p then has.
func (f *function) store(p place, v *ir.Value) *ir.Value {
	if p.bits == nil {
		f.Emit(f.access(ir.OpStore, ir.Void, p, p.t.ValueSize()), p.address, v)
		return v
	}
	// The unit's other bits may be unset, which is no fault of this store's.
	unit := f.loadUnit(p, ir.Piece)
	t, mask := unit.Type, (uint64(1)<<p.bits.Bits-1)<<p.bits.BitOffset
	v = f.Resize(v, t, false)
	shifted := f.Op(ir.OpAnd, t, f.Op(ir.OpShl, t, v, f.Int(ir.I32, int64(p.bits.BitOffset))), f.Const(t, mask))
	merged := f.Op(ir.OpOr, t, f.Op(ir.OpAnd, t, unit, f.Const(t, ^mask)), shifted)
	for offset, size := range pieces(p.bits.UnitSize) {
		piece, bits := f.part(p, offset, p.t, nil), merged
		if offset > 0 {
			bits = f.Op(ir.OpShrU, t, merged, f.Int(ir.I32, 8*offset))
		}
		f.Emit(f.access(ir.OpStore, ir.Void, piece, size), piece.address, f.Resize(bits, unitType(size), false)).Flags |= ir.Piece
	}
	return f.extract(p, v, 0)
}

// pieces yields the offsets and sizes of the accesses that cover a bit-field's unit.
func pieces(unitSize int64) iter.Seq2[int64, int64] {
	return func(yield func(offset, size int64) bool) {
		for size := int64(8); size > 0; size /= 2 {
			if unitSize&size != 0 && !yield(unitSize&^(2*size-1), size) {
				return
			}
		}
	}
}

func unitType(size int64) ir.Type {
	if size > 4 {
		return ir.I64
	}
	return ir.I32
}

func (f *function) loadUnit(p place, flags ir.Flags) (unit *ir.Value) {
	t := unitType(p.bits.UnitSize)
	for offset, size := range pieces(p.bits.UnitSize) {
		piece := f.part(p, offset, p.t, nil)
		loaded := f.Emit(f.access(ir.OpLoad, unitType(size), piece, size), piece.address)
		if loaded.Flags |= flags; offset == 0 {
			unit = f.Resize(loaded, t, false)
		} else {
			unit = f.Op(ir.OpOr, t, unit, f.Op(ir.OpShl, t, f.Resize(loaded, t, false), f.Int(ir.I32, 8*offset)))
		}
	}
	return unit
}

// extract returns the value of the bit-field p, whose bits start at offset in unit.
func (f *function) extract(p place, unit *ir.Value, offset int) *ir.Value {
	t, right := unit.Type, ir.OpShrU
	if p.t.IsSigned() {
		right = ir.OpShrS
	}
	spare := int64(t.Bits() - p.bits.Bits)
	top := f.Op(ir.OpShl, t, unit, f.Int(ir.I32, spare-int64(offset)))
	return f.Resize(f.Op(right, t, top, f.Int(ir.I32, spare)), valueType(p.t), p.t.IsSigned())
}

func (f *function) copy(to, from place, size int64) {
	if size == 0 || to.t.IsEmpty() {
		return
	}
	op := ir.Operation{Op: ir.OpCopy, Align: uint8(min(to.align, from.align, emit.WidestAccess))}
	if (to.t.Quals | from.t.Quals).Has(types.Volatile) {
		op.Flags = ir.Volatile
	}
	f.Emit(op, to.address, from.address, f.Int(ir.I64, size))
}

func (f *function) clear(p place, size int64) {
	if !p.t.IsEmpty() {
		f.Emit(ir.Operation{Op: ir.OpFill, Align: uint8(min(p.align, emit.WidestAccess))}, p.address, f.Int(ir.I32, 0), f.Int(ir.I64, size))
	}
}

// assign returns the target and, for a scalar, its new value.
func (f *function) assign(x *tree.Assign) (place, *ir.Value) {
	if load, ok := x.Value.(*tree.Load); ok && load.T.IsComposite() {
		from := f.accessed(load.X)
		to := f.accessed(x.Target)
		f.copy(to, from, x.Size)
		return to, nil
	}
	v := f.value(x.Value)
	target := f.accessed(x.Target)
	return target, f.store(target, v)
}

// update returns the target and the expression's value.
func (f *function) update(x *tree.Update) (place, *ir.Value) {
	var operand count
	if x.Via.Kind == types.Pointer {
		operand = f.count(x.Value)
	} else {
		operand.Value = f.value(x.Value)
	}
	target := f.accessed(x.Target)
	old := f.load(target)
	var v *ir.Value
	if x.Via.Kind == types.Pointer {
		v = f.advance(old, operand, x.Via.Elem.Size())
	} else {
		v = f.convert(f.arithmetic(x.Op, x.Via, f.convert(old, target.t, x.Via), operand.Value), x.Via, target.t)
	}
	if v = f.store(target, v); x.Postfix {
		v = old
	}
	return target, v
}
