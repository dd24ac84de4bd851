package sema

import (
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file declares the data members of classes.

type field struct {
	*types.Field
	membership
	mutable bool
	init    *syntax.Init
	// anonymous is the unnamed union or struct through which the field is reached, if any.
	anonymous *field
}

func (c *checker) fieldDecl(spec *syntax.Specifiers, d *syntax.Declarator, base *types.Type, dc declContext) {
	cl := c.scope.class
	if base == nil {
		panic(c.errorf(d.Pos, "the type of a field cannot be deduced"))
	}
	if spec.Flags&(syntax.Shared|syntax.Constant|syntax.Managed) != 0 {
		panic(c.errorf(d.Pos, "a field cannot have a memory space of its own").Helpf("put the qualifier on a variable of this class"))
	}
	t := c.concrete(c.derive(base, d.Derived), d.Pos)
	if t.Kind == types.Array && t.Len == types.Unbounded {
		c.complete(t.Elem, d.Pos)
	} else {
		c.checkObjectType(t, d.Pos)
	}
	f := &field{
		Field: &types.Field{
			Pos: d.Pos, Type: t, MinAlign: c.alignmentOf(spec.Attrs, d.Attrs),
			Packed: d.Attrs.Find("packed") != nil || spec.Attrs.Find("packed") != nil,
		},
		membership: membership{cl, dc.access}, mutable: spec.Flags&syntax.Mutable != 0, init: d.Init,
	}
	if c.checkField(f, spec); d.BitWidth != nil {
		width := c.integerConstant(d.BitWidth, "the width of a bit-field")
		if !t.Underlying().IsInteger() || width < 0 || width > 8*t.Size() || width == 0 && d.Name != nil {
			panic(c.errorf(d.Pos, "a bit-field of type '%v' cannot have the width %d", t, width))
		}
		f.BitField, f.Bits = true, int(width)
	}
	if d.Name == nil {
		cl.Fields = append(cl.Fields, f.Field)
		return
	}
	f.Name = d.Name.Ident
	if f.Name != cl.Name.Ident {
		c.checkFreshValue(cl.scope, f.Name, d.Pos)
	}
	cl.scope.bind(f.Name, f)
	cl.addField(f)
}

func (cl *class) addField(f *field) {
	cl.fields, cl.Fields = append(cl.fields, f), append(cl.Fields, f.Field)
	cl.hidesData = cl.hidesData || f.access != token.Public
}

// anonymousAggregate makes the members of an unnamed union or struct visible around it [class.union.anon].
func (c *checker) anonymousAggregate(t *types.Type, spec *syntax.Specifiers, dc declContext) {
	inner, outer := c.classes[t.Class], c.scope.class
	if outer == nil {
		if t.Class.Union {
			c.anonymousUnionVariable(inner, spec)
		}
		return
	}
	holder := &field{Field: &types.Field{Pos: spec.Pos, Type: t}, membership: membership{outer, dc.access}}
	outer.addField(holder)
	for ident, e := range inner.scope.names {
		if f, ok := e.(*field); ok {
			outer.scope.bind(ident, f.through(holder))
		}
	}
}

func (f *field) through(holder *field) *field {
	reached := *f
	reached.membership, reached.anonymous = holder.membership, holder
	if f.anonymous != nil {
		reached.anonymous = f.anonymous.through(holder)
	}
	return &reached
}

// in returns the place of the field itself, even if it is a reference, in an object of its class.
func (f *field) in(object tree.Expr, pos source.Pos) tree.Expr {
	if f.anonymous != nil {
		object = f.anonymous.in(object, pos)
	}
	quals := object.Type().Quals
	if f.mutable {
		quals &^= types.Const
	}
	return &tree.Member{Typed: placeAt(pos, f.Type.Qualified(quals)), X: object, Field: f.Field}
}
