package sema

import (
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file checks casts [expr.cast].

func (c *checker) castExpr(e *syntax.Cast) operand {
	if len(e.Type.Derived) > 1 && !e.Type.DefinesType() {
		if t, extents := c.rowPointer(c.specifierType(&e.Type.Specifiers, nil), e.Type.Derived, e.Pos); t != nil {
			return operand{x: c.cStyleCast(c.expr(e.X), t, e.Pos).x, extents: extents}
		}
	}
	t, op := c.typeID(e.Type), c.expr(e.X)
	var x tree.Expr
	switch {
	case op.list != nil: // C's compound literal, which is a place
		temp := c.materialize(c.listInit(op, t, true))
		temp.Extended = c.body != nil
		return operandOf(temp)
	case e.Kind == token.LParen:
		if t.Kind == types.Pointer && op.x != nil {
			c.checkAddressSpace(op, t)
		}
		return c.cStyleCast(op, t, e.Pos)
	case e.Kind == token.DynamicCast:
		return c.dynamicCast(op, t, e.Pos)
	case e.Kind == token.StaticCast:
		x = c.staticCast(op, t, e.Pos)
	case e.Kind == token.ReinterpretCast:
		x = c.reinterpretCast(c.typed(op), t)
	default:
		x = c.constCast(c.typed(op), t)
	}
	if x == nil {
		d := c.errorf(e.Pos, "%v cannot convert '%s' to '%v'", e.Kind, op.describe(), t)
		if e.Kind == token.StaticCast && op.is(types.Pointer) && t.Kind == types.Pointer {
			d.Helpf("use reinterpret_cast to see memory as another type")
		}
		panic(d)
	}
	if e.Kind != token.ConstCast && dropsQuals(op, t) {
		panic(c.errorf(e.Pos, "%v cannot remove the qualifiers of '%s'", e.Kind, op.describe()).
			Helpf("add them to the target type, or use const_cast"))
	}
	return resultOf(x)
}

func dropsQuals(op operand, to *types.Type) bool {
	if op.x == nil || !to.IsAddress() || op.isString() {
		return false
	}
	from := op.x.Type()
	if to.Kind == types.Pointer {
		if from = decay(from); from.Kind != types.Pointer {
			return false
		}
		from = from.Elem
	}
	return !to.Elem.Quals.Has(from.Quals & types.CV)
}

// constructExpr checks T(...) and T{...}.
func (c *checker) constructExpr(e *syntax.Construct) operand {
	init := c.initializerOf(e.Init, e.Pos)
	if c.needsDeduction(e.Type.Type) {
		return c.functionalCast(c.deduceClass(e.Type.Type, init), init)
	}
	return c.functionalCast(c.typeID(e.Type), init)
}

func (c *checker) functionalCast(t *types.Type, init initializer) operand {
	switch {
	case init.style == directStyle && len(init.args) == 1 && init.args[0].list == nil:
		return c.cStyleCast(init.args[0], t, init.pos)
	case t.Kind == types.Void:
		return operandOf(nothing(init.pos))
	case t.Kind == types.Record:
		c.checkObjectType(t, init.pos)
	}
	return resultOf(c.initialize(t, init))
}

// cStyleCast takes the first of the named casts that fits [expr.cast].
func (c *checker) cStyleCast(op operand, t *types.Type, pos source.Pos) operand {
	x := c.staticCast(op, t, pos)
	if x == nil {
		x = c.reinterpretCast(c.typed(op), t)
	}
	if x == nil {
		panic(c.cannotConvert(op, t))
	}
	return resultOf(x)
}

// staticCast returns nil if there is no such cast. It lets qualifiers be dropped.
func (c *checker) staticCast(op operand, t *types.Type, pos source.Pos) tree.Expr {
	switch {
	case t.Kind == types.Void:
		return convertScalar(c.discard(c.typed(op).x), voidType)
	case t.Kind == types.Record:
		c.checkObjectType(t, pos)
		return c.directInit([]operand{op}, t, pos)
	case op.set != nil && c.implicit(op, t).viable():
		return c.copyInit(op, t)
	}
	op = c.typed(op)
	from := op.x.Type()
	if t.IsReference() && op.x.IsPlace() && bitField(op.x) == nil && c.isRelatedEitherWay(from, t.Elem, pos) {
		return addressAs(c.viewAs(op.x, t.Elem), t)
	}
	if bitField(op.x) != nil && t.Kind == types.RValueRef {
		op = operandOf(c.value(op))
	}
	if p := decay(from); p.Kind == types.Pointer && t.Kind == types.Pointer &&
		(p.Elem.Kind == types.Void || t.Elem.Kind == types.Void || c.isRelatedEitherWay(p.Elem, t.Elem, pos)) {
		return c.convertPointer(c.value(op), t)
	}
	if c.implicit(op, t).viable() || from.Kind == types.Nullptr && t.Kind == types.Bool ||
		from.Kind == types.Record && c.viaConversionFunction(op, t, true).viable() {
		return c.directInit([]operand{op}, t, pos)
	}
	switch from = decay(from); {
	case from.Underlying().IsArithmetic() && t.Underlying().IsArithmetic():
		return convertScalar(c.value(op), t)
	case from.Kind == types.MemberPointer && t.Kind == types.MemberPointer:
		return c.convertPointer(c.value(op), t)
	}
	return nil
}

func (c *checker) isRelatedEitherWay(a, b *types.Type, pos source.Pos) bool {
	return c.isRelated(a, b, pos) || c.isRelated(b, a, pos)
}

func (c *checker) reinterpretCast(op operand, t *types.Type) tree.Expr {
	if t.IsReference() {
		if !op.x.IsPlace() || bitField(op.x) != nil {
			return nil
		}
		return addressAs(view(op.x, t.Elem, 0), t)
	}
	from := decay(op.x.Type())
	switch {
	case from.Kind == types.Pointer && t.IsInteger() && t.Size() < from.Size() && c.isHostCode():
		panic(c.errorf(op.pos, "a pointer does not fit in '%v'", t).Helpf("cast it to 'size_t' or 'uintptr_t', or print it with %%p"))
	case t.Kind == types.Pointer && (from.Kind == types.Pointer || from.Underlying().IsInteger()),
		(from.Kind == types.Pointer || from.Kind == types.Nullptr) && t.IsInteger(),
		from.Kind == types.MemberPointer && t.Kind == types.MemberPointer,
		from.IsScalar() && !from.IsFloat() && types.Similar(from, t):
		return convertScalar(c.value(op), t)
	}
	return nil
}

func (c *checker) constCast(op operand, t *types.Type) tree.Expr {
	from := decay(op.x.Type())
	if t.IsReference() {
		from = types.PointerTo(op.x.Type())
	}
	if !t.IsAddress() || from.Kind != types.Pointer || !sameButForQuals(from.Elem, t.Elem) {
		return nil
	}
	return c.reinterpretCast(op, t)
}
