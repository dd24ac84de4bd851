package sema

import (
	"fmt"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/source"
)

// This file checks statements, and emits them into the current block.

func (c *checker) emit(s tree.Stmt) { c.body.block.Stmts = append(c.body.block.Stmts, s) }

// emitExpr evaluates x, which may be nil, for its effects.
func (c *checker) emitExpr(x tree.Expr) {
	if _, isConst := x.(*tree.Const); x != nil && !isConst {
		c.emit(exprStmt(c.discard(x)))
	}
}

// emitCleanup has x, unless it is nil, evaluated when control leaves the current block.
func (c *checker) emitCleanup(x tree.Expr, onlyUnwinding bool) *tree.Defer {
	if x == nil {
		return nil
	}
	cleanup := &tree.Defer{At: tree.At{Pos: x.Position()}, X: x, OnlyUnwinding: onlyUnwinding}
	c.emit(cleanup)
	c.body.cleanups = &pendingCleanup{outer: c.body.cleanups, pos: cleanup.Pos}
	return cleanup
}

// scoped returns the block of what work emits, in a scope of its own.
func (c *checker) scoped(pos source.Pos, work func()) *tree.Block {
	b, outer, inner := c.body, c.scope, c.scope.nested(blockScope)
	block, outerBlock, outerFlow := blockOf(pos), b.block, b.flow
	defer func() {
		c.scope, b.block, b.flow = outer, outerBlock, outerFlow
		b.noteEnded(inner)
	}()
	c.scope, b.block = inner, block
	work()
	return block
}

func (b *body) noteEnded(s *scope) {
	for ident, e := range s.names {
		if v, ok := e.(*variable); ok {
			if b.ended == nil {
				b.ended = map[string]*variable{}
			}
			b.ended[ident] = v
		}
	}
}

// headed is scoped for a statement whose parentheses declare something.
func (c *checker) headed(pos source.Pos, work func()) *tree.Block {
	return c.scoped(pos, func() {
		c.scope.header = true
		work()
	})
}

// block checks a statement in a scope of its own, which the body of an if or a loop has even without braces.
func (c *checker) block(s syntax.Stmt) *tree.Block {
	b, braced := s.(*syntax.Block)
	if !braced {
		b = &syntax.Block{Stmts: []syntax.Stmt{s}}
	}
	block := c.scoped(s.Position(), func() {
		c.scope.body = true
		c.statements(b.Stmts)
	})
	if b.End.Valid() {
		block.End = b.End
	}
	return block
}

func (c *checker) statements(list []syntax.Stmt) {
	for _, s := range list {
		c.checkCancelled(s.Position())
		c.inBody(func() { c.statement(s) })
	}
}

// inBody is recovering for a part of a function, which an error leaves unfit to evaluate.
func (c *checker) inBody(work func()) {
	if !c.recovering(work) && c.body.fn != nil {
		c.body.fn.failed = true
	}
}

func (c *checker) statement(s syntax.Stmt) {
	at := tree.At{Pos: s.Position()}
	switch s := s.(type) {
	case *syntax.Block:
		c.emit(c.block(s))
	case *syntax.ExprStmt:
		c.emitExpr(c.typed(c.expr(s.X)).x)
	case *syntax.DeclStmt:
		c.declareNow(s.Decl, declContext{})
	case *syntax.If:
		c.withHeader(s.Pos, s.Init, s.Cond, func() { c.ifStmt(s) })
	case *syntax.Switch:
		c.withHeader(s.Pos, s.Init, s.Cond, func() { c.switchStmt(s) })
	case *syntax.For:
		c.withHeader(s.Pos, s.Init, syntax.Condition{}, func() { c.forStmt(s) })
	case *syntax.RangeFor:
		c.emit(c.scoped(s.Pos, func() { c.rangeFor(s) }))
	case *syntax.DoWhile:
		loop := &tree.Loop{At: at, TestLast: true, Unroll: c.unroll(s.Unroll), Body: c.loopBody(s.Body)}
		loop.Cond = c.test(syntax.Condition{X: s.Cond})
		c.emit(loop)
	case *syntax.Return:
		c.returnStmt(s)
	case *syntax.Try:
		c.tryStmt(s)
	case *syntax.Asm:
		c.asmStmt(s)
	case *syntax.Case, *syntax.Labeled, *syntax.Goto, *syntax.Break, *syntax.Continue:
		c.jumpStmt(s)
	default:
		panic(fmt.Sprintf("%v: unknown statement %T", at.Pos, s))
	}
}

// withHeader gives a statement a scope, if its parentheses declare anything.
func (c *checker) withHeader(pos source.Pos, init syntax.Stmt, cond syntax.Condition, work func()) {
	if init == nil && cond.Decl == nil {
		work()
		return
	}
	c.emit(c.headed(pos, func() {
		if init != nil {
			c.statements([]syntax.Stmt{init})
		}
		work()
	}))
}

// tested returns what a condition tests, after declaring its variable.
func (c *checker) tested(cond syntax.Condition) operand {
	if cond.Decl == nil {
		return c.expr(cond.X)
	}
	c.declareNow(cond.Decl, declContext{})
	name := cond.Decl.Declarators[0].Name
	if name == nil {
		panic(c.errorf(cond.Decl.Pos, "a condition must declare one named variable"))
	}
	return c.expr(name)
}

// test checks a condition. After an error it gives a stand-in, so that the body is checked too.
func (c *checker) test(cond syntax.Condition) tree.Expr {
	x := boolConst(c.body.block.Pos, true)
	c.inBody(func() { x = c.condition(c.tested(cond)) })
	return x
}

func (c *checker) ifStmt(s *syntax.If) {
	if !s.Constexpr {
		stmt := &tree.If{At: tree.At{Pos: s.Pos}, Cond: c.test(s.Cond), Then: c.block(s.Then)}
		if s.Else != nil {
			stmt.Else = c.block(s.Else)
		}
		c.emit(stmt)
		return
	}
	taken, dropped := s.Then, s.Else
	if !c.constantCondition(s.Cond) {
		taken, dropped = dropped, taken
	}
	if taken != nil {
		c.emit(c.block(taken))
	}
	if dropped != nil && !s.Pos.InSystemHeader() {
		for _, v := range c.mentionedVariables(dropped) {
			v.MaybeUnused = true
		}
	}
}

func (c *checker) constantCondition(cond syntax.Condition) bool {
	const what = "the condition of 'if constexpr'"
	if cond.Decl == nil {
		return c.boolConstant(cond.X, what)
	}
	return c.constantOf(c.condition(c.tested(cond)), what).Bits != 0
}

// statementExpr checks GNU's ({ ... }).
func (c *checker) statementExpr(e *syntax.StmtExpr) operand {
	if c.body == nil || c.body.block == nil {
		panic(c.errorf(e.Pos, "a statement expression belongs inside a function"))
	}
	x := &tree.StmtExpr{Typed: valueAt(e.Pos, voidType)}
	x.Block = c.scoped(e.Pos, func() {
		stmts := e.Block.Stmts
		if len(stmts) == 0 {
			return
		}
		last, ok := stmts[len(stmts)-1].(*syntax.ExprStmt)
		if !ok {
			c.statements(stmts)
			return
		}
		c.statements(stmts[:len(stmts)-1])
		x.Result = c.value(c.expr(last.X))
		x.T = x.Result.Type()
	})
	return operandOf(x)
}
