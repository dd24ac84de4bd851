package sema

import (
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// The constructs here are refused by name.

type swizzle struct{}

func (c *checker) builtinCall(string, *syntax.Call) (operand, bool) { return operand{}, false }
func (c *checker) newExpr(e *syntax.New) operand                    { panic(c.unsupported(e.Pos, "new")) }
func (c *checker) deleteExpr(e *syntax.Delete) operand              { panic(c.unsupported(e.Pos, "delete")) }
func (c *checker) throwExpr(e *syntax.Throw) operand {
	return operandOf(&tree.Unwind{Typed: valueAt(e.Pos, voidType)})
}
func (c *checker) tryStmt(e *syntax.Try)                    { panic(c.unsupported(e.Pos, "try")) }
func (c *checker) noexcept(e *syntax.Noexcept) operand      { panic(c.unsupported(e.Pos, "noexcept")) }
func (c *checker) offsetof(e *syntax.Offsetof) operand      { panic(c.unsupported(e.Pos, "offsetof")) }
func (c *checker) vectorLit(e *syntax.VectorLit) operand    { panic(c.unsupported(e.Pos, "vectors")) }
func (c *checker) splat(x operand, _ *types.Type) tree.Expr { panic(c.unsupported(x.pos, "vectors")) }
func (c *checker) swizzleOf(x operand, _ *syntax.Name) operand {
	panic(c.unsupported(x.pos, "vectors"))
}
func (c *checker) vectorUnary(_ *syntax.Unary, x operand) operand {
	panic(c.unsupported(x.pos, "vectors"))
}
func (c *checker) vectorBinary(_ token.Kind, _, _ operand, pos source.Pos) operand {
	panic(c.unsupported(pos, "vectors"))
}
func (c *checker) vectorSelect(_, _, _ operand, pos source.Pos) operand {
	panic(c.unsupported(pos, "vectors"))
}
func (c *checker) declareCells(decls []syntax.Decl)                     { c.declareAll(decls, declContext{}) }
func (c *checker) initElements(_, _ tree.Expr, _ initializer) tree.Expr { return nil }
func (c *checker) destroyElements(_, _ tree.Expr) tree.Expr             { return nil }

func (c *checker) trait(e *syntax.Trait) operand {
	if e.Name == "__builtin_bit_cast" {
		return operandOf(rawLoad(view(c.place(c.expr(e.Args[1].Expr)).x, c.templateArg(e.Args[0]).Type, 0)))
	}
	args := c.concreteArgs(e.Args)
	switch e.Name {
	case "__is_same":
		return operandOf(boolConst(e.Pos, args[0].Same(args[1])))
	case "__is_class":
		return operandOf(boolConst(e.Pos, args[0].Type.Kind == types.Record))
	case "__is_enum":
		return operandOf(boolConst(e.Pos, args[0].Type.Kind == types.Enumeration))
	case "__is_convertible":
		return operandOf(boolConst(e.Pos, c.implicit(fake(args[0].Type, e.Pos), args[1].Type).viable()))
	}
	panic(c.unsupported(e.Pos, e.Name))
}
