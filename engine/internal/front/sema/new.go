package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file spells out new and delete [expr.new, expr.delete].

// cookieBytes returns the room in front of an array of elem, whose last word holds the
// count if there are destructors to run (Itanium ABI 2.7).
func (c *checker) cookieBytes(elem *types.Type, pos source.Pos) int64 {
	if c.destructorOf(elem, pos) == nil {
		return 0
	}
	return max(sizeType.Size(), elem.Align())
}

func cookie(first tree.Expr) tree.Expr {
	pos := first.Position()
	return index(pos, convertScalar(first, types.PointerTo(longType)), longConst(pos, -1))
}

// allocationFunctions looks up a form of operator new or operator delete for objects of type t.
func (c *checker) allocationFunctions(ident string, array, global bool, t *types.Type, pos source.Pos) *overloadSet {
	if array {
		ident += "[]"
	}
	set := &overloadSet{ident: ident}
	if elem, _ := t.Innermost(); !global && c.classOf(elem, pos) != nil {
		set.list = functionsOf(c.memberNamed(c.classes[elem.Class], ident))
	}
	if set.list == nil {
		set.list = functionsOf(c.lookupIn(c.global, ident, anyName))
	}
	return set
}

func (c *checker) newExpr(e *syntax.New) operand {
	pos, init := e.Pos, c.initializerOf(e.Init, e.Pos)
	t, count := c.allocatedType(e, init)
	if t.IsReference() || t.Kind == types.Function {
		panic(c.errorf(pos, "'new' cannot make a '%v'", t))
	}
	c.checkObjectType(t, pos)
	placement := c.exprs(e.Placement)
	inPlace := len(placement) == 1 && placement[0].x != nil && decay(placement[0].x.Type()).Kind == types.Pointer

	bytes, front := longConst(pos, t.Size()), int64(0)
	var counted tree.Expr
	if count != nil {
		if counted, count = c.hold(count); !inPlace {
			front = c.cookieBytes(t, pos)
		}
		bytes = binaryOp(pos, tree.Add, binaryOp(pos, tree.Mul, count, bytes), longConst(pos, front))
	}
	set := c.allocationFunctions("operator new", count != nil, e.Global, t, pos)
	args := slices.Insert(placement, 0, operandOf(convertScalar(bytes, sizeType)))
	fn := c.resolve(set, args, pos)
	if fn.Sig.Result.Kind != types.Pointer {
		panic(c.errorf(fn.Pos, "'%s' must return void*", set.ident))
	}
	allocated, block := c.hold(c.invoke(fn, nil, args, false, pos).x)

	result := convertScalar(block, types.PointerTo(t))
	var made tree.Expr
	switch {
	case count == nil:
		made = initAt(deref(pos, result), c.initialize(t, init))
	case front == 0:
		made = c.initElements(result, count, init)
	default:
		result = byteOffset(block, longConst(pos, front), result.Type())
		made = sequence(c.initElements(result, count, init), initAt(cookie(result), count))
	}
	if len(e.Placement) == 0 {
		made = c.guard(made, func() tree.Expr { return c.deallocate(block, bytes, count != nil, e.Global, t) })
	}
	if result = sequence(made, result); !c.mayThrow(fn) && !inPlace {
		result = conditional(pos, isNonNull(block), result, zeroOf(pos, result.Type()))
	}
	return operandOf(sequence(counted, allocated, result))
}

// allocatedType returns the type of the new object or, with their count as a long, of a new array's elements.
func (c *checker) allocatedType(e *syntax.New, init initializer) (t *types.Type, count tree.Expr) {
	if _, isAuto := e.Type.Type.(*syntax.Auto); isAuto {
		t = c.deduceAuto(c.typePattern(e.Type), &e.Type.Specifiers, init)
	} else if c.needsDeduction(e.Type.Type) {
		t = c.deduceClass(e.Type.Type, init)
	} else {
		t = c.typeID(e.Type)
	}
	switch {
	case e.Count != nil:
		n := c.unwrapped(c.typed(c.expr(e.Count)), sizeType)
		if !isIntegral(n.x.Type()) {
			panic(c.errorf(n.pos, "the size of an array must be an integer, not '%v'", n.x.Type()))
		}
		count = convertScalar(c.value(n), longType)
		if known, ok := count.(*tree.Const); ok && int64(known.Bits) < 0 && n.x.Type().IsSigned() && n.declared == nil {
			c.checkArrayLength(types.ArrayOf(t, int64(known.Bits)), n.pos)
		}
		return t, count
	case e.Array && init.style != listStyle:
		panic(c.errorf(e.Pos, "the new array needs a size"))
	case e.Array:
		return t, longConst(e.Pos, c.initialize(types.ArrayOf(t, types.Unbounded), init).Type().Len)
	case t.Kind == types.Array:
		return t.Elem, longConst(e.Pos, c.complete(t, e.Pos).Len)
	}
	return t, nil
}

// initElements initialises count objects from the pointer first on. It evaluates both many times, and is nil if there is nothing to do.
func (c *checker) initElements(first, count tree.Expr, init initializer) tree.Expr {
	pos, elem := init.pos, first.Type().Elem
	initArray := func(value tree.Expr) tree.Expr { return initAt(view(deref(pos, first), value.Type(), 0), value) }
	var listed, rest tree.Expr
	switch known, isKnown := count.(*tree.Const); {
	case init.style == defaultInit:
		rest = c.defaultInit(elem, pos)
	case len(init.args) == 0, init.args[0].list != nil && len(init.args[0].list.elems) == 0:
		rest = c.valueInit(elem, pos)
	case isKnown:
		t := types.ArrayOf(elem, int64(known.Bits))
		c.checkArrayLength(t, pos)
		return initArray(c.initialize(t, init))
	default:
		value := c.initialize(types.ArrayOf(elem, types.Unbounded), init)
		done := longConst(pos, value.Type().Len)
		listed, rest = initArray(value), c.emptyInit(elem, pos)
		first, count = pointerAdd(pos, first, done), binaryOp(pos, tree.Sub, count, done)
	}
	if rest == nil {
		return listed
	}
	return sequence(listed, repeat(pos, count, false, func(i tree.Expr) tree.Expr {
		return c.guard(initAt(index(pos, first, i), rest), func() tree.Expr { return c.destroyElements(first, i) })
	}))
}

// destroyElements is the counterpart of initElements.
func (c *checker) destroyElements(first, count tree.Expr) tree.Expr {
	pos := first.Position()
	if c.destructorOf(first.Type().Elem, pos) == nil {
		return nil
	}
	return repeat(pos, count, true, func(i tree.Expr) tree.Expr { return c.destroy(index(pos, first, i)) })
}

func (c *checker) deleteExpr(e *syntax.Delete) operand {
	pos, x := e.Pos, c.value(c.unwrapped(c.typed(c.expr(e.X)), voidPtr))
	if x.Type().Kind != types.Pointer || x.Type().Elem.Kind == types.Function {
		panic(c.errorf(pos, "'delete' needs a pointer to an object, not '%v'", x.Type()))
	}
	t := x.Type().Elem
	setup, pointer := c.hold(x)
	block, bytes := convertScalar(pointer, voidPtr), longConst(pos, t.Size())
	var located, destruction, deleter tree.Expr
	switch destructor := c.destructorOf(t, pos); {
	case destructor == nil:
	case e.Array:
		front := c.cookieBytes(t, pos)
		var count tree.Expr
		located, count = c.hold(rawLoad(cookie(pointer)))
		destruction, block = c.destroyElements(pointer, count), byteOffset(pointer, longConst(pos, -front), voidPtr)
		bytes = binaryOp(pos, tree.Add, binaryOp(pos, tree.Mul, count, bytes), longConst(pos, front))
	case destructor.virtual && t.Kind == types.Record:
		if located, block = c.hold(wholeObject(pointer)); !e.Global && c.space() == tree.Host {
			var asked tree.Expr
			asked, deleter = c.hold(tableWord(pointer, deleterWord, types.PointerTo(types.FunctionOf(deleterSignature))))
			located = sequence(located, asked)
		}
		destruction = c.invoke(destructor, new(operandOf(deref(pos, pointer))), nil, true, pos).x
	default:
		destruction = c.destroy(deref(pos, pointer))
	}
	freed := c.deallocate(block, bytes, e.Array, e.Global, t)
	if deleter != nil {
		freed = conditional(pos, isNonNull(deleter), c.callPointer(deleter, nil, []operand{operandOf(block)}, pos).x, freed)
	}
	return operandOf(sequence(setup, when(isNonNull(pointer), sequence(located, destruction, freed))))
}

var deleterSignature = &types.Signature{Result: voidType, Params: []*types.Type{voidPtr}, Noexcept: true}

// deleterOf returns what host code calls to free an object through a base, if its class has an operator delete of its own.
func (c *checker) deleterOf(cl *class) *function {
	usable := func(fn *function) bool {
		return fn.Space&tree.Host != 0 && !fn.deleted && len(fn.pattern().Params) <= 2
	}
	if cl.destructor == nil || !cl.destructor.virtual || !slices.ContainsFunc(functionsOf(c.memberNamed(cl, "operator delete")), usable) {
		return nil
	}
	model := &function{Func: &tree.Func{Pos: cl.pos, Sig: deleterSignature, Space: tree.Host}}
	fn := c.forwarder(model, "delete", func(args []tree.Expr) tree.Expr {
		return c.deallocate(args[0], longConst(cl.pos, cl.Size), false, false, cl.Type())
	})
	fn.home = cl.scope // the operator may be private
	return fn
}

// deallocate calls the operator delete for a block that held objects of type t.
func (c *checker) deallocate(block, bytes tree.Expr, array, global bool, t *types.Type) tree.Expr {
	pos := block.Position()
	set, args := c.allocationFunctions("operator delete", array, global, t, pos), []operand{operandOf(block)}
	if !slices.ContainsFunc(set.list, func(fn *function) bool { return fn.template == nil && fn.requiredArgs() == 1 }) {
		args = append(args, operandOf(convertScalar(bytes, sizeType)))
	}
	return c.callSet(set, args, pos).x
}
