package sema

import (
	"warpbook/engine/diag"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file checks return statements, and what they decide: a deduced result, and an elided copy.

// returned is a return statement, with the local variable that it names, if it is no more than that.
type returned struct {
	stmt  *tree.Return
	local *variable
}

func (c *checker) returnStmt(s *syntax.Return) {
	fn, stmt := c.body.fn, &tree.Return{At: tree.At{Pos: s.Pos}}
	op := operandOf(nothing(s.Pos))
	if s.X != nil {
		op = c.expr(s.X)
	}
	if fn.deducesResult || fn.resultPattern != nil {
		c.deduceReturn(fn, op)
	}
	var local *variable
	switch t := fn.Sig.Result; {
	case t.Kind == types.Void && !op.is(types.Void):
		d := c.errorf(op.pos, "'%v' returns void, so it cannot return a value", fn.Name)
		if fn.Space == tree.Kernel {
			d.Helpf("store the result through a pointer to device memory")
		}
		panic(d)
	case t.Kind == types.Void:
		if s.X != nil {
			stmt.X = op.x
		}
	case s.X == nil && t.IsScalar() && !t.IsReference():
		c.diags.Warnf(diag.MissingReturn, s.Pos, "'%v' returns here without a value", fn.Name)
		if fn == c.main {
			stmt.X = zeroOf(s.Pos, t)
		}
	case s.X == nil:
		panic(c.errorf(s.Pos, "'%v' must return a value of type '%v'", fn.Name, t))
	default:
		if local = c.returnedLocal(s.X); local != nil && t.Kind == types.Record {
			moved := op
			moved.xvalue = true
			op.xvalue = c.try(func() { c.copyInit(moved, t) }) == nil
		}
		stmt.X = c.copyInit(op, t)
	}
	c.body.returns = append(c.body.returns, returned{stmt, local})
	c.emit(stmt)
}

// returnedLocal returns the object of this function that e names, which a return may move from, or nil.
func (c *checker) returnedLocal(e syntax.Expr) *variable {
	if name, ok := syntax.Unparen(e).(*syntax.Name); ok && !name.Qualified() {
		if v, ok := c.lookup(name.Ident, anyName).(*variable); ok && v.owner == c.body && v.declared.Kind == types.Record && !v.isAlias {
			return v
		}
	}
	return nil
}

func (c *checker) deduceReturn(fn *function, op operand) {
	if fn.deducesResult {
		fn.resultPattern = fn.Sig.Result
	}
	op = c.typed(op)
	t := op.decltype()
	if !fn.decltypeAuto && !op.is(types.Void) {
		t = c.deduceAuto(fn.resultPattern, &syntax.Specifiers{}, copyFrom(op))
	}
	switch {
	case fn.deducesResult:
		fn.setResult(t)
	case !types.Similar(t, fn.Sig.Result):
		panic(c.errorf(op.pos, "this returns '%v', but an earlier return gave '%v'", t, fn.Sig.Result).
			Helpf("cast one of them, or state the return type"))
	}
}

func (fn *function) setResult(t *types.Type) {
	sig := *fn.Sig
	sig.Result = t
	fn.Sig, fn.deducesResult = &sig, false
}

func (c *checker) deduceResult(fn *function, pos source.Pos) {
	c.defineNow(fn, pos)
	switch {
	case fn.failed:
		panic(errReported)
	case fn.deducesResult:
		panic(c.errorf(pos, "'%v' is used before its return type has been deduced", fn.Name))
	}
}

// elideNamedResult constructs a local in the result when GCC does: when every
// return names that one variable, and it belongs to the outermost block.
func (c *checker) elideNamedResult(fn *function) {
	returns := c.body.returns
	if len(returns) == 0 || !c.passedInMemory(fn.Sig.Result, fn.Pos) {
		return
	}
	local := returns[0].local
	if local == nil || local.Param || c.scope.names[local.Name] != local || !types.Similar(local.Type, fn.Sig.Result) {
		return
	}
	for _, r := range returns {
		if r.local != local {
			return
		}
	}
	fn.NamedResult = local.Var
	for _, r := range returns {
		r.stmt.X = nil
	}
	if local.cleanup != nil {
		local.cleanup.OnlyUnwinding = true
	}
}
