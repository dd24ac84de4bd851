package sema

import (
	"warpbook/engine/diag"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// bindingDecl declares structured bindings, as references into a hidden variable [dcl.struct.bind].
func (c *checker) bindingDecl(spec *syntax.Specifiers, d *syntax.Declarator, base *types.Type, init initializer) {
	if c.scope.kind != blockScope {
		panic(c.unsupported(d.Pos, "structured bindings outside functions"))
	}
	if base == nil || !base.Dependent() || len(init.args) == 0 {
		panic(c.errorf(d.Pos, "structured bindings need 'auto' and an initialiser"))
	}
	var whole *variable
	if from := init.args[0]; len(d.Derived) == 0 && from.x != nil && from.x.Type().Kind == types.Array {
		t := from.x.Type().WithQuals(base.Quals)
		whole = &variable{Var: &tree.Var{Pos: d.Pos, Type: t}, declared: t, owner: c.body}
		c.initAutomatic(whole, c.copyOf(c.place(from)))
	} else {
		whole = c.hiddenVariable(c.deduceAuto(c.derive(base, d.Derived), spec, init), init)
	}
	object := c.variableOperand(whole, d.Pos)
	object.xvalue = whole.Type.Kind != types.LValueRef
	parts := c.decompose(object, len(d.Bindings))
	for i, name := range d.Bindings {
		part := parts[i]
		if bitField(part.x) != nil {
			part = operandOf(c.value(part))
		}
		c.bindReference(name.Ident, name.Pos, part.x.Type(), part)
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
		panic(c.errorf(pos, "'%v' has %s, not %d", t, plural(int(count), "part"), names))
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
	var failure *diag.Diagnostic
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
