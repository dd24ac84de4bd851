package sema

import (
	"cmp"
	"slices"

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
	outer := c.body.cleanups
	defer func() { c.body.cleanups = outer }()
	c.body.cleanups = &pendingCleanup{outer: outer, pos: s.Pos} // no jump may enter
	c.emit(&tree.Try{At: tree.At{Pos: s.Pos}, Body: c.block(s.Body), Handler: c.handlers(s.Handlers, s.Pos)})
}

// functionTry checks a function-try-block. The handlers of a constructor or destructor end by throwing again [except.handle].
func (c *checker) functionTry(fn *function, parsed *syntax.Definition) {
	pos, handlers := parsed.Block.Pos, slices.Clone(parsed.Handlers)
	c.requireHost(pos, "exceptions")
	if fn.kind == constructorFunc || fn.kind == destructorFunc {
		for i, h := range handlers {
			rethrow := &syntax.ExprStmt{At: h.At, X: &syntax.Throw{At: h.At}}
			handlers[i].Body = &syntax.Block{At: h.Body.At, Stmts: []syntax.Stmt{h.Body, rethrow}}
		}
	}
	body := c.scoped(pos, func() { c.defineStatements(fn, parsed) })
	c.emit(&tree.Try{At: tree.At{Pos: pos}, Body: body, Handler: c.handlers(handlers, pos)})
}

// handlers tries each handler in turn, and goes on unwinding if none matches.
func (c *checker) handlers(list []syntax.Handler, pos source.Pos) *tree.Block {
	if len(list) == 0 {
		return blockOf(pos, exprStmt(unwind(pos)))
	}
	h := list[0]
	if pos = h.Pos; h.Param == nil {
		c.enforce(pos, rule{len(list) > 1, "'catch (...)' takes everything, so it must come last"})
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
	return c.headed(h.Pos, func() {
		outer := c.callRuntime(h.Pos, "begin_catch")
		saved := c.hiddenVariable(outer.Type(), copyFrom(operandOf(outer)))
		c.emitCleanup(c.callRuntime(h.Pos, "end_catch", read(h.Pos, saved.Var)), false)
		bindParameter()
		c.emit(c.block(h.Body))
	})
}

// mayThrow settles the exception specification of a function, and reports whether it lets one out [except.spec].
func (c *checker) mayThrow(fn *function) bool {
	if condition := fn.noexceptIf; condition != nil {
		defer c.restore(c.env)
		c.env, fn.noexceptIf = env{scope: fn.home, origin: c.origin, unevaluated: true}, nil
		fn.Sig.Noexcept = condition()
	}
	return !fn.Sig.Noexcept
}

// specifyExceptions notes how to find out whether fn is noexcept. That may need classes which are not complete yet.
func (c *checker) specifyExceptions(fn *function, f *syntax.Function) {
	if f == nil || f.Noexcept == nil {
		if fn.defaulted || fn.kind == destructorFunc {
			fn.noexceptIf = func() bool { return !c.subobjectsMayThrow(fn) }
		}
		return
	}
	in := c.scope
	fn.noexceptIf = func() bool {
		if c.scope = in.nested(blockScope); fn.hasThis() {
			c.self = fn.thisType().Elem
		}
		c.parameters(f, parameter.variable)
		return c.boolConstant(f.Noexcept, "the condition of noexcept")
	}
}

// subobjectsMayThrow reports whether what a special member does to each base and field may throw.
func (c *checker) subobjectsMayThrow(fn *function) (throws bool) {
	cl := fn.class
	object := fake(cl.Type(), cl.pos).x
	failure := c.try(func() {
		throws = !cl.plain && slices.ContainsFunc(cl.subobjects(), func(sub subobject) bool {
			if fn.special == defaultConstructor && sub.field != nil && sub.field.init != nil {
				return c.exprMayThrow(c.defaultMemberInit(sub.field, &tree.Var{Type: fn.thisType()}))
			}
			return c.exprMayThrow(c.memberwise(fn, sub, object, object))
		})
	})
	return throws || failure != nil
}

// exprMayThrow is the opposite of the noexcept operator. x may be nil.
func (c *checker) exprMayThrow(x tree.Expr) bool {
	return tree.Contains(x, func(n tree.Node) bool {
		switch n := n.(type) {
		case *tree.Call:
			if n.Func == nil {
				return !n.Pointer.Type().Elem.Func.Noexcept
			}
			return c.mayThrow(c.functions[n.Func])
		case *tree.Construct:
			return c.mayThrow(c.functions[n.Ctor])
		case *tree.Unwind:
			return true
		}
		return false
	})
}

func (c *checker) noexcept(e *syntax.Noexcept) operand {
	defer c.restore(c.env)
	c.unevaluated = true
	return operandOf(boolConst(e.Pos, !c.exprMayThrow(c.discard(c.typed(c.expr(e.X)).x))))
}

// guardParts has the parts of an aggregate destroyed if a later one throws [except.ctor].
func (c *checker) guardParts(whole *tree.Aggregate) *tree.Aggregate {
	if c.space() == tree.Device {
		return whole
	}
	for i, part := range whole.Parts {
		if fn := c.destructorOf(part.Value.Type(), whole.Pos); fn != nil && !fn.deleted && fn.Space&tree.Host != 0 {
			c.use(fn, whole.Pos)
			whole.Parts[i].Destructor = fn.Func
		}
	}
	return whole
}

// guard evaluates x, and then undo if x has thrown. Either may be nil.
func (c *checker) guard(x tree.Expr, undo func() tree.Expr) tree.Expr {
	if x == nil || c.space() == tree.Device || !hasEffects(x) {
		return x
	}
	return &tree.Guard{Typed: valueAt(x.Position(), voidType), X: x, Undo: cmp.Or(undo(), nothing(x.Position()))}
}
