package sema

import (
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file defines checked expressions, and turns them into values and places.

// operand is a checked expression, before its context has converted it.
type operand struct {
	// x is nil for a braced list or a set of functions, which have no type of their own.
	x    tree.Expr
	list *braced
	set  *overloadSet
	pos  source.Pos
	// xvalue marks a place that may be moved from.
	xvalue bool
	// literal marks a string literal, or an integer literal that may serve as a null pointer.
	literal bool
	// declared is the type that decltype gives for a bare name or member.
	declared *types.Type
	// extents is set for an array of variable length. See variable.extents.
	extents []*variable
	swizzle *swizzle
}

// braced is a list in braces.
type braced struct {
	elems []operand
	// designators is nil or parallel to elems.
	designators []designator
}

// designator is .field or [index]. The zero value designates nothing.
type designator struct {
	field    string
	index    int64
	hasIndex bool
}

// overloadSet is the name of some functions, before a call or a target type has chosen one.
type overloadSet struct {
	ident string
	list  []*function
	// hasArgs tells f<> from f.
	hasArgs bool
	args    []types.Arg
	// object is what stood before the dot, if anything did.
	object *operand
	// A qualified name is not called virtually. One that dependsOnArgs is also looked up in their namespaces.
	qualified, dependsOnArgs bool
	// addressed marks &f.
	addressed bool
}

func operandOf(x tree.Expr) operand { return operand{x: x, pos: x.Position()} }

// resultOf follows a value of reference type to the place that it names.
func resultOf(x tree.Expr) operand {
	t := x.Type()
	if !t.IsReference() {
		return operandOf(x)
	}
	var place tree.Expr = &tree.Deref{Typed: placeAt(x.Position(), t.Elem), X: x}
	if address, ok := x.(*tree.Addr); ok && bitField(address.X) == nil {
		place = view(address.X, t.Elem, 0)
	}
	return operand{x: place, pos: x.Position(), xvalue: t.Kind == types.RValueRef && t.Elem.Kind != types.Function}
}

// part returns a subobject, which has the whole's value category.
func (op operand) part(x tree.Expr) operand { return operand{x: x, pos: op.pos, xvalue: op.xvalue} }

func (op operand) isLValue() bool { return op.x.IsPlace() && !op.xvalue }

func (op operand) is(kind types.Kind) bool { return op.x != nil && op.x.Type().Kind == kind }

func (op operand) isNull() bool {
	return op.is(types.Nullptr) || op.literal && op.x.Type().IsInteger()
}

func (op operand) isString() bool { return op.literal && op.is(types.Array) }

func (op operand) decltype() *types.Type {
	switch {
	case op.declared != nil:
		return op.declared
	case op.x.IsPlace():
		return op.referenceType()
	}
	return op.x.Type()
}

// referenceType is the type that "auto&&" would give.
func (op operand) referenceType() *types.Type {
	if op.isLValue() {
		return types.ReferenceTo(op.x.Type(), types.LValueRef)
	}
	return types.ReferenceTo(op.x.Type(), types.RValueRef)
}

// describe spells the operand's type for a message.
func (op operand) describe() string {
	switch {
	case op.list != nil:
		return "{...}"
	case op.set != nil:
		return "function " + op.set.ident
	}
	return op.x.Type().String()
}

// fake returns an operand of the type t that is never evaluated, as std::declval does.
func fake(t *types.Type, pos source.Pos) operand {
	if !t.IsReference() {
		t = types.ReferenceTo(t, types.RValueRef)
	}
	return resultOf(constOf(pos, t, 0))
}

// bitField returns the bit-field that a place is, or nil.
func bitField(x tree.Expr) *types.Field {
	switch x := x.(type) {
	case *tree.Member:
		if x.Field.BitField {
			return x.Field
		}
	case *tree.Assign:
		return bitField(x.Target)
	case *tree.Update:
		if !x.Postfix {
			return bitField(x.Target)
		}
	case *tree.Comma:
		return bitField(x.Y)
	}
	return nil
}

// typed makes sure that an operand has a type: the name of a single function gets that function's.
func (c *checker) typed(op operand) operand {
	switch {
	case op.x != nil:
		return op
	case op.list != nil:
		panic(c.errorf(op.pos, "a list in braces cannot be used here"))
	}
	if len(op.set.list) == 0 {
		panic(c.undeclared(op.set.ident, op.pos, nil))
	}
	fn := c.onlyFunction(op.set, op.pos)
	if fn == nil {
		panic(c.errorf(op.pos, "'%s' is overloaded or a template, and nothing here says which one is meant", op.set.ident))
	}
	return c.functionOperand(fn, op)
}

// value reads an operand, decaying arrays and functions. A class is copied.
func (c *checker) value(op operand) tree.Expr {
	op = c.typed(op)
	switch t := op.x.Type(); {
	case t.Kind == types.Array || t.Kind == types.Function:
		return addressAs(c.place(op).x, decay(t))
	case !op.x.IsPlace():
		return op.x
	case t.Kind == types.Void:
		panic(c.errorf(op.pos, "a pointer to void cannot be dereferenced").Helpf("cast it to the right pointer type first"))
	case t.Kind == types.Record:
		return c.copyInit(op, t)
	}
	return c.load(op.x)
}

// place gives an operand an address, in a temporary if need be.
func (c *checker) place(op operand) operand {
	if op = c.typed(op); op.x.IsPlace() {
		return op
	}
	c.complete(op.x.Type(), op.pos)
	return operand{x: c.materialize(op.x), pos: op.pos, xvalue: true}
}

// condition converts an operand to bool, as if and ! do.
func (c *checker) condition(op operand) tree.Expr {
	if op = c.typed(op); op.is(types.Record) {
		if conv := c.viaConversionFunction(op, boolType, true); conv.viable() {
			return c.applyUser(conv, op, boolType)
		}
		panic(c.cannotConvert(op, boolType))
	}
	if op.is(types.Nullptr) {
		return boolConst(op.pos, false)
	}
	return c.copyInit(op, boolType)
}

// checkAssignable makes sure that an operand can be stored to.
func (c *checker) checkAssignable(op operand) {
	t, root := op.x.Type(), tree.Root(op.x)
	switch {
	case !op.isLValue() || t.Kind == types.Function:
		panic(c.errorf(op.pos, "this is a value, not a variable, so it cannot be changed"))
	case root != nil && root.Storage == tree.Special:
		panic(c.errorf(op.pos, "'%s' is read-only", root.Name))
	case root != nil && root.Storage == tree.Constant && c.space() == tree.Device:
		panic(c.errorf(op.pos, "device code cannot change '%s', which is in constant memory", root.Name).
			Helpf("set it from the host with cudaMemcpyToSymbol, or make it a __device__ variable"))
	case t.Kind == types.Array:
		panic(c.errorf(op.pos, "an array cannot be assigned as a whole").Helpf("copy its elements in a loop, or with memcpy"))
	case t.Quals&(types.Const|types.ConstantSpace) != 0:
		d := c.errorf(op.pos, "%s has the type '%v', so it cannot be changed", describePlace(op.x), t)
		if c.isCopyInLambda(op.x) {
			d.Helpf("the lambda holds a copy: capture it by reference, or mark the lambda 'mutable'")
		} else if member, ok := op.x.(*tree.Member); ok && !member.Field.Type.Quals.Has(types.Const) && c.selfType() != nil && types.Identical(member.X.Type(), c.selfType()) {
			d.Helpf("a member function that is marked 'const' cannot change its object")
		}
		panic(d)
	}
}

func describePlace(x tree.Expr) string {
	switch x := x.(type) {
	case *tree.VarRef:
		return "'" + x.Var.Name + "'"
	case *tree.Member:
		return "'" + x.Field.Name + "'"
	case *tree.Index:
		return "the element"
	}
	return "this"
}
