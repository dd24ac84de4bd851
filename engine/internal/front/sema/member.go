package sema

import (
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file checks this, and the expressions that reach a member: o.x and p->x.

// selfType returns the type of *this, or nil.
func (c *checker) selfType() *types.Type {
	b := c.body
	for b != nil && b.closure != nil {
		b = b.closure.outer
	}
	if b != nil && b.this != nil {
		return b.this.Type.Elem
	}
	return c.self
}

func (c *checker) thisPointer(pos source.Pos) tree.Expr {
	self := c.selfType()
	switch {
	case self == nil:
		panic(c.errorf(pos, "'this' exists only in a member function that is not static"))
	case c.body == nil || c.unevaluated && (c.body.closure != nil || c.body.this == nil):
		return constOf(pos, types.PointerTo(self), 0)
	}
	return c.reachThis(c.body, pos)
}

func (c *checker) thisObject(pos source.Pos) tree.Expr { return deref(pos, c.thisPointer(pos)) }

// implicitObject returns *this, for the use of a member of cl that names no object.
func (c *checker) implicitObject(cl *class, ident string, pos source.Pos) operand {
	if self := c.selfType(); self == nil || !c.classes[self.Class].derivesFrom(cl) {
		panic(c.errorf(pos, "the member '%s' of '%v' needs an object", ident, cl.Name))
	}
	return operandOf(c.thisObject(pos))
}

func (c *checker) fieldOperand(object operand, f *field, pos source.Pos) operand {
	object = c.place(object)
	c.checkAccessThrough(c.classes[object.x.Type().Class], f.membership, f.Name, pos)
	op := operand{x: f.in(c.asBase(object.x, f.class.Class), pos), pos: pos, xvalue: object.xvalue, declared: f.Type}
	if f.Type.IsReference() {
		op.x, op.xvalue = deref(pos, rawLoad(op.x)), false
	}
	return op
}

func (c *checker) memberExpr(e *syntax.Member) operand {
	object := c.typed(c.expr(e.X))
	if e.Arrow {
		object = c.arrow(object, e.Name)
	}
	t, name := object.x.Type(), e.Name
	switch {
	case t.Kind == types.Vector:
		return c.swizzleOf(object, name)
	case t.Kind == types.Pointer && t.Elem.Kind == types.Record:
		panic(c.errorf(e.Pos, "'%v' is a pointer, so it has no member named '%s'", t, name.Ident).Helpf("did you mean '->%s'?", name.Ident))
	case t.Kind == types.Function && len(t.Func.Params) == 0:
		panic(c.errorf(e.Pos, "this is a function, so it has no member named '%s'", name.Ident).
			Helpf("'T name();' declares a function: for an object, leave out the parentheses"))
	case decay(t).Kind == types.Pointer && (name.Ident == "size" || name.Ident == "length"):
		panic(c.errorf(e.Pos, "'%v' does not know its length", t).Helpf("pass the number of elements beside it"))
	case t.Kind != types.Record:
		panic(c.errorf(e.Pos, "'%v' is not a class, so it has no member named '%s'", t, name.Ident))
	}
	in := c.scopeOf(t, e.Pos)
	if name.Qualified() {
		in = c.memberQualifier(in, name)
	}
	found := c.findMember(in.class, &name.Segment)
	switch found := found.(type) {
	case nil:
		panic(c.noMember(e, in))
	case *field:
		return c.fieldOperand(object, found, e.Pos)
	}
	op := c.entityOperand(found, name)
	if op.set != nil {
		op.set.object = &object
	} else if hasEffects(object.x) {
		op.x = sequence(c.discard(object.x), op.x)
	}
	return op
}

// memberQualifier finds the class in object.Class::name, looking first among the object's own members.
func (c *checker) memberQualifier(object *scope, name *syntax.Name) *scope {
	defer c.restore(c.env)
	if first := name.Qualifier[:min(1, len(name.Qualifier))]; len(first) == 1 && !first[0].HasArgs {
		if c.lookupIn(object, first[0].Ident, scopeName) != nil {
			c.scope = object
		}
	}
	in := c.qualifier(name)
	if in.class == nil {
		panic(c.errorf(name.Pos, "'%v' is not a class", in.name))
	}
	return in
}

// findMember also knows the members that have no plain name.
func (c *checker) findMember(cl *class, seg *syntax.Segment) entity {
	if seg.Kind != syntax.ConversionName {
		return c.memberNamed(cl, seg.Ident)
	}
	to := c.typeID(seg.Type)
	var found []*function
	for _, fn := range c.conversionsTo(cl, to, seg.Pos) {
		if types.Identical(fn.Sig.Result, to) {
			found = append(found, fn)
		}
	}
	if found == nil {
		return nil
	}
	return &overloads{found}
}

// arrow applies -> until it reaches a pointer, and returns what that points at.
func (c *checker) arrow(op operand, name *syntax.Name) operand {
	const longestChain = 64
	for range longestChain {
		t := op.x.Type()
		if t.Kind != types.Record {
			break
		}
		list := functionsOf(c.memberNamed(c.scopeOf(t, op.pos).class, "operator->"))
		if list == nil {
			panic(c.errorf(name.Pos, "'%v' is not a pointer", t).Helpf("did you mean '.%s'?", name.Ident))
		}
		op = c.callSet(&overloadSet{ident: "operator->", list: list, object: new(op)}, nil, name.Pos)
	}
	if decay(op.x.Type()).Kind != types.Pointer {
		panic(c.errorf(name.Pos, "'%v' is not a pointer, so '->' cannot follow it", op.x.Type()))
	}
	return operandOf(deref(op.pos, c.value(op)))
}
