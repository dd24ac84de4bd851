package sema

import (
	"slices"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/constant"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file asks package constant for the values of constant expressions.

func (c *checker) newEvaluator() *constant.Evaluator {
	return &constant.Evaluator{
		Context: c.ctx,
		Value:   func(v *tree.Var) *tree.Data { return c.constants[v] },
		Define: func(f *tree.Func, pos source.Pos) bool {
			fn := c.functions[f]
			if !fn.constexpr {
				return false
			}
			if c.defineNow(fn, pos); fn.failed {
				panic(errReported)
			}
			return fn.state == defined
		},
	}
}

func (c *checker) notConstant(pos source.Pos, what string, failure *constant.Failure) *problem {
	d := c.errorf(pos, "%s must be a constant, but %s", what, failure.Reason())
	if d.notConstant = true; failure.Limit {
		d.Kind = diag.Limit
	}
	if failure.Unknown != nil && failure.Unknown.Builtin == "warpSize" {
		d.Notef(source.Pos{}, "'warpSize' is a variable: for a constant, write 32")
	}
	if len(failure.Calls) > 0 && !failure.Pos.InSystemHeader() {
		d.Notef(failure.Pos, "evaluation stopped here")
	}
	return d
}

// constantOf evaluates a scalar. what names its role, for the error.
func (c *checker) constantOf(x tree.Expr, what string) constant.Value {
	if k, ok := x.(*tree.Const); ok {
		return constant.Value{Bits: k.Bits}
	}
	value, failure := c.evaluator.Scalar(x)
	if failure != nil {
		panic(c.notConstant(x.Position(), what, failure))
	}
	return value
}

// integerValue evaluates an expression of any integer or enumeration type.
func (c *checker) integerValue(e syntax.Expr, what string) types.Arg {
	defer c.restore(c.env)
	c.unevaluated = true
	op := c.unwrapped(c.typed(c.expr(e)), nil)
	if !op.x.Type().Underlying().IsInteger() {
		panic(c.errorf(e.Position(), "%s must be an integer, not '%v'", what, op.x.Type()))
	}
	x := c.value(op)
	return types.Arg{Kind: types.ValueArg, Type: x.Type(), Bits: c.constantOf(x, what).Bits}
}

func (c *checker) integerConstant(e syntax.Expr, what string) int64 {
	return int64(c.integerValue(e, what).Bits)
}

func (c *checker) boolConstant(e syntax.Expr, what string) bool {
	defer c.restore(c.env)
	c.unevaluated = true
	return c.constantOf(c.condition(c.expr(e)), what).Bits != 0
}

// valueOfData returns a value that gives a local its constant content, or nil if that content points at itself.
func (c *checker) valueOfData(data *tree.Data, v *tree.Var) tree.Expr {
	switch {
	case slices.ContainsFunc(data.Relocs, func(r tree.Reloc) bool { return r.Var != nil && r.Var.Storage == tree.Automatic }):
		return nil
	case v.Type.IsScalar():
		return constant.At(data, 0, v.Type).Expr(v.Pos, v.Type.Unqualified())
	}
	return rawLoad(varRef(v.Pos, c.constantObject(v.Pos, v.Type, data)))
}
