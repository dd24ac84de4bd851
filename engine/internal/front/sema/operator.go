package sema

import (
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file checks operators. An overloaded one that is viable is preferred to the built-in one,
// unless that takes a number as it is and the overloaded one makes a class of it [over.built].

var binaryOps = map[token.Kind]tree.Op{
	token.Plus: tree.Add, token.Minus: tree.Sub, token.Star: tree.Mul, token.Slash: tree.Div, token.Percent: tree.Rem,
	token.Amp: tree.And, token.Pipe: tree.Or, token.Caret: tree.Xor, token.Shl: tree.Shl, token.Shr: tree.Shr,
	token.Eq: tree.Eq, token.NotEq: tree.Ne, token.Less: tree.Lt, token.Greater: tree.Gt, token.LessEq: tree.Le,
	token.GreaterEq: tree.Ge, token.AndAnd: tree.LogicalAnd, token.OrOr: tree.LogicalOr,
}

// promoted applies the integral promotions [conv.prom].
func promoted(t *types.Type) *types.Type {
	switch {
	case t.Kind == types.Enumeration && !t.Enum.Scoped:
		return t.Enum.Promoted
	case t.Kind == types.Char32:
		return types.Basic(types.UInt)
	case t.IsInteger() && t.Kind < types.Int:
		return intType
	}
	return t.Unqualified()
}

// commonArithmetic applies the usual arithmetic conversions [expr.arith.conv].
func commonArithmetic(a, b *types.Type) *types.Type {
	high, low := promoted(a).Kind, promoted(b).Kind
	if high < low {
		high, low = low, high
	}
	if high == types.LongLong && low == types.ULong {
		high = types.ULongLong
	}
	return types.Basic(high)
}

func isNumber(t *types.Type) bool {
	return t.IsArithmetic() || t.Kind == types.Enumeration && !t.Enum.Scoped
}

func isIntegral(t *types.Type) bool { return isNumber(t) && !t.IsFloat() }

// promotedValue is value, except that a narrow bit-field gives an int.
func (c *checker) promotedValue(op operand) tree.Expr {
	x := c.value(op)
	if f := bitField(op.x); f != nil && f.Bits < 32 && x.Type().IsInteger() {
		return convertScalar(x, intType)
	}
	return x
}

func (c *checker) unaryExpr(e *syntax.Unary) operand {
	if name, ok := e.X.(*syntax.Name); ok && e.Op == token.Amp && name.Qualified() {
		if found, _ := c.find(name, anyName); found != nil {
			if f, ok := found.(*field); ok {
				return c.fieldPointer(f, e.Pos)
			}
		}
	}
	op := c.expr(e.X)
	if op.set != nil && e.Op == token.Amp {
		op.set.addressed = true
		return op
	}
	return c.unaryOperator(e, c.typed(op))
}

// unaryOperator applies the operator of e to op.
func (c *checker) unaryOperator(e *syntax.Unary, op operand) operand {
	if isUserType(op) {
		args := []operand{op}
		if e.Postfix {
			args = append(args, operandOf(constOf(e.Pos, intType, 0)))
		}
		if result, ok := c.overloadedOperator("operator"+e.Op.String(), args, e.Pos); ok {
			return result
		}
	}
	switch {
	case e.Op == token.Amp:
		return c.address(op, e.Pos)
	case op.is(types.Vector):
		return c.vectorUnary(e, op)
	case e.Op == token.Star:
		return c.dereference(op, e.Pos)
	case e.Op == token.Not:
		return operandOf(unary(e.Pos, tree.Not, c.condition(op)))
	case e.Op == token.Inc || e.Op == token.Dec:
		return c.step(e, c.unwrapped(op, nil))
	}
	return c.arithmeticUnary(e, op)
}

func (c *checker) arithmeticUnary(e *syntax.Unary, op operand) operand {
	x := c.promotedValue(c.unwrapped(op, nil))
	t := x.Type()
	switch {
	case e.Op == token.Plus && (isNumber(t) || t.Kind == types.Pointer):
		return operandOf(convertScalar(x, promoted(t)))
	case e.Op == token.Minus && isNumber(t):
		return operandOf(unary(e.Pos, tree.Neg, convertScalar(x, promoted(t))))
	case e.Op == token.Tilde && isIntegral(t):
		return operandOf(unary(e.Pos, tree.Complement, convertScalar(x, promoted(t))))
	}
	panic(c.errorf(e.Pos, "'%v' cannot be applied to '%s'", e.Op, op.describe()))
}

func (c *checker) address(op operand, pos source.Pos) operand {
	switch {
	case bitField(op.x) != nil:
		panic(c.errorf(pos, "a bit-field has no address"))
	case !op.isLValue():
		panic(c.errorf(pos, "this is a value, not a variable, so it has no address"))
	case tree.Root(op.x) != nil && tree.Root(op.x).Storage == tree.Special:
		panic(c.errorf(pos, "'%s' is a register, so it has no address", tree.Root(op.x).Name).Helpf("copy it to a variable first"))
	}
	return operandOf(addressOf(op.x))
}

func (c *checker) dereference(op operand, pos source.Pos) operand {
	if len(op.extents) > 1 {
		return c.variableRow(op, longConst(pos, 0), pos)
	}
	op = c.unwrapped(c.typed(op), voidPtr)
	if decay(op.x.Type()).Kind != types.Pointer {
		panic(c.notPointer(op, pos, "a pointer, so '*' cannot be applied to it"))
	}
	return operandOf(deref(pos, c.value(op)))
}

// step checks ++ and --.
func (c *checker) step(e *syntax.Unary, op operand) operand {
	t := op.x.Type()
	update := &tree.Update{Typed: placeAt(e.Pos, t), Op: tree.Add, Target: op.x, Postfix: e.Postfix}
	switch {
	case t.Kind == types.Pointer:
		delta := int64(1)
		if e.Op == token.Dec {
			delta = -1
		}
		update.Via, update.Value = c.steppable(t, e.Pos), longConst(e.Pos, delta)
	case t.IsArithmetic() && (t.Kind != types.Bool || c.openCL || e.Op == token.Inc && !c.isHostCode() && !c.trial) || t.Kind == types.Enumeration && c.openCL:
		if e.Op == token.Dec {
			update.Op = tree.Sub
		}
		update.Via = promoted(t)
		update.Value = convertScalar(constOf(e.Pos, intType, 1), update.Via)
	default:
		panic(c.errorf(e.Pos, "'%v' cannot be applied to '%v'", e.Op, t))
	}
	if c.checkAssignable(op); e.Postfix {
		update.Typed = valueAt(e.Pos, t)
	}
	return operandOf(update)
}

// steppable returns a pointer type after making sure that its step is known. As in GNU C, void's is 1.
func (c *checker) steppable(t *types.Type, pos source.Pos) *types.Type {
	if t.Elem.Kind != types.Void {
		c.complete(t.Elem, pos)
	}
	return t.Unqualified()
}

// binaryExpr walks down the left side in a loop, since a chain may be thousands of operators long.
func (c *checker) binaryExpr(e *syntax.Binary) operand {
	chain := []*syntax.Binary{e}
	for {
		inner, ok := chain[len(chain)-1].X.(*syntax.Binary)
		if !ok {
			break
		}
		chain = append(chain, inner)
	}
	x := c.expr(chain[len(chain)-1].X)
	for i := len(chain) - 1; i >= 0; i-- {
		x = c.binaryOperator(chain[i].Op, x, c.expr(chain[i].Y), chain[i].Pos)
		x.pos = chain[i].Pos
	}
	return x
}

func isUserType(op operand) bool { return op.is(types.Record) || op.is(types.Enumeration) }

func (c *checker) binaryOperator(op token.Kind, x, y operand, pos source.Pos) operand {
	if op != token.DotStar && (isUserType(x) || isUserType(y) && op != token.Assign) {
		if result, ok := c.overloadedOperator("operator"+op.String(), []operand{x, y}, pos); ok {
			return result
		}
		if c.opts.CXX20 && token.Eq <= op && op <= token.Spaceship {
			if result, ok := c.rewrittenComparison(op, x, y, pos); ok {
				return result
			}
		}
	}
	x = c.typed(x)
	switch {
	case op == token.Spaceship:
		x, y := c.unwrapped(x, nil), c.unwrapped(c.typed(y), nil)
		if x.is(types.Record) || y.is(types.Record) {
			panic(c.noOperator(op, x, y, pos))
		}
		c.enforce(pos, rule{!c.opts.CXX20, "'<=>' needs C++20: pass -std=c++20"})
		return operandOf(c.callRuntime(pos, "order_of", c.value(x), c.value(y)))
	case op == token.Comma:
		y = c.typed(y)
		return y.part(sequence(c.discard(x.x), y.x))
	case op == token.DotStar || op == token.ArrowStar:
		object, pointer := c.memberPointerOperands(x, y, op == token.ArrowStar, pos)
		return c.pointedMember(object, pointer, pos)
	case x.is(types.Vector) || y.is(types.Vector):
		return c.vectorBinary(op, x, y, pos)
	case op == token.Assign && x.is(types.Record):
		panic(c.noOperator(op, x, y, pos))
	}
	return c.scalarBinary(op, x, y, pos)
}

// scalarBinary checks a built-in binary operator.
func (c *checker) scalarBinary(op token.Kind, x, y operand, pos source.Pos) operand {
	switch op {
	case token.Assign:
		c.checkAssignable(x)
		return operandOf(assign(pos, x.x, c.copyInit(y, x.x.Type())))
	case token.AndAnd, token.OrOr:
		return operandOf(binaryOp(pos, binaryOps[op], c.condition(x), c.condition(y)))
	}
	y = c.typed(y)
	if !op.IsAssignment() {
		c.checkOneNumber(x, op, pos)
	}
	c.checkOneNumber(y, op, pos)
	left, right := c.unwrapped(x, y.x.Type()), c.unwrapped(y, x.x.Type())
	var result tree.Expr
	switch {
	case left.is(types.Record) || right.is(types.Record), op.IsAssignment() && x.is(types.Record) && !left.isLValue():
	case len(x.extents) > 1 && (op == token.Plus || op == token.Minus) && isIntegral(right.x.Type()):
		return c.advanceRows(x, elementCount(binaryOps[op], c.value(right)), pos)
	case (len(x.extents) > 1 || len(y.extents) > 1) && !binaryOps[op].IsComparison():
		panic(c.unsupported(pos, "this arithmetic on a pointer to rows of variable length").Helpf("index it with square brackets"))
	case op.IsAssignment():
		result = c.compoundAssignment(binaryOps[op.WithoutAssign()], left, c.promotedValue(right), pos)
	case binaryOps[op].IsComparison():
		result = c.comparison(binaryOps[op], left, right, pos)
	default:
		result = c.arithmetic(binaryOps[op], c.promotedValue(left), c.promotedValue(right), pos)
	}
	if result == nil {
		panic(c.noOperator(op, x, y, pos))
	}
	return operandOf(result)
}

// checkOneNumber refuses an operand whose class converts to several kinds of number, and to nothing else that an operator could take.
func (c *checker) checkOneNumber(x operand, op token.Kind, pos source.Pos) {
	cl := c.operandClass(x)
	if cl == nil {
		return
	}
	var first, second *types.Type
	for _, fn := range c.conversionsTo(cl, nil, pos) {
		switch t := fn.Sig.Result.NonReference(); {
		case fn.explicit || t.Kind == types.Record || t.IsFloat() && takesOnlyIntegers(op):
		case !t.IsArithmetic():
			return
		case first == nil:
			first = t
		case !types.Similar(first, t):
			second = t
		}
	}
	if second != nil {
		panic(c.errorf(pos, "'%v' is ambiguous, since '%s' converts to both '%v' and '%v'", op, x.describe(), first, second).Helpf("cast it"))
	}
}

// operationType returns the type in which an operator works on two numbers, or nil.
func operationType(op tree.Op, a, b *types.Type) *types.Type {
	switch {
	case !isNumber(a) || !isNumber(b) || op >= tree.Rem && op <= tree.Shr && (a.IsFloat() || b.IsFloat()):
		return nil
	case op == tree.Shl || op == tree.Shr:
		return promoted(a)
	}
	return commonArithmetic(a, b)
}

func takesOnlyIntegers(op token.Kind) bool {
	if op.IsAssignment() {
		op = op.WithoutAssign()
	}
	return token.Percent <= op && op <= token.Shr
}

func rightOperand(op tree.Op, y tree.Expr, t *types.Type) tree.Expr {
	if op == tree.Shl || op == tree.Shr {
		t = promoted(y.Type())
	}
	return convertScalar(y, t)
}

// arithmetic returns nil if the operator does not take these types.
func (c *checker) arithmetic(op tree.Op, x, y tree.Expr, pos source.Pos) tree.Expr {
	a, b := x.Type(), y.Type()
	if t := operationType(op, a, b); t != nil {
		return binaryOp(pos, op, convertScalar(x, t), rightOperand(op, y, t))
	}
	switch {
	case op == tree.Add && isIntegral(a) && b.Kind == types.Pointer:
		return c.arithmetic(op, y, x, pos)
	case a.Kind != types.Pointer || op != tree.Add && op != tree.Sub:
	case isIntegral(b):
		c.steppable(a, pos)
		return pointerAdd(pos, x, elementCount(op, y))
	case op == tree.Sub && b.Kind == types.Pointer && sameButForQuals(a, b):
		c.steppable(a, pos)
		return &tree.PointerDiff{Typed: valueAt(pos, longType), X: x, Y: y}
	}
	return nil
}

func elementCount(op tree.Op, n tree.Expr) tree.Expr {
	if n = convertScalar(n, longType); op == tree.Sub {
		return unary(n.Position(), tree.Neg, n)
	}
	return n
}

func (c *checker) compoundAssignment(op tree.Op, target operand, y tree.Expr, pos source.Pos) tree.Expr {
	t := target.x.Type()
	update := &tree.Update{Typed: placeAt(pos, t), Op: op, Target: target.x, Via: operationType(op, t, y.Type())}
	switch {
	case update.Via != nil && (t.Kind != types.Enumeration || c.openCL):
		update.Value = rightOperand(op, y, update.Via)
	case t.Kind == types.Pointer && isIntegral(y.Type()) && op <= tree.Sub:
		update.Op, update.Via, update.Value = tree.Add, c.steppable(t, pos), elementCount(op, y)
	default:
		return nil
	}
	c.checkAssignable(target)
	return update
}

func (c *checker) comparison(op tree.Op, x, y operand, pos source.Pos) tree.Expr {
	left, right := c.promotedValue(x), c.promotedValue(y)
	a, b := left.Type(), right.Type()
	switch {
	case isNumber(a) && isNumber(b):
		t := commonArithmetic(a, b)
		return binaryOp(pos, op, convertScalar(left, t), convertScalar(right, t))
	case a.Kind == types.Enumeration && types.Similar(a, b):
		return binaryOp(pos, op, left, right)
	}
	t := c.compositePointer(x, y)
	if t == nil || op >= tree.Lt && (x.isNull() || y.isNull()) && c.isHostCode() {
		return nil
	}
	return binaryOp(pos, op, c.convertPointer(left, t), c.convertPointer(right, t))
}

// compositePointer returns the type to which two pointers, or null constants, both convert, or nil.
func (c *checker) compositePointer(x, y operand) *types.Type {
	a, b := decay(x.x.Type()), decay(y.x.Type())
	isPointer := func(t *types.Type) bool { return types.Nullptr <= t.Kind && t.Kind <= types.MemberPointer }
	switch {
	case isPointer(a) && y.isNull():
		return a
	case isPointer(b) && x.isNull():
		return b
	case !isPointer(a) || a.Kind != b.Kind:
		return nil
	}
	for _, t := range []*types.Type{a, b} {
		both := *t
		both.Elem = withQualsOf(withQualsOf(t.Elem, a.Elem), b.Elem)
		if c.standard(x, &both).viable() && c.standard(y, &both).viable() {
			return &both
		}
	}
	return nil
}

// withQualsOf adds to t the qualifiers of other at every level, and const above any that is added [conv.qual].
func withQualsOf(t, other *types.Type) *types.Type {
	if t.Kind == types.Pointer && other.Kind == types.Pointer {
		if elem := withQualsOf(t.Elem, other.Elem); !types.Identical(elem, other.Elem) || !types.Identical(elem, t.Elem) {
			t = types.PointerTo(elem).Qualified(t.Quals | types.Const)
		}
	}
	return t.Qualified(other.Quals & types.CV)
}

func (c *checker) indexExpr(x, i operand, pos source.Pos) operand {
	if x = c.typed(x); x.is(types.Record) {
		if result, ok := c.overloadedOperator("operator[]", []operand{x, i}, pos); ok {
			return result
		}
	}
	base, i := c.unwrapped(x, voidPtr), c.unwrapped(c.typed(i), longType)
	if isIntegral(base.x.Type()) && decay(i.x.Type()).Kind == types.Pointer {
		base, i = i, base
	}
	t := base.x.Type()
	switch {
	case c.isBroken(x):
		panic(errReported)
	case t.Kind != types.Array && t.Kind != types.Vector && t.Kind != types.Pointer:
		panic(c.notPointer(x, pos, "an array or a pointer, so it cannot be indexed"))
	case !isIntegral(i.x.Type()):
		panic(c.errorf(i.pos, "an index must be an integer, not '%v'", i.x.Type()).Helpf("%s", i.coordinateHelp()))
	case t.Elem.Kind == types.Void:
		panic(c.errorf(pos, "a pointer to void cannot be indexed").Helpf("cast it to the right pointer type first"))
	case len(base.extents) > 1:
		return c.variableRow(base, c.value(i), pos)
	case t.Kind == types.Pointer:
		c.complete(t.Elem, pos)
		return operandOf(index(pos, c.value(base), c.value(i)))
	}
	base = c.place(base)
	return base.part(index(pos, base.x, c.value(i)))
}
