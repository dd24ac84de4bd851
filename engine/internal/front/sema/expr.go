package sema

import (
	"fmt"
	"math"
	"slices"

	"warpbook/engine/internal/front/constant"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file takes each expression to its checker, and checks literals and sizeof.

// expr checks an expression.
func (c *checker) expr(e syntax.Expr) operand {
	var op operand
	switch e := e.(type) {
	case *syntax.Name:
		op = c.nameExpr(e)
	case *syntax.Paren:
		op = c.expr(e.X)
		op.declared = nil
		return op
	case *syntax.Unary:
		op = c.unaryExpr(e)
	case *syntax.Binary:
		op = c.binaryExpr(e)
	case *syntax.Conditional:
		op = c.conditionalExpr(e)
	case *syntax.Call:
		op = c.callExpr(e)
	case *syntax.Index:
		op = c.indexExpr(c.expr(e.X), c.expr(e.Index), e.Pos)
	case *syntax.Member:
		op = c.memberExpr(e)
	case *syntax.Cast:
		op = c.castExpr(e)
	case *syntax.Construct:
		op = c.constructExpr(e)
	case *syntax.InitList:
		op.list = c.bracedList(e)
	case *syntax.This:
		op.x = c.thisPointer(e.Pos)
	default:
		if op = c.literal(e); op.x == nil {
			op = c.rareExpr(e)
		}
	}
	op.pos = e.Position()
	return op
}

// rareExpr checks the expressions that are left, most of which start with a keyword.
func (c *checker) rareExpr(e syntax.Expr) operand {
	switch e := e.(type) {
	case *syntax.Launch:
		return c.launch(e)
	case *syntax.Lambda:
		return c.lambda(e)
	case *syntax.Sizeof:
		return c.sizeof(e)
	case *syntax.SizeofPack:
		return c.sizeofPack(e)
	case *syntax.Requires:
		return operandOf(boolConst(e.Pos, c.unmet(e) == nil))
	case *syntax.Fold:
		return c.fold(e)
	case *syntax.New:
		return c.newExpr(e)
	case *syntax.Delete:
		return c.deleteExpr(e)
	case *syntax.Throw:
		return c.throwExpr(e)
	case *syntax.Typeid:
		return c.typeid(e)
	case *syntax.Noexcept:
		return c.noexcept(e)
	case *syntax.Trait:
		return c.trait(e)
	case *syntax.Offsetof:
		return c.offsetof(e)
	case *syntax.VectorLit:
		return c.vectorLit(e)
	case *syntax.StmtExpr:
		return c.statementExpr(e)
	case *syntax.UserLit:
		return c.userLiteral(e)
	case *syntax.Expansion, *syntax.Designated:
		panic(c.errorf(e.Position(), "this belongs in a list"))
	}
	panic(fmt.Sprintf("%v: unknown expression %T", e.Position(), e))
}

// exprs checks a list of expressions, and expands the packs among them.
func (c *checker) exprs(list []syntax.Expr) []operand {
	ops := make([]operand, 0, len(list))
	for _, e := range list {
		ops = c.appendExpr(ops, e)
	}
	return ops
}

func (c *checker) appendExpr(ops []operand, e syntax.Expr) []operand {
	expansion, ok := e.(*syntax.Expansion)
	if !ok {
		return append(ops, c.expr(e))
	}
	c.expand(expansion.X, func(open bool) {
		if open {
			panic(errDependent)
		}
		ops = append(ops, c.expr(expansion.X))
	})
	return ops
}

func (c *checker) bracedList(e *syntax.InitList) *braced {
	list := &braced{elems: make([]operand, 0, len(e.Elems))}
	for _, elem := range e.Elems {
		if d, ok := elem.(*syntax.Designated); ok {
			at := designator{field: d.Field, hasIndex: d.Index != nil}
			if at.hasIndex {
				at.index = c.integerConstant(d.Index, "a designator")
			}
			gap := make([]designator, len(list.elems)-len(list.designators))
			list.designators, elem = append(append(list.designators, gap...), at), d.Value
		}
		list.elems = c.appendExpr(list.elems, elem)
	}
	return list
}

func characterType(kind token.Kind) *types.Type {
	switch kind {
	case token.WChar:
		return types.Basic(types.WChar)
	case token.Char16:
		return types.Basic(types.Char16)
	case token.Char32:
		return types.Basic(types.Char32)
	case token.Int:
		return intType
	}
	return charType
}

// literal returns the zero operand if e is not a literal.
func (c *checker) literal(e syntax.Expr) operand {
	switch e := e.(type) {
	case *syntax.IntLit:
		return operand{x: constOf(e.Pos, integerLiteralType(e), e.Value), literal: e.Value == 0}
	case *syntax.FloatLit:
		t := doubleType
		switch e.Suffix {
		case 'f', 'h':
			t = types.Basic(types.Float)
		case 'l':
			t = types.Basic(types.LongDouble)
		}
		return operand{x: constOf(e.Pos, t, constant.FromFloat(e.Value, t))}
	case *syntax.CharLit:
		t := characterType(e.Kind)
		return operand{x: constOf(e.Pos, t, constant.Normalize(uint64(e.Value), t)), literal: e.Value == 0 && !c.isHostCode()}
	case *syntax.StringLit:
		return c.stringLiteral(e.Pos, e.Value, characterType(e.Kind))
	case *syntax.BoolLit:
		return operand{x: boolConst(e.Pos, e.Value), literal: !e.Value && c.openCL}
	case *syntax.Nullptr:
		return operand{x: constOf(e.Pos, types.Basic(types.Nullptr), 0)}
	}
	return operand{}
}

func (c *checker) stringLiteral(pos source.Pos, bytes string, elem *types.Type) operand {
	return operand{x: varRef(pos, c.stringObject(pos, bytes, elem)), pos: pos, literal: true}
}

// integerLiteralType returns the first type that the suffix allows and the value fits [lex.icon].
func integerLiteralType(e *syntax.IntLit) *types.Type {
	wide := types.Long
	if e.Longs == 2 {
		wide = types.LongLong
	}
	switch {
	case e.Longs == 0 && !e.Unsigned && e.Value <= math.MaxInt32:
		return intType
	case e.Longs == 0 && (e.Unsigned || !e.Decimal) && e.Value <= math.MaxUint32:
		return types.Basic(types.UInt)
	case e.Unsigned || e.Value > math.MaxInt64:
		return types.Basic(wide + 1)
	}
	return types.Basic(wide)
}

func (c *checker) userLiteral(e *syntax.UserLit) operand {
	set := &overloadSet{ident: `operator""` + e.Suffix}
	if set.list = functionsOf(c.lookup(set.ident, anyName)); set.list == nil {
		panic(c.errorf(e.Pos, "'%s' is not a known suffix for this literal", e.Suffix))
	}
	args := []operand{c.expr(e.Value)}
	takes := func(kind types.Kind) bool {
		return slices.ContainsFunc(set.list, func(fn *function) bool { return fn.takesCount(1) && fn.pattern().Params[0].Kind == kind })
	}
	switch {
	case args[0].isString():
		args = append(args, operandOf(sizeConst(e.Pos, args[0].x.Type().Len-1)))
	case e.Digits == "" || takes(args[0].x.Type().Kind):
	case takes(types.Pointer):
		args[0] = c.stringLiteral(e.Pos, e.Digits, charType)
	case set.list[0].template != nil: // it takes the spelling as a pack of characters [lex.ext]
		args, set.hasArgs = nil, true
		for _, digit := range e.Digits {
			set.args = append(set.args, types.Arg{Kind: types.ValueArg, Type: charType, Bits: uint64(digit)})
		}
	}
	return c.callSet(set, args, e.Pos)
}

// isTypeName reports whether what was parsed as an expression is the name of a type.
func (c *checker) isTypeName(e syntax.Expr) bool {
	name, ok := syntax.Unparen(e).(*syntax.Name)
	if !ok {
		return false
	}
	found, _ := c.find(name, anyName)
	return namesType(found)
}

// unevaluatedOperand returns what sizeof or typeid is asked about, of which either id or e is given.
func (c *checker) unevaluatedOperand(id *syntax.TypeID, e syntax.Expr) operand {
	if id == nil && c.isTypeName(e) {
		id = syntax.TypeNamed(syntax.Unparen(e).(*syntax.Name))
	}
	if id != nil {
		return fake(c.typeID(id), id.Pos)
	}
	defer c.restore(c.env)
	c.unevaluated = true
	return c.typed(c.expr(e))
}

func (c *checker) sizeof(e *syntax.Sizeof) operand {
	op := c.unevaluatedOperand(e.Type, e.X)
	t := op.x.Type()
	if bitField(op.x) != nil {
		panic(c.errorf(e.Pos, "a bit-field has no size in bytes"))
	}
	if ref, ok := op.x.(*tree.VarRef); ok && e.Op == token.Alignof {
		return operandOf(sizeConst(e.Pos, ref.Var.Align()))
	}
	if op.extents != nil && t.Kind == types.Array && e.Op == token.Sizeof {
		return operandOf(c.extent(op.extents[0], e.Pos))
	}
	if t.Kind != types.Void || c.trial {
		c.complete(t, e.Pos)
	}
	if e.Op == token.Alignof {
		return operandOf(sizeConst(e.Pos, t.Align()))
	}
	return operandOf(sizeConst(e.Pos, t.Size()))
}
