package sema

import (
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file spells out throw and catch as calls into bits/language.h, around Unwind and Try.

func unwind(pos source.Pos) tree.Expr { return &tree.Unwind{Typed: valueAt(pos, voidType)} }

func (c *checker) throwExpr(e *syntax.Throw) operand {
	pos := e.Pos
	c.requireHost(pos, "exceptions")
	c.throws = true
	if e.X == nil {
		return operandOf(sequence(c.callRuntime(pos, "rethrow"), unwind(pos)))
	}
	op := c.typed(c.expr(e.X))
	t := decay(op.x.Type())
	c.checkObjectType(t, pos)
	destroy := zeroOf(pos, voidPtr)
	if destructor := c.destructorOf(t, pos); destructor != nil {
		c.useCalled(destructor, pos)
		destroy = convertScalar(funcAddr(pos, destructor), voidPtr)
	}
	setup, object := c.hold(c.callRuntime(pos, "allocate_exception", sizeConst(pos, t.Size())))
	return operandOf(sequence(
		setup, initAt(deref(pos, convertScalar(object, types.PointerTo(t))), c.copyInit(op, t)),
		c.callRuntime(pos, "raise", object, c.typeInfoAddress(t, pos), c.stringLiteral(pos, t.String(), charType).x, destroy),
		unwind(pos),
	))
}

func (c *checker) tryStmt(s *syntax.Try) {
	c.requireHost(s.Pos, "exceptions")
	c.emit(&tree.Try{At: tree.At{Pos: s.Pos}, Body: c.block(s.Body), Handler: c.handlers(s.Handlers, s.Pos)})
}

// handlers tries each handler in turn, and goes on unwinding if none matches.
func (c *checker) handlers(list []syntax.Handler, pos source.Pos) *tree.Block {
	if len(list) == 0 {
		return blockOf(pos, exprStmt(unwind(pos)))
	}
	h := list[0]
	if pos = h.Pos; h.Param == nil {
		return c.handler(h, func() {})
	}
	return c.scoped(pos, func() {
		t := c.concrete(c.parameterType(h.Param), pos)
		caught := c.complete(t.NonReference(), pos)
		at := read(pos, c.hiddenVariable(voidPtr, copyFrom(operandOf(c.callRuntime(pos, "match", c.typeInfoAddress(caught, pos))))).Var)
		bind := func() {
			v := c.hiddenVariable(t, copyFrom(operandOf(deref(pos, convertScalar(at, types.PointerTo(caught))))))
			if v.Name, v.Pos, v.MaybeUnused = h.Param.Name, h.Param.Pos, true; v.Name != "" {
				c.scope.bind(v.Name, v)
			}
		}
		c.emit(&tree.If{At: tree.At{Pos: pos}, Cond: isNonNull(at), Then: c.handler(h, bind), Else: c.handlers(list[1:], pos)})
	})
}

func (c *checker) handler(h syntax.Handler, bindParameter func()) *tree.Block {
	return c.scoped(h.Pos, func() {
		outer := c.callRuntime(h.Pos, "begin_catch")
		saved := c.hiddenVariable(outer.Type(), copyFrom(operandOf(outer)))
		c.emitCleanup(c.callRuntime(h.Pos, "end_catch", read(h.Pos, saved.Var)), false)
		bindParameter()
		c.emit(c.block(h.Body))
	})
}
