package sema

import (
	"math"
	"slices"
	"strings"

	"warpbook/engine/internal/front/constant"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file checks the built-ins that no header could declare.

// typeAndValue checks the two operands of a built-in, of which the type is the one at typeAt.
func (c *checker) typeAndValue(e *syntax.Trait, typeAt int) (*types.Type, operand) {
	if len(e.Args) != 2 || e.Args[1-typeAt].Expr == nil {
		panic(c.errorf(e.Pos, "'%s' takes a type and a value", e.Name))
	}
	t := c.unevaluatedOperand(e.Args[typeAt].Type, e.Args[typeAt].Expr).x.Type()
	return c.complete(t, e.Pos), c.typed(c.expr(e.Args[1-typeAt].Expr))
}

func (c *checker) bitCast(e *syntax.Trait) operand {
	t, op := c.typeAndValue(e, 0)
	from := c.complete(op.x.Type(), e.Pos)
	if from.Size() != t.Size() {
		panic(c.errorf(e.Pos, "'%v' and '%v' differ in size, so one cannot be read as the other", from, t))
	}
	if from.Kind != types.Array {
		op = operandOf(c.value(op))
	}
	if known, ok := op.x.(*tree.Const); ok && t.IsArithmetic() {
		return operandOf(constOf(e.Pos, t, constant.Normalize(known.Bits, t)))
	}
	copied := c.place(op).x
	if temp, ok := copied.(*tree.Temp); ok {
		temp.Var.MinAlign = t.Align()
	}
	return operandOf(rawLoad(view(copied, t, 0)))
}

// vaArg reads a slot as variadicSlots filled it, and moves the list on.
func (c *checker) vaArg(e *syntax.Trait) operand {
	t, list := c.typeAndValue(e, 1)
	if !types.Similar(list.x.Type(), charPtr) || t.IsComposite() && t.Size() > tree.SlotBytes {
		panic(c.errorf(e.Pos, "va_arg needs a va_list, and a type of at most %d bytes", tree.SlotBytes))
	}
	c.checkAssignable(list)
	slot := &tree.Update{Typed: valueAt(e.Pos, charPtr), Op: tree.Add, Target: list.x, Value: longConst(e.Pos, tree.SlotBytes), Via: charPtr, Postfix: true}
	if t.IsFloat() {
		return operandOf(convertScalar(rawLoad(view(deref(e.Pos, slot), doubleType, 0)), t))
	}
	return operandOf(rawLoad(view(deref(e.Pos, slot), t, 0)))
}

func (c *checker) vaStart(list operand, pos source.Pos) tree.Expr {
	if c.body == nil || c.body.fn == nil || !c.body.fn.Sig.Variadic {
		panic(c.errorf(pos, "va_start belongs in a function whose parameters end with '...'"))
	}
	params := c.body.fn.Params
	c.checkAssignable(list)
	return convertScalar(assign(pos, list.x, c.copyInit(operandOf(read(pos, params[len(params)-1])), list.x.Type())), voidType)
}

func (c *checker) offsetof(e *syntax.Offsetof) operand {
	object := operandOf(deref(e.Pos, constOf(e.Pos, types.PointerTo(c.typeID(e.Type)), 0)))
	address := c.address(c.designated(object, e.Path), e.Pos).x
	if value, failure := c.evaluator.Scalar(address); failure == nil {
		return operandOf(sizeConst(e.Pos, int64(value.Bits)))
	}
	return operandOf(convertScalar(address, sizeType))
}

// designated follows a path such as a.b[2] from an object.
func (c *checker) designated(object operand, path syntax.Expr) operand {
	name, _ := path.(*syntax.Name)
	switch path := path.(type) {
	case *syntax.Index:
		return c.indexExpr(c.designated(object, path.X), c.expr(path.Index), path.Pos)
	case *syntax.Member:
		object, name = c.designated(object, path.X), path.Name
	}
	if cl := c.operandClass(object); cl != nil && name != nil {
		if f, ok := c.findMember(cl, &name.Segment).(*field); ok {
			return c.fieldOperand(object, f, name.Pos)
		}
	}
	panic(c.errorf(path.Position(), "offsetof needs a field of '%v' here", object.x.Type()))
}

// builtinCall checks a call of one of GCC's built-in functions that the headers do not declare, if ident names one.
func (c *checker) builtinCall(ident string, e *syntax.Call) (result operand, ok bool) {
	name, ok := strings.CutPrefix(ident, "__builtin_")
	if !ok {
		return operand{}, false
	}
	args := c.exprs(e.Args)
	first := func() operand {
		if len(args) == 0 {
			panic(c.wrongCount(ident, 1, 1, 0, e.Pos))
		}
		return c.typed(args[0])
	}
	switch name {
	case "va_start":
		return operandOf(c.vaStart(first(), e.Pos)), true
	case "expect":
		return operandOf(c.copyInit(first(), longType)), true
	case "addressof":
		return c.address(first(), e.Pos), true
	case "constant_p":
		_, failure := c.evaluator.Scalar(c.condition(first()))
		return operandOf(constOf(e.Pos, intType, constant.Bool(failure == nil))), true
	case "prefetch":
		return operandOf(convertScalar(c.value(first()), voidType)), true
	}
	if x := specialFloat(name, e.Pos); x != nil {
		return operandOf(x), true
	}
	// The rest are the C library's functions under a second name.
	list := slices.DeleteFunc(slices.Clone(functionsOf(c.lookupIn(c.global, name, anyName))), func(fn *function) bool { return !fn.Pos.InSystemHeader() })
	if len(list) > 0 {
		return c.callSet(&overloadSet{ident: name, list: list}, args, e.Pos), true
	}
	return operand{}, false
}

func specialFloat(name string, pos source.Pos) tree.Expr {
	quietNaN, infinity := math.Float64frombits(0x7FF8<<48), math.Inf(1)
	for stem, value := range map[string]float64{"inf": infinity, "huge_val": infinity, "nan": quietNaN} {
		for suffix, kind := range map[string]types.Kind{"": types.Double, "f": types.Float, "l": types.LongDouble} {
			if t := types.Basic(kind); name == stem+suffix {
				return constOf(pos, t, constant.FromFloat(value, t))
			}
		}
	}
	return nil
}
