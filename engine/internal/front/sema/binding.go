package sema

import (
	"warpbook/engine/diag"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file declares the names that stand for parts of a hidden variable.

// bindingDecl declares structured bindings, as references into a hidden variable [dcl.struct.bind].
func (c *checker) bindingDecl(spec *syntax.Specifiers, d *syntax.Declarator, base *types.Type, init initializer) {
	if base == nil || !base.Dependent() || len(init.args) == 0 {
		panic(c.errorf(d.Pos, "structured bindings need 'auto' and an initialiser"))
	}
	var whole *variable
	if from := init.args[0]; len(d.Derived) == 0 && from.is(types.Array) {
		whole = c.unnamedVariable(from.x.Type().WithQuals(base.Quals), spec.Flags, d.Pos)
		c.setValue(whole, c.copyOf(c.place(from)))
	} else {
		whole = c.unnamedVariable(c.deduceAuto(c.derive(base, d.Derived), spec, init), spec.Flags, d.Pos)
		c.initVariable(whole, init)
	}
	object := c.variableOperand(whole, d.Pos)
	object.xvalue = whole.Type.Kind != types.LValueRef
	parts := c.decompose(object, len(d.Bindings))
	for i, name := range d.Bindings {
		c.bindPart(name.Ident, name.Pos, parts[i], whole)
	}
}

func (c *checker) decompose(object operand, names int) []operand {
	t, pos := object.x.Type(), object.pos
	var parts []operand
	count := t.Len
	size, tupleLike := c.tupleSize(t, pos)
	cl := c.classOf(t, pos)
	for cl != nil && len(cl.fields) == 0 && len(cl.bases) == 1 {
		cl = cl.bases[0]
	}
	switch {
	case tupleLike:
		count = size
	case cl != nil:
		count = int64(len(cl.fields))
	case t.Kind != types.Array:
		panic(c.errorf(pos, "'%v' has no parts to bind", t))
	}
	if count != int64(names) {
		panic(c.errorf(pos, "'%v' has %s, not %d", t, diag.Count(int(count), "part"), names))
	}
	for i := range count {
		switch {
		case tupleLike:
			parts = append(parts, c.tupleElement(object, i))
		case cl != nil:
			parts = append(parts, c.fieldOperand(object, cl.fields[i], pos))
		default:
			parts = append(parts, operandOf(index(pos, object.x, longConst(pos, i))))
		}
	}
	return parts
}

func (c *checker) tupleSize(t *types.Type, pos source.Pos) (size int64, ok bool) {
	var failure *problem
	if t.Kind == types.Record {
		failure = c.try(func() {
			trait := c.namedTemplateType(c.library(pos, "std", "tuple_size"), typeArg(t.Unqualified()), pos)
			value := c.entityOperand(c.lookupIn(c.scopeOf(trait, pos), "value", anyName), &syntax.Name{})
			size = int64(c.constantOf(c.value(value), "std::tuple_size").Bits)
		})
	}
	return size, t.Kind == types.Record && failure == nil
}

func (c *checker) tupleElement(object operand, i int64) operand {
	set := &overloadSet{ident: "get", hasArgs: true, args: []types.Arg{{Kind: types.ValueArg, Type: sizeType, Bits: uint64(i)}}}
	if set.list = functionsOf(c.memberNamed(c.classes[object.x.Type().Class], "get")); set.list != nil {
		set.object = &object
		return c.callSet(set, nil, object.pos)
	}
	set.dependsOnArgs = true
	return c.callSet(set, []operand{object}, object.pos)
}

// anonymousUnionVariable declares the fields of an unnamed union that stands outside any class [class.union.anon].
func (c *checker) anonymousUnionVariable(cl *class, spec *syntax.Specifiers) {
	whole := c.unnamedVariable(cl.Type(), spec.Flags, spec.Pos)
	c.initVariable(whole, initializer{pos: spec.Pos})
	for _, ident := range cl.scope.allNames() {
		if f, ok := cl.scope.names[ident].(*field); ok {
			c.bindPart(ident, f.Pos, operandOf(f.in(whole.place(spec.Pos), spec.Pos)), whole)
		}
	}
}

// bindPart declares ident as another name for a part of whole.
func (c *checker) bindPart(ident string, pos source.Pos, part operand, whole *variable) {
	switch {
	case whole.Storage == tree.Automatic && bitField(part.x) == nil:
		c.bindReference(ident, pos, part.x.Type(), part)
		return
	case hasEffects(part.x) || !part.x.IsPlace():
		held := c.unnamedVariable(part.referenceType(), syntax.Static, pos)
		c.initVariable(held, copyFrom(part))
		part.x = held.place(pos)
	}
	alias := &tree.Var{Name: ident, Pos: pos, Type: part.x.Type(), Storage: whole.Storage}
	c.checkFreshValue(c.scope, ident, pos)
	c.scope.bind(ident, &variable{Var: alias, declared: alias.Type, owner: whole.owner, standsFor: part.x})
}

// bindReference declares ident as an automatic reference to a place.
func (c *checker) bindReference(ident string, pos source.Pos, declared *types.Type, place operand) *variable {
	v := c.hiddenVariable(place.referenceType(), copyFrom(place))
	v.Name, v.Pos, v.declared, v.MaybeUnused, v.isAlias = ident, pos, declared, true, true
	c.checkFreshValue(c.scope, ident, pos)
	c.scope.bind(ident, v)
	return v
}
