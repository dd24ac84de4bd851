package sema

import (
	"encoding/binary"
	"fmt"
	"slices"

	"warpbook/engine/internal/front/mangle"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// A virtual table is an array of words: the distance from the subobject back to the
// whole object, the whole object's type_info, and then one function for each slot.
const (
	offsetToTopWord = iota
	typeInfoWord
	firstSlotWord
)

// virtualTable is the table for the subobject at an offset.
type virtualTable struct {
	offset int64
	data   *tree.Var
}

func (fn *function) overrides(other *function) bool {
	if fn.kind == destructorFunc || other.kind == destructorFunc {
		return fn.kind == other.kind
	}
	return fn.Name.Ident == other.Name.Ident && fn.Sig.SameParams(other.Sig)
}

// overridden returns a virtual function of a base that fn overrides, or nil.
func (cl *class) overridden(fn *function) *function {
	for _, base := range cl.bases {
		if i := slices.IndexFunc(base.methods, fn.overrides); i >= 0 {
			return base.methods[i]
		}
		if found := base.overridden(fn); found != nil {
			return found
		}
	}
	return nil
}

// assignSlot makes a member function virtual if it overrides, and gives a virtual one its slot.
func (c *checker) assignSlot(fn *function, markedOverride bool) {
	cl := fn.class
	if base := cl.overridden(fn); base != nil {
		fn.virtual = true
		if a, b := fn.Sig.Result, base.Sig.Result; !types.Similar(a, b) && (!a.IsAddress() || a.Kind != b.Kind || !c.isRelated(a.Elem, b.Elem, fn.Pos)) {
			panic(c.errorf(fn.Pos, "'%s' returns '%v', but the function that it overrides returns '%v'", fn.Name.Ident, a, b).Notef(base.Pos, "that is here"))
		}
	} else if markedOverride && !cl.broken {
		panic(c.errorf(fn.Pos, "'%s' is marked override, but no base has a virtual function like it", fn.Name.Ident))
	}
	if !fn.virtual {
		return
	}
	cl.methods = append(cl.methods, fn)
	// A covariant result may need adjusting for the base's callers, so it gets a slot of its own.
	sameSlot := func(other *function) bool {
		return fn.overrides(other) && types.Similar(fn.Sig.Result, other.Sig.Result)
	}
	if fn.slot = slices.IndexFunc(cl.virtuals, sameSlot); fn.slot < 0 {
		fn.slot = len(cl.virtuals)
		cl.virtuals = append(cl.virtuals, nil)
	}
	cl.virtuals[fn.slot] = fn
}

// level is one class on the way from a whole object down to a base.
type level struct {
	class  *class
	offset int64
}

// eachTable visits the subobjects that have a table pointer of their own, with the path to each.
func eachTable(path []level, own bool, visit func(path []level)) {
	if own {
		visit(path)
	}
	last := path[len(path)-1]
	for i, base := range last.class.Bases {
		if base.Class.Polymorphic {
			next := level{last.class.bases[i], last.offset + base.Offset}
			eachTable(append(slices.Clip(path), next), base != last.class.PrimaryBase(), visit)
		}
	}
}

// finalOverrider returns the function for a slot of the last class of path, and the offset of its object.
func finalOverrider(path []level, fn *function) (*function, int64) {
	for _, l := range path {
		if i := slices.IndexFunc(l.class.methods, fn.overrides); i >= 0 {
			return l.class.methods[i], l.offset
		}
	}
	return fn, path[len(path)-1].offset
}

func (c *checker) pureVirtual(cl *class) (pure *function) {
	eachTable([]level{{class: cl}}, true, func(path []level) {
		for _, fn := range path[len(path)-1].class.virtuals {
			if final, _ := finalOverrider(path, fn); final.pure {
				pure = final
			}
		}
	})
	return pure
}

func (c *checker) tablesOf(cl *class, pos source.Pos) []virtualTable {
	if cl.Polymorphic && cl.tables == nil && !c.unevaluated {
		eachTable([]level{{class: cl}}, true, func(path []level) { cl.tables = append(cl.tables, c.buildTable(path, pos)) })
	}
	return cl.tables
}

func (c *checker) installTables(cl *class, object tree.Expr) {
	pos := object.Position()
	for _, table := range c.tablesOf(cl, pos) {
		c.emitExpr(assign(pos, view(object, voidPtr, table.offset), addressAs(varRef(pos, table.data), voidPtr)))
	}
}

func (c *checker) buildTable(path []level, pos source.Pos) virtualTable {
	whole, sub := path[0].class, path[len(path)-1]
	data := &tree.Data{
		Bytes:  binary.LittleEndian.AppendUint64(nil, uint64(-sub.offset)),
		Relocs: []tree.Reloc{{Offset: 8 * typeInfoWord, Var: c.typeInfo(whole.Type(), pos)}},
	}
	for slot, fn := range sub.class.virtuals {
		target, offset := finalOverrider(path, fn)
		if target.pure {
			continue
		}
		if c.use(target, pos); offset != sub.offset || !types.Similar(target.Sig.Result, fn.Sig.Result) {
			target = c.adjustingThunk(target, fn, offset-sub.offset)
		}
		data.Relocs = append(data.Relocs, tree.Reloc{Offset: int64(8 * (firstSlotWord + slot)), Func: target.Func})
	}
	v := c.constantObject(pos, types.ArrayOf(voidPtr, int64(firstSlotWord+len(sub.class.virtuals))), data)
	v.Display = "vtable for " + whole.Name.String()
	return virtualTable{sub.offset, v}
}

// forwarder makes a function like model that passes its arguments on to the call that forward builds.
func (c *checker) forwarder(model *function, purpose string, forward func(args []tree.Expr) tree.Expr) *function {
	fn := c.helperFunction(purpose, model.Pos, model.Sig, model.Space)
	fn.membership, fn.static = model.membership, model.static
	fn.synthesize = func() {
		args := make([]tree.Expr, len(fn.Params))
		for i, p := range fn.Params {
			args[i] = read(fn.Pos, p)
		}
		c.emit(&tree.Return{At: tree.At{Pos: fn.Pos}, X: forward(args)})
	}
	c.use(fn, model.Pos)
	return fn
}

// adjustingThunk fills the slot of overridden with target, whose object lies delta bytes away.
func (c *checker) adjustingThunk(target, overridden *function, delta int64) *function {
	return c.forwarder(overridden, "thunk", func(args []tree.Expr) tree.Expr {
		args[0] = byteOffset(args[0], longConst(target.Pos, delta), target.thisType())
		call := &tree.Call{Typed: valueAt(target.Pos, target.Sig.Result), Func: target.Func, Args: args}
		switch result := overridden.Sig.Result; {
		case result.Kind == types.Pointer:
			return c.convertPointer(call, result)
		case result.IsReference():
			return addressAs(c.viewAs(deref(call.Pos, call), result.Elem), result)
		}
		return call
	})
}

// tableWord reads a word of the virtual table of the object that this points at.
func tableWord(this tree.Expr, word int, t *types.Type) tree.Expr {
	pos := this.Position()
	table := rawLoad(deref(pos, convertScalar(this, types.PointerTo(types.PointerTo(t.Qualified(types.Const))))))
	return rawLoad(index(pos, table, longConst(pos, int64(word))))
}

// virtualCall calls fn through the table of the object, whose address is the first argument.
func (c *checker) virtualCall(fn *function, args []tree.Expr, pos source.Pos) tree.Expr {
	setup, this := c.hold(args[0])
	args[0] = this
	pointer := tableWord(this, firstSlotWord+fn.slot, types.PointerTo(types.FunctionOf(fn.Sig)))
	return &tree.Call{Typed: valueAt(pos, fn.Sig.Result), Pointer: sequence(setup, pointer), Args: args}
}

// wholeObject returns the address of the most derived object around what a non-null pointer points at.
func wholeObject(pointer tree.Expr) tree.Expr {
	return byteOffset(pointer, tableWord(pointer, offsetToTopWord, longType), voidPtr)
}

func (c *checker) typeInfoType(pos source.Pos) *types.Type {
	t := c.namedType(c.library(pos, "std", "type_info"), &syntax.Segment{})
	return c.complete(t, pos).Qualified(types.Const)
}

// typeInfo returns the std::type_info of t, laid out as in bits/language.h.
func (c *checker) typeInfo(t *types.Type, pos source.Pos) *tree.Var {
	t = t.Unqualified()
	name := mangle.Type(t)
	if v := c.typeInfos[name]; v != nil {
		return v
	}
	const nameOffset, pointeeOffset, basesOffset = 0, 8, 16
	data := &tree.Data{Relocs: []tree.Reloc{{Offset: nameOffset, Var: c.stringObject(pos, name, charType)}}}
	v := c.constantObject(pos, c.typeInfoType(pos), data)
	v.Symbol, v.Internal, v.Inline = "_ZTI"+name, false, true
	c.typeInfos[name] = v
	if t.Kind == types.Pointer {
		data.Relocs = append(data.Relocs, tree.Reloc{Offset: pointeeOffset, Var: c.typeInfo(t.Elem, pos)})
	}
	if cl := c.classOf(t, pos); cl != nil && len(cl.Bases) > 0 {
		bases := &tree.Data{}
		for i, base := range cl.Bases {
			bases.Bytes = binary.LittleEndian.AppendUint64(append(bases.Bytes, make([]byte, 8)...), uint64(base.Offset))
			bases.Relocs = append(bases.Relocs, tree.Reloc{Offset: int64(16 * i), Var: c.typeInfo(base.Class.Type(), pos)})
		}
		list := c.constantObject(pos, types.ArrayOf(voidPtr, int64(2*len(cl.Bases)+1)), bases)
		data.Relocs = append(data.Relocs, tree.Reloc{Offset: basesOffset, Var: list})
	}
	return v
}

func (c *checker) typeInfoAddress(t *types.Type, pos source.Pos) tree.Expr {
	return addressOf(varRef(pos, c.typeInfo(t, pos)))
}

func (c *checker) dynamicTypeInfo(pointer tree.Expr) tree.Expr {
	return tableWord(pointer, typeInfoWord, types.PointerTo(c.typeInfoType(pointer.Position())))
}

func (c *checker) typeid(e *syntax.Typeid) operand {
	c.requireHost(e.Pos, "typeid")
	t := c.unevaluatedOperand(e.Type, e.X).x.Type()
	if cl := c.classOf(t, e.Pos); cl != nil && cl.Polymorphic && e.X != nil && !c.isTypeName(e.X) {
		return operandOf(deref(e.Pos, c.dynamicTypeInfo(addressOf(c.place(c.expr(e.X)).x))))
	}
	return operandOf(varRef(e.Pos, c.typeInfo(t, e.Pos)))
}

func (c *checker) dynamicCast(op operand, to *types.Type, pos source.Pos) operand {
	op = c.typed(op)
	var pointer tree.Expr
	if to.IsReference() {
		pointer = addressOf(c.place(op).x)
	} else {
		pointer = c.value(op)
	}
	from := pointer.Type()
	if !to.IsAddress() || from.Kind != types.Pointer || c.classOf(from.Elem, pos) == nil {
		panic(c.errorf(pos, "dynamic_cast cannot convert '%v' to '%v'", op.x.Type(), to))
	}
	if c.basePath(from.Elem, to.Elem, pos).count > 0 {
		return resultOf(c.copyInit(op, to))
	}
	if !from.Elem.Class.Polymorphic {
		panic(c.errorf(pos, "dynamic_cast needs a class with virtual functions, and '%v' has none", from.Elem))
	}
	c.requireHost(pos, "dynamic_cast")
	setup, held := c.hold(pointer)
	found := wholeObject(held)
	if to.Elem.Kind != types.Void {
		found = c.callRuntime(pos, "find_base", found, c.dynamicTypeInfo(held), c.typeInfoAddress(to.Elem, pos))
	}
	if to.IsReference() {
		c.throws = true
		return resultOf(sequence(setup, convertScalar(c.callRuntime(pos, "cast_or_throw", found), to)))
	}
	return operandOf(sequence(setup, conditional(pos, isNonNull(held), convertScalar(found, to), zeroOf(pos, to))))
}

// helperFunction makes a function that the checker will write, private to this unit.
func (c *checker) helperFunction(purpose string, pos source.Pos, sig *types.Signature, space tree.Space) *function {
	c.unnamedObjects++
	fn := c.newFunction(nil, fmt.Sprintf("__%s_%d", purpose, c.unnamedObjects), pos)
	fn.setSignature(sig)
	fn.Name.CLinkage, fn.Internal, fn.Synthetic, fn.constexpr = true, true, true, true
	fn.home, fn.Space = c.global, space
	return fn
}
