package sema

import (
	"slices"

	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/source"
)

// This file checks C++20's comparisons, most of whose work <compare> does.

// rewrittenComparison lets == stand for != and for itself the other way round, and <=> for all [over.match.oper].
// Unlike the standard, it does so only if no operator is viable as written.
func (c *checker) rewrittenComparison(op token.Kind, x, y operand, pos source.Pos) (result operand, ok bool) {
	zero := operand{x: constOf(pos, intType, 0), pos: pos, literal: true}
	for _, via := range []token.Kind{token.Eq, token.Spaceship} {
		equality := op == token.Eq || op == token.NotEq
		for reversed, args := range [][]operand{{x, y}, {y, x}} {
			if via == token.Eq && !equality || via == token.Spaceship && equality && !c.defaultsOrder(args[0]) {
				continue
			}
			switch result, ok = c.overloadedOperator("operator"+via.String(), args, pos); {
			case !ok:
			case via == token.Eq && op == token.NotEq:
				return operandOf(unary(pos, tree.Not, c.condition(result))), true
			case via == token.Eq:
				return result, true
			case reversed == 1:
				return c.binaryOperator(op, zero, result, pos), true
			default:
				return c.binaryOperator(op, result, zero, pos), true
			}
		}
	}
	return result, false
}

// defaultsOrder reports whether the class of x has a defaulted <=>, which brings == with it [class.compare.default].
func (c *checker) defaultsOrder(x operand) bool {
	cl := c.operandClass(x)
	return cl != nil && (cl.defaultsOrder || slices.ContainsFunc(cl.bases, func(base *class) bool { return c.defaultsOrder(fake(base.Type(), x.pos)) }))
}

// defaultComparison gives a defaulted == or <=> the body that compares each base and field of cl in turn.
func (c *checker) defaultComparison(fn *function, cl *class, op token.Kind) {
	if !c.opts.CXX20 || cl == nil || op != token.Eq && op != token.Spaceship {
		panic(c.errorf(fn.Pos, "only special member functions can be defaulted, and under -std=c++20 a class's == and <=>"))
	}
	fn.defaulted, fn.noexceptIf, fn.Inline, fn.spaceWritten = false, nil, true, true
	cl.defaultsOrder = cl.defaultsOrder || op == token.Spaceship
	fn.synthesize = func() {
		pos := fn.Pos
		c.scope = cl.scope.nested(blockScope)
		var sides [2]tree.Expr
		for i, p := range fn.Params {
			if sides[i] = varRef(pos, p); p.Type.IsAddress() {
				sides[i] = deref(pos, rawLoad(sides[i]))
			}
		}
		var pairs []tree.Expr
		for _, sub := range cl.subobjects() {
			c.enforce(pos, rule{sub.t.IsReference(), "a defaulted comparison cannot compare references"})
			pairs = append(pairs, c.partOf(sides[0], sub), c.partOf(sides[1], sub))
		}
		helper := "first_order"
		if op == token.Eq {
			helper = "all_equal"
		}
		result := operandOf(c.callRuntime(pos, helper, pairs...))
		if fn.deducesResult {
			fn.setResult(result.x.Type())
		}
		c.emit(&tree.Return{At: tree.At{Pos: pos}, X: c.copyInit(result, fn.Sig.Result)})
	}
}
