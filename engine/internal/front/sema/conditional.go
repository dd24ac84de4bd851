package sema

import (
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/types"
)

// This file checks ?: [expr.cond].

func (c *checker) conditionalExpr(e *syntax.Conditional) operand {
	test := c.expr(e.Cond)
	if e.Then != nil {
		return c.alternatives(e, test, c.typed(c.expr(e.Then)))
	}
	x := c.value(test)
	if !x.Type().IsScalar() {
		panic(c.errorf(e.Pos, "'?:' without a middle operand needs a number or a pointer, not '%v'", x.Type()))
	}
	setup, held := c.hold(x)
	result := c.alternatives(e, operandOf(held), operandOf(held))
	return result.part(sequence(setup, result.x))
}

// alternatives checks the rest of e, given its first two operands.
func (c *checker) alternatives(e *syntax.Conditional, test, then operand) operand {
	otherwise := c.typed(c.expr(e.Else))
	if test.is(types.Vector) {
		return c.vectorSelect(test, then, otherwise, e.Pos)
	}
	cond := c.condition(test)
	switch a, b := then.x.Type(), otherwise.x.Type(); {
	case a.Kind == types.Void && b.Kind == types.Void:
		return operandOf(conditional(e.Pos, cond, then.x, otherwise.x))
	case isThrow(e.Then):
		return otherwise.part(conditional(e.Pos, cond, then.x, otherwise.x))
	case isThrow(e.Else):
		return then.part(conditional(e.Pos, cond, then.x, otherwise.x))
	}
	if t := c.commonPlace(then, otherwise); t != nil {
		return then.part(conditional(e.Pos, cond, c.viewAs(then.x, t), c.viewAs(otherwise.x, t)))
	}
	t := c.commonValue(then, otherwise)
	if t == nil {
		panic(c.errorf(e.Pos, "the two sides of '?:' have the unrelated types '%s' and '%s'", then.describe(), otherwise.describe()))
	}
	return operandOf(conditional(e.Pos, cond, c.copyInit(then, t), c.copyInit(otherwise, t)))
}

func isThrow(e syntax.Expr) bool {
	_, ok := syntax.Unparen(e).(*syntax.Throw)
	return ok
}

// commonPlace returns the type under which both sides of ?: stay places, or nil [expr.cond].
func (c *checker) commonPlace(x, y operand) *types.Type {
	if !x.x.IsPlace() || !y.x.IsPlace() || x.xvalue != y.xvalue || bitField(x.x) != nil || bitField(y.x) != nil {
		return nil
	}
	a, b := x.x.Type(), y.x.Type()
	switch {
	case c.isRelated(a, b, x.pos) && b.Quals.Has(a.Quals&types.CV):
		return b
	case c.isRelated(b, a, x.pos) && a.Quals.Has(b.Quals&types.CV):
		return a
	}
	return nil
}

func (c *checker) commonValue(x, y operand) *types.Type {
	a, b := decay(x.x.Type()), decay(y.x.Type())
	switch {
	case types.Identical(a, b):
		return a
	case a.IsComposite() || b.IsComposite():
		toB, toA := c.implicit(x, b), c.implicit(y, a)
		switch {
		case toB.viable() && (!toA.viable() || toB.rank < toA.rank):
			return b
		case toA.viable() && (!toB.viable() || toA.rank < toB.rank):
			return a
		case toA.viable():
			panic(c.errorf(y.pos, "'?:' is ambiguous, since '%v' and '%v' each convert to the other", a, b).Helpf("cast one side"))
		}
		if x, y = c.unwrapped(x, nil), c.unwrapped(y, nil); x.x.Type().IsScalar() && y.x.Type().IsScalar() {
			return c.commonValue(x, y)
		}
		return nil
	case isNumber(a) && isNumber(b):
		return commonArithmetic(a, b)
	}
	return c.compositePointer(x, y)
}
