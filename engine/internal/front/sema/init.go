package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file follows [dcl.init]. Each function returns the value that an object starts with.

type initStyle uint8

const (
	defaultInit initStyle = iota
	copyStyle             // = x, and = {x}
	directStyle           // (x, y)
	listStyle             // {x, y}, whose one argument is the list
)

// initializer is an initialiser whose expressions have been checked.
type initializer struct {
	style initStyle
	args  []operand
	pos   source.Pos
}

func copyFrom(op operand) initializer { return initializer{copyStyle, []operand{op}, op.pos} }

// initializerOf checks an initialiser, which may be absent.
func (c *checker) initializerOf(init *syntax.Init, pos source.Pos) initializer {
	if init == nil {
		return initializer{pos: pos}
	}
	styles := [...]initStyle{syntax.Equals: copyStyle, syntax.Parens: directStyle, syntax.Braces: listStyle}
	return initializer{styles[init.Style], c.exprs(init.Args), pos}
}

// initialize returns nil if the object is to be left as it is.
func (c *checker) initialize(t *types.Type, init initializer) tree.Expr {
	switch init.style {
	case defaultInit:
		return c.defaultInit(t, init.pos)
	case copyStyle:
		return c.copyInit(init.args[0], t)
	case listStyle:
		return c.listInit(init.args[0], t, true)
	}
	return c.directInit(init.args, t, init.pos)
}

func (c *checker) defaultInit(t *types.Type, pos source.Pos) tree.Expr {
	elem, count := t.Innermost()
	cl := c.classOf(elem, pos)
	if cl == nil || cl.plain || count == 0 {
		return nil
	}
	return c.repeated(c.construct(c.chooseConstructor(cl, nil, true, pos), elem, nil, pos), t, count)
}

// staysUnset reports whether a complete object of type t without an initialiser could never get a value, being const [dcl.init].
func (c *checker) staysUnset(t *types.Type) bool {
	return t.Quals.Has(types.Const) && c.classOrScalar(t).leavesUnset
}

// repeated initialises each of the count innermost elements of t, which need not be an array, with one value.
func (c *checker) repeated(value tree.Expr, t *types.Type, count int64) tree.Expr {
	if t.Kind != types.Array || value == nil {
		return value
	}
	if tree.IsZero(value) {
		return zeroOf(value.Position(), t)
	}
	return c.guardParts(&tree.Aggregate{Typed: valueAt(value.Position(), t), Parts: []tree.Part{{Count: count, Value: value}}})
}

// valueInit is the meaning of T().
func (c *checker) valueInit(t *types.Type, pos source.Pos) tree.Expr {
	elem, count := t.Innermost()
	if elem.IsReference() {
		panic(c.errorf(pos, "a reference must be bound to something"))
	}
	cl := c.classOf(c.complete(elem, pos), pos)
	if cl == nil || cl.plain {
		return zeroOf(pos, t)
	}
	fn := c.chooseConstructor(cl, nil, true, pos)
	value := c.construct(fn, elem, nil, pos)
	if value == nil {
		return zeroOf(pos, t)
	}
	if construct, ok := value.(*tree.Construct); ok {
		construct.ZeroFirst = fn.defaulted
	}
	return c.repeated(value, t, count)
}

// copyInit converts implicitly. For a reference, the result is the address that it holds.
func (c *checker) copyInit(op operand, t *types.Type) tree.Expr {
	if op.list != nil {
		return c.listInit(op, t, false)
	}
	if op.set != nil {
		if fn := c.functionOfType(op.set, t.NonReference(), op.pos); fn != nil {
			op = c.functionOperand(fn, op)
		}
		op = c.typed(op)
	}
	switch {
	case t.IsReference():
		return c.bind(op, t)
	case t.Kind == types.Array:
		return c.stringInit(op, t)
	case t.Kind == types.Record && c.isRelated(op.x.Type(), t, op.pos):
		return c.copyClass(op, t, false)
	}
	conv := c.implicit(op, t)
	switch {
	case !conv.viable():
		if t.Kind == types.Record {
			c.complete(t, op.pos)
		}
		panic(c.cannotConvert(op, t))
	case conv.rank == userDefined:
		return c.applyUser(conv, op, t)
	case t.Kind == types.Vector && !op.is(types.Vector):
		return c.splat(op, t)
	case t.Kind == types.Pointer && (op.is(types.Pointer) || op.is(types.Array)):
		c.checkBaseAccess(op.x.Type().Elem, t.Elem, op.pos)
		c.checkAddressSpace(op, t)
	}
	return c.convertPointer(c.value(op), t)
}

func isCharacterArray(t *types.Type) bool {
	return t.Kind == types.Array && t.Elem.IsInteger() && t.Elem.Kind <= types.Char32 && t.Elem.Kind != types.Bool
}

func (c *checker) stringInit(op operand, t *types.Type) tree.Expr {
	text := op.x.Type()
	if !op.isString() || !isCharacterArray(t) || text.Elem.Size() != t.Elem.Size() {
		panic(c.errorf(op.pos, "an array must be initialised with a list in braces"))
	}
	if t.Len == types.Unbounded {
		t = types.ArrayOf(t.Elem, text.Len)
	}
	if t.Len < text.Len {
		panic(c.errorf(op.pos, "the string needs %d characters with its final zero, but the array has %d", text.Len, t.Len))
	}
	return &tree.Aggregate{Typed: valueAt(op.pos, t), ZeroFirst: t.Len > text.Len, Parts: []tree.Part{{Value: rawLoad(op.x)}}}
}

// bind follows [dcl.init.ref].
func (c *checker) bind(op operand, t *types.Type) tree.Expr {
	conv := c.implicit(op, t)
	switch {
	case !conv.viable():
		panic(c.cannotConvert(op, t))
	case c.isRelated(op.x.Type(), t.Elem, op.pos) && bitField(op.x) == nil:
		c.checkBaseAccess(op.x.Type(), t.Elem, op.pos)
		return addressAs(c.viewAs(c.place(op).x, t.Elem), t)
	case conv.fn != nil && conv.fn.kind == conversionFunc:
		return c.applyUser(conv, op, t)
	case !takesTemporaries(t):
		panic(c.errorf(op.pos, "a reference that is not const cannot be bound to a bit-field"))
	}
	return c.bindTemporary(c.copyInit(op, t.Elem), t)
}

func (c *checker) bindTemporary(value tree.Expr, t *types.Type) tree.Expr {
	return addressAs(c.materialize(value), t)
}

// copyClass initialises a class from an object of that class or of one derived from it.
func (c *checker) copyClass(op operand, t *types.Type, explicit bool) tree.Expr {
	if !op.x.IsPlace() && types.Similar(op.x.Type(), t) {
		return op.x
	}
	cl := c.classes[c.complete(t, op.pos).Class]
	if cl.plain {
		return rawLoad(c.asBase(c.place(op).x, t.Class))
	}
	args := []operand{op}
	return c.construct(c.chooseConstructor(cl, args, explicit, op.pos), t, args, op.pos)
}

func (c *checker) directInit(args []operand, t *types.Type, pos source.Pos) tree.Expr {
	switch {
	case len(args) == 0:
		return c.valueInit(t, pos)
	case t.Kind == types.Record:
		return c.directClassInit(args, t, pos)
	case len(args) > 1:
		panic(c.errorf(args[1].pos, "'%v' is initialised with one value, not %d", t, len(args)))
	}
	op := args[0]
	switch {
	case op.is(types.Nullptr) && t.Kind == types.Bool:
		return boolConst(pos, false)
	case op.is(types.Record) && !c.isRelated(op.x.Type(), t.NonReference(), pos):
		if conv := c.viaConversionFunction(op, t, true); conv.viable() {
			return c.applyUser(conv, op, t)
		}
	}
	return c.copyInit(op, t)
}

func (c *checker) directClassInit(args []operand, t *types.Type, pos source.Pos) tree.Expr {
	cl := c.classes[c.complete(t, pos).Class]
	if op := args[0]; len(args) == 1 && op.is(types.Record) {
		if c.isRelated(op.x.Type(), t, pos) {
			return c.copyClass(op, t, true)
		}
		// The conversion function's result is the object itself, unless a constructor fits better.
		if conv := c.viaConversionFunction(op, t, true); conv.viable() && !c.constructorTakes(cl, op) {
			return c.applyUser(conv, op, t)
		}
	}
	if c.opts.CXX20 && cl.isAggregate() && !c.implicit(args[0], t).viable() {
		return c.aggregateInit(operand{list: &braced{elems: args}, pos: pos}, t)
	}
	return c.construct(c.chooseConstructor(cl, args, true, pos), t, args, pos)
}

func (c *checker) constructorTakes(cl *class, op operand) bool {
	r := c.newResolution(op.pos)
	return slices.ContainsFunc(c.constructorsOf(cl), func(fn *function) bool {
		return r.consider(fn, callSite{args: []operand{op}, standardOnly: true})
	})
}

func (c *checker) chooseConstructor(cl *class, args []operand, explicit bool, pos source.Pos) *function {
	r := c.newResolution(pos)
	for _, fn := range c.constructorsOf(cl) {
		if explicit || !fn.explicit {
			r.consider(fn, callSite{args: args})
		}
	}
	if len(r.candidates) == 0 && cl.broken {
		panic(errReported)
	}
	if len(r.candidates) == 0 && cl.plain && len(args) > 1 {
		d := c.errorf(pos, "'%v' has no constructor, so its values go in braces", cl.Name)
		if hasCoordinates(cl.Class) {
			d.Helpf("or call 'make_%v'", cl.Name)
		}
		panic(d)
	}
	return r.choose(cl.Name.Ident, cl.constructors, callSite{args: args})
}

// construct calls a constructor that has been chosen. The result is nil if it would do nothing.
func (c *checker) construct(fn *function, t *types.Type, args []operand, pos source.Pos) tree.Expr {
	if fn.class.Class != t.Class {
		fn = c.inheritedConstructor(c.classes[t.Class], fn)
	}
	if c.checkUsable(fn, pos); fn.trivial {
		if len(args) == 0 {
			return nil
		}
		return rawLoad(resultOf(c.copyInit(args[0], fn.Sig.Params[0])).x)
	}
	c.useCalled(fn, pos)
	defer c.restore(c.env)
	if c.constructing++; c.constructing > maxConstructing {
		panic(stop{c.errorf(pos, "passing an argument to '%s' needs the same constructor again, without end", fn.describe()).
			Helpf("take the argument by reference, as in 'const %s&'", fn.Name.Ident)})
	}
	value := &tree.Construct{Typed: valueAt(pos, fn.class.Type()), Ctor: fn.Func, Args: c.arguments(fn.Sig, fn, args, pos)}
	if len(t.Class.VirtualBases) > 0 && !c.unevaluated {
		value.Table = c.tablesOf(fn.class, pos)[0].address(pos)
	}
	return value
}
