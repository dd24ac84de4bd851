package sema

import (
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// This file checks loops.

func (c *checker) unroll(pragma *syntax.Unroll) (unroll *tree.Unroll) {
	if pragma == nil {
		return nil
	}
	c.inBody(func() {
		unroll = &tree.Unroll{Pos: pragma.Pos}
		if pragma.Count == nil {
			return
		}
		// nvcc ignores a pragma whose count is not positive.
		if unroll.Count = int(min(c.integerConstant(pragma.Count, "the count of #pragma unroll"), 1<<30)); unroll.Count <= 0 {
			unroll = nil
		}
	})
	return unroll
}

func (c *checker) loopBody(s syntax.Stmt) *tree.Block {
	outer := c.body.flow
	defer func() { c.body.flow = outer }()
	c.body.inLoop = true
	return c.block(s)
}

func (c *checker) forStmt(s *syntax.For) {
	at := tree.At{Pos: s.Pos}
	loop := &tree.Loop{At: at, Unroll: c.unroll(s.Unroll)}
	rest := func() *tree.Block {
		if s.Post != nil {
			c.inBody(func() { loop.Post = c.discard(c.typed(c.expr(s.Post)).x) })
		}
		return c.loopBody(s.Body)
	}
	switch {
	case s.Cond.Decl != nil: // the variable is made afresh for each round
		loop.Body = c.headed(s.Pos, func() {
			c.emit(&tree.If{At: at, Cond: unary(s.Pos, tree.Not, c.test(s.Cond)), Then: blockOf(s.Pos, &tree.Break{At: at})})
			c.emit(rest())
		})
	case s.Cond.X != nil:
		loop.Cond = c.test(s.Cond)
		fallthrough
	default:
		loop.Body = rest()
	}
	c.emit(loop)
}

// rangeFor follows [stmt.ranged]. Over an array it counts, so that the loop unrolls as a plain one does.
func (c *checker) rangeFor(s *syntax.RangeFor) {
	pos := s.Range.Position()
	over := c.expr(s.Range)
	if over.list != nil {
		over = operandOf(c.copyInit(over, c.deduceAuto(autoType, &syntax.Specifiers{}, copyFrom(over))))
	}
	over = c.place(over)
	t := over.x.Type()
	count := longConst(pos, t.Len)
	if len(over.extents) == 1 {
		bytes := convertScalar(c.extent(over.extents[0], pos), longType)
		count = binaryOp(pos, tree.Div, bytes, longConst(pos, t.Elem.Size()))
	}
	counted := t.Kind == types.Array && (t.Len != types.Unbounded || len(over.extents) == 1)
	if _, named := over.x.(*tree.VarRef); !named {
		whole := c.hiddenVariable(over.referenceType(), copyFrom(over))
		over = operandOf(whole.place(pos))
	}
	loop := &tree.Loop{At: tree.At{Pos: s.Pos}, Unroll: c.unroll(s.Unroll)}
	var current func() operand
	if counted {
		i := c.hiddenVariable(longType, copyFrom(operandOf(longConst(pos, 0)))).Var
		loop.Cond, loop.Post = binaryOp(pos, tree.Lt, read(pos, i), count), increment(pos, i)
		current = func() operand { return operandOf(index(pos, over.x, read(pos, i))) }
	} else {
		first, last := c.rangeBound(over, "begin"), c.rangeBound(over, "end")
		loop.Cond = c.condition(c.binaryOperator(token.NotEq, first, last, pos))
		loop.Post = c.discard(c.unaryOperator(&syntax.Unary{At: syntax.At{Pos: pos}, Op: token.Inc}, first).x)
		current = func() operand { return c.unaryOperator(&syntax.Unary{At: syntax.At{Pos: pos}, Op: token.Star}, first) }
	}
	loop.Body = c.headed(s.Pos, func() {
		c.rangeVariable(s.Decl, copyFrom(current()))
		c.emit(c.loopBody(s.Body))
	})
	c.emit(loop)
}

// rangeBound holds the result of begin or end in a variable.
func (c *checker) rangeBound(over operand, ident string) operand {
	set, args := &overloadSet{ident: ident}, []operand(nil)
	if cl := c.operandClass(over); cl != nil {
		set.list, set.object = functionsOf(c.memberNamed(cl, ident)), &over
	}
	if set.list == nil {
		args = []operand{over}
		if set.list, set.object = c.withAssociated(nil, ident, args), nil; set.list == nil || over.is(types.Pointer) {
			panic(c.errorf(over.pos, "'%v' has no beginning and end to loop over", over.x.Type()).Helpf("loop over an index instead"))
		}
	}
	bound := c.callSet(set, args, over.pos)
	return operandOf(c.hiddenVariable(decay(bound.x.Type()), copyFrom(bound)).place(over.pos))
}

func (c *checker) rangeVariable(decl *syntax.SimpleDecl, init initializer) {
	d, base := decl.Declarators[0], c.specifierType(&decl.Specifiers, nil)
	if d.Name == nil {
		c.bindingDecl(&decl.Specifiers, d, base, init)
		return
	}
	t := c.derive(base, d.Derived)
	if t.Dependent() {
		t = c.deduceAuto(t, &decl.Specifiers, init)
	}
	c.initVariable(c.bindVariable(c.newVariable(&decl.Specifiers, d, t, declContext{}), d), init)
}
