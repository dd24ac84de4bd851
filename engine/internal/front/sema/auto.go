package sema

import (
	"cmp"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/types"
)

// This file deduces "auto", as the one parameter of an imaginary template.

// deduceAuto returns the type of a variable whose pattern holds "auto" [dcl.type.auto.deduct].
func (c *checker) deduceAuto(pattern *types.Type, spec *syntax.Specifiers, init initializer) *types.Type {
	if len(init.args) != 1 {
		panic(c.errorf(init.pos, "'auto' needs one initialiser to take its type from"))
	}
	op := init.args[0]
	switch {
	case op.list != nil && init.style == listStyle && len(op.list.elems) == 1:
		op = op.list.elems[0]
	case op.list != nil && len(op.list.elems) > 0 && init.style == copyStyle:
		elem := decay(c.typed(op.list.elems[0]).x.Type())
		for _, other := range op.list.elems {
			if other.x != nil && !types.Identical(decay(other.x.Type()), elem) {
				panic(c.errorf(other.pos, "this list holds both '%v' and '%s', so it has no type", elem, other.describe()))
			}
		}
		op = operandOf(zeroOf(op.pos, c.initializerListOf(elem, op.pos)))
	}
	op = c.typed(op)
	if auto, ok := spec.Type.(*syntax.Auto); ok && auto.Decltype {
		return op.decltype()
	}
	d := c.newDeduction(autoHead)
	if !d.argument(pattern.Unqualified(), op) || d.args[0].Kind == types.NoArg {
		panic(c.errorf(op.pos, "'%v' cannot be deduced from '%s'", pattern, op.describe()))
	}
	if auto, ok := spec.Type.(*syntax.Auto); ok && auto.Concept != nil {
		c.checkAutoConcept(auto.Concept, d.args[0].Type)
	}
	return replaceAuto(pattern, d.args[0].Type)
}

var autoHead = templateHead{params: []*syntax.TemplateParam{{}}}

func replaceAuto(pattern, t *types.Type) *types.Type {
	switch {
	case pattern.Kind == types.Param:
		return t.Qualified(pattern.Quals)
	case pattern.IsReference():
		return types.ReferenceTo(replaceAuto(pattern.Elem, t), pattern.Kind)
	case pattern.Kind == types.Function:
		sig := *pattern.Func
		sig.Result = replaceAuto(sig.Result, t)
		return types.FunctionOf(&sig)
	}
	replaced := *pattern
	replaced.Elem = replaceAuto(pattern.Elem, t)
	return &replaced
}

// checkOneAuto holds the variables of one declaration to one meaning of "auto" [dcl.spec.auto].
func (c *checker) checkOneAuto(list []*syntax.Declarator) {
	var first *types.Type
	for _, d := range list {
		if d.Name == nil {
			continue
		}
		v, ok := c.visible(d.Name.Ident).(*variable)
		if !ok {
			continue
		}
		t := v.declared
		for range d.Derived {
			t = cmp.Or(t.Elem, t)
		}
		if first = cmp.Or(first, t); !types.Similar(first, t) {
			panic(c.errorf(d.Pos, "'auto' is '%v' here, but '%v' earlier in the declaration", t.Unqualified(), first.Unqualified()).Helpf("state the type"))
		}
	}
}
