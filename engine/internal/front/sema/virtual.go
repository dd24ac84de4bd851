package sema

import (
	"cmp"
	"encoding/binary"
	"slices"

	"warpbook/engine/internal/front/constant"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// A virtual table is an array of words. An object points at the distance from the subobject back to the
// whole object; after it come the whole object's type_info, its deleter, and one function for each slot.
//
// A class with virtual bases has more words before those: the distance to each virtual base, and a plan for its
// constructors and destructor, which cannot otherwise know what larger object they work in. So whoever calls one
// first points the object at the right table. A plan says whether the object is a whole one, and then gives
// the tables for its tableHolders, and those to hand to its subobjects.
const (
	firstBaseWord = iota - 2 // and backwards from here
	planWord
	offsetToTopWord
	typeInfoWord
	deleterWord
	firstSlotWord
)

const wordBytes = 8

// virtualTable is the table for the subobject at an offset, which points start bytes into data.
type virtualTable struct {
	offset, start int64
	data          *tree.Var
}

func (t virtualTable) address(pos source.Pos) tree.Expr {
	return addressAs(view(varRef(pos, t.data), t.data.Type, t.start), voidPtr)
}

// tabledBases lists the virtual bases in the order of their words, which extends the primary base's.
func tabledBases(cl *types.Class) (list []*types.Class) {
	if primary := cl.PrimaryBase(); primary != nil {
		list = tabledBases(primary.Class)
	}
	for _, base := range cl.VirtualBases {
		if !slices.Contains(list, base.Class) {
			list = append(list, base.Class)
		}
	}
	return list
}

func (fn *function) overrides(other *function) bool {
	if fn.kind == destructorFunc || other.kind == destructorFunc {
		return fn.kind == other.kind
	}
	return fn.Name.Ident == other.Name.Ident && fn.Sig.SameParams(other.Sig) &&
		(fn.kind != conversionFunc || types.Identical(fn.Sig.Result, other.Sig.Result))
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
func (c *checker) assignSlot(fn *function) {
	cl := fn.class
	if base := cl.overridden(fn); base != nil {
		fn.virtual = true
		c.checkOverrider(fn, base)
	} else if (fn.pure || fn.final) && !fn.virtual && !cl.broken {
		panic(c.errorf(fn.Pos, "only a virtual function can be pure or final").Helpf("mark '%s' virtual", fn.Name.Ident))
	} else if fn.markedOverride && !cl.broken {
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

// node is an object, or one of its bases at any depth.
type node struct {
	class  *class
	offset int64
	// via is the virtual base that the node is or lies in, if any.
	via         *types.Class
	offsetInVia int64
	// sharesTable marks a primary base that is always at its derived class's address.
	sharesTable bool
	bases       []*node
}

// hierarchy lists an object and its bases, each before its own.
type hierarchy []*node

func (cl *class) hierarchy() hierarchy { return cl.hierarchyIn(cl, 0) }

// hierarchyIn describes the object of class cl that lies at an offset in a whole object.
func (cl *class) hierarchyIn(whole *class, offset int64) (all hierarchy) {
	shared := map[*class]*node{}
	var add func(n *node) *node
	add = func(n *node) *node {
		all = append(all, n)
		for i, base := range n.class.Bases {
			class := n.class.bases[i]
			if !base.Virtual {
				n.bases = append(n.bases, add(&node{
					class: class, offset: n.offset + base.Offset, via: n.via, offsetInVia: n.offsetInVia + base.Offset,
					sharesTable: base == n.class.PrimaryBase(),
				}))
				continue
			}
			if shared[class] == nil {
				shared[class] = add(&node{class: class, offset: whole.VirtualBase(base.Class).Offset, via: base.Class})
			}
			n.bases = append(n.bases, shared[class])
		}
		return n
	}
	add(&node{class: cl, offset: offset})
	return all
}

func (n *node) contains(other *node) bool {
	return n == other || slices.ContainsFunc(n.bases, func(base *node) bool { return base.contains(other) })
}

// tableHolders lists the nodes that may have a table pointer of their own.
func (h hierarchy) tableHolders() hierarchy {
	return slices.DeleteFunc(slices.Clone(h), func(n *node) bool { return !n.class.Dynamic() || n.sharesTable })
}

// outermost returns the most derived of the nodes that contain inner and pass a test, or nil.
func (h hierarchy) outermost(inner *node, test func(*node) bool) (found *node) {
	for _, n := range h {
		if test(n) && n.contains(cmp.Or(found, inner)) {
			found = n
		}
	}
	return found
}

// finalOverrider returns the function that a slot of n's table calls, and the node that is its object.
func (h hierarchy) finalOverrider(n *node, fn *function) (*function, *node) {
	declarer := h[slices.IndexFunc(h, func(other *node) bool {
		return other.class == fn.class && n.contains(other) && (other.offset == n.offset || other.via != n.via)
	})]
	owner := h.outermost(declarer, func(other *node) bool { return slices.ContainsFunc(other.class.methods, fn.overrides) })
	return owner.class.methods[slices.IndexFunc(owner.class.methods, fn.overrides)], owner
}

// pureVirtual returns a function that makes the class abstract, or nil.
func (cl *class) pureVirtual() *function {
	if !cl.Polymorphic {
		return nil
	}
	h := cl.hierarchy()
	for _, n := range h.tableHolders() {
		for _, fn := range n.class.virtuals {
			if final, _ := h.finalOverrider(n, fn); final.pure {
				return final
			}
		}
	}
	return nil
}

// tablesOf returns the tables of a whole object, one for each of its tableHolders.
func (c *checker) tablesOf(cl *class, pos source.Pos) []virtualTable {
	if cl.Dynamic() && cl.tables == nil && !c.unevaluated {
		cl.tables = c.buildTables(cl, cl, 0, pos)
	}
	return cl.tables
}

// buildTables makes the tables that hold while the constructor or destructor of cl runs at an offset in a whole object.
func (c *checker) buildTables(cl, whole *class, offset int64, pos source.Pos) (tables []virtualTable) {
	h := cl.hierarchyIn(whole, offset)
	built := map[*node]virtualTable{}
	for _, holder := range h.tableHolders() {
		n := h.outermost(holder, func(n *node) bool { return n.offset == holder.offset })
		if _, ok := built[n]; !ok {
			built[n] = c.buildTable(h, n, whole, pos)
		}
		tables = append(tables, built[n])
	}
	if own := tables[0]; len(cl.VirtualBases) > 0 {
		plan := tree.Reloc{Offset: own.start + wordBytes*planWord, Var: c.buildPlan(h[0], whole, tables, pos)}
		own.data.Data.Relocs = append(own.data.Data.Relocs, plan)
	}
	return tables
}

func (c *checker) buildPlan(n *node, whole *class, tables []virtualTable, pos source.Pos) *tree.Var {
	data := &tree.Data{Bytes: []byte{byte(constant.Bool(n.class == whole))}}
	point := func(word int, table virtualTable) {
		data.Relocs = append(data.Relocs, tree.Reloc{Offset: int64(wordBytes * word), Var: table.data, Addend: table.start})
	}
	for i, table := range tables {
		point(1+i, table)
	}
	subs := n.class.subobjects()
	for i, sub := range subs {
		if sub.field == nil && len(sub.t.Class.VirtualBases) > 0 && (!sub.virtual || n.class == whole) {
			point(1+len(tables)+i, c.buildTables(c.classes[sub.t.Class], whole, n.offset+sub.offset, pos)[0])
		}
	}
	return c.constantObject(pos, types.ArrayOf(voidPtr, int64(1+len(tables)+len(subs))), data)
}

func (c *checker) buildTable(h hierarchy, n *node, whole *class, pos source.Pos) virtualTable {
	data := &tree.Data{}
	add := func(distance int64) { data.Bytes = binary.LittleEndian.AppendUint64(data.Bytes, uint64(distance)) }
	for _, base := range slices.Backward(tabledBases(n.class.Class)) {
		add(whole.VirtualBase(base).Offset - n.offset)
	}
	if len(n.class.VirtualBases) > 0 {
		add(0) // the plan
	}
	start := int64(len(data.Bytes))
	add(h[0].offset - n.offset)
	data.Relocs = []tree.Reloc{{Offset: start + wordBytes*typeInfoWord, Var: c.typeInfo(h[0].class.Type(), pos)}}
	if deleter := c.deleterOf(h[0].class); deleter != nil {
		data.Relocs = append(data.Relocs, tree.Reloc{Offset: start + wordBytes*deleterWord, Func: deleter.Func})
	}
	for slot, fn := range n.class.virtuals {
		target, owner := h.finalOverrider(n, fn)
		if target.pure {
			continue
		}
		if c.use(target, pos); owner.offset != n.offset || !types.Similar(target.Sig.Result, fn.Sig.Result) {
			target = c.adjustingThunk(target, fn, owner.offset-n.offset)
		}
		data.Relocs = append(data.Relocs, tree.Reloc{Offset: start + int64(wordBytes*(firstSlotWord+slot)), Func: target.Func})
	}
	v := c.constantObject(pos, types.ArrayOf(voidPtr, start/wordBytes+int64(firstSlotWord+len(n.class.virtuals))), data)
	v.Display = "vtable for " + h[0].class.Name.String()
	return virtualTable{n.offset, start, v}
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
	c.mayThrow(fn) // the pointer's type must tell
	pointer := tableWord(this, firstSlotWord+fn.slot, types.PointerTo(types.FunctionOf(fn.Sig)))
	return &tree.Call{Typed: valueAt(pos, fn.Sig.Result), Pointer: sequence(setup, pointer), Args: args}
}

// wholeObject returns the address of the most derived object around what a non-null pointer points at.
func wholeObject(pointer tree.Expr) tree.Expr {
	return byteOffset(pointer, tableWord(pointer, offsetToTopWord, longType), voidPtr)
}
