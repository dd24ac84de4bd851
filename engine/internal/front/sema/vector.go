package sema

import (
	"slices"
	"strings"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file spells out OpenCL's vectors element by element (OpenCL C 1.2, sections 6.1.6, 6.1.7 and 6.3).

// swizzle is a choice of several elements, which may be assigned to.
type swizzle struct {
	of    operand
	lanes []int64
}

// lanes gathers what must be evaluated once, before the elements of its operands are read.
type lanes struct {
	*checker
	pos   source.Pos
	setup []tree.Expr
}

// laneReader gives the element of an operand at an index.
type laneReader func(i int64) tree.Expr

func (c *checker) newLanes(pos source.Pos) *lanes { return &lanes{checker: c, pos: pos} }

func (l *lanes) keep(x tree.Expr) tree.Expr {
	setup, held := l.hold(x)
	l.setup = append(l.setup, setup)
	return held
}

// copyOfVector returns the place of a vector's value. Copying the whole makes one wide access of it.
func (l *lanes) copyOfVector(op operand) tree.Expr {
	temp := l.materialize(l.value(op))
	l.setup = append(l.setup, temp)
	return varRef(l.pos, temp.Var)
}

// read takes a vector, or a scalar that stands for a vector of copies of type elem.
func (l *lanes) read(op operand, elem *types.Type) laneReader {
	if !op.is(types.Vector) {
		scalar := l.keep(l.copyInit(op, elem))
		return func(int64) tree.Expr { return scalar }
	}
	vector := op.x
	if _, named := vector.(*tree.VarRef); !named {
		vector = l.copyOfVector(op)
	}
	return func(i int64) tree.Expr { return rawLoad(index(l.pos, vector, longConst(l.pos, i))) }
}

// build returns the vector of type t that has each element.
func (l *lanes) build(t *types.Type, each laneReader) operand {
	whole := &tree.Aggregate{Typed: valueAt(l.pos, t), ZeroFirst: t.Len%2 != 0}
	for i := range t.Len {
		whole.Parts = append(whole.Parts, tree.Part{Offset: i * t.Elem.Size(), Value: convertScalar(each(i), t.Elem)})
	}
	return l.finish(whole)
}

func (l *lanes) finish(x tree.Expr) operand { return operandOf(sequence(append(l.setup, x)...)) }

func (c *checker) splat(op operand, t *types.Type) tree.Expr {
	l := c.newLanes(op.pos)
	return l.build(t, l.read(op, t.Elem)).x
}

func (c *checker) vectorLit(e *syntax.VectorLit) operand {
	t, parts := c.typeID(e.Type), c.exprs(e.Elems)
	if len(parts) == 1 || t.Kind != types.Vector {
		return operandOf(c.directInit(parts, t, e.Pos))
	}
	l := c.newLanes(e.Pos)
	var elements []tree.Expr
	for _, part := range parts {
		each, count := l.read(part, t.Elem), int64(1)
		if part.is(types.Vector) {
			if count = part.x.Type().Len; !types.Similar(part.x.Type().Elem, t.Elem) {
				panic(c.errorf(part.pos, "a '%s' cannot be part of a '%v'", part.describe(), t))
			}
		}
		for i := range count {
			elements = append(elements, each(i))
		}
	}
	if int64(len(elements)) != t.Len {
		panic(c.errorf(e.Pos, "a '%v' has %d elements, not %d", t, t.Len, len(elements)))
	}
	return l.build(t, func(i int64) tree.Expr { return elements[i] })
}

// selectedLanes returns nil if name does not choose among length elements.
func selectedLanes(name string, length int64) (chosen []int64) {
	half := (length + 1) / 2
	if run, ok := map[string][2]int64{"lo": {0, 1}, "hi": {half, 1}, "even": {0, 2}, "odd": {1, 2}}[name]; ok {
		for i := range half {
			chosen = append(chosen, run[0]+i*run[1])
		}
		return chosen
	}
	letters := "xyzw"
	if strings.Trim(name, "rgba") == "" {
		letters = "rgba"
	}
	if digits, ok := strings.CutPrefix(strings.ToLower(name), "s"); ok {
		name, letters = digits, "0123456789abcdef"
	}
	for _, letter := range name {
		lane := int64(strings.IndexRune(letters, letter))
		if chosen = append(chosen, lane); lane < 0 || lane >= length {
			return nil
		}
	}
	if !slices.Contains([]int{1, 2, 3, 4, 8, 16}, len(chosen)) {
		return nil
	}
	return chosen
}

func (c *checker) swizzleOf(object operand, name *syntax.Name) operand {
	t := object.x.Type()
	chosen := selectedLanes(name.Ident, t.Len)
	if chosen == nil {
		panic(c.errorf(name.Pos, "'%v' has no elements named '%s'", t.Unqualified(), name.Ident))
	}
	if outer := object.swizzle; outer != nil {
		for i, lane := range chosen {
			chosen[i] = outer.lanes[min(lane, t.Len-1)]
		}
		object = outer.of
	}
	if len(chosen) == 1 {
		object = c.place(object)
		return object.part(index(name.Pos, object.x, longConst(name.Pos, chosen[0])))
	}
	l := c.newLanes(name.Pos)
	each := l.read(object, t.Elem)
	result := l.build(types.VectorOf(t.Elem, int64(len(chosen))), func(i int64) tree.Expr { return each(chosen[i]) })
	result.swizzle = &swizzle{object, chosen}
	return result
}

// maskType returns the type of a comparison of two t: signed integers of the same size, with -1 for true.
func maskType(t *types.Type) *types.Type {
	kinds := map[int64]types.Kind{1: types.Char, 2: types.Short, 4: types.Int, 8: types.Long}
	return types.VectorOf(types.Basic(kinds[t.Elem.ValueSize()]), t.Len)
}

func mask(holds tree.Expr) tree.Expr {
	return unary(holds.Position(), tree.Neg, convertScalar(holds, intType))
}

func (c *checker) vectorUnary(e *syntax.Unary, x operand) operand {
	t, l := x.x.Type(), c.newLanes(e.Pos)
	if e.Op == token.Inc || e.Op == token.Dec {
		op := token.PlusAssign
		if e.Op == token.Dec {
			op = token.MinusAssign
		}
		return c.vectorAssign(op, x, operandOf(constOf(e.Pos, intType, 1)), e.Postfix, e.Pos)
	}
	each := l.read(x, t.Elem)
	scalar := func(i int64) tree.Expr { return c.unaryOperator(e, operandOf(each(i))).x }
	if e.Op == token.Not {
		return l.build(maskType(t), func(i int64) tree.Expr { return mask(scalar(i)) })
	}
	return l.build(t, scalar)
}

func (c *checker) vectorBinary(op token.Kind, x, y operand, pos source.Pos) operand {
	if op.IsAssignment() {
		return c.vectorAssign(op, x, y, false, pos)
	}
	t, shifts := x.x.Type(), op == token.Shl || op == token.Shr
	if y = c.typed(y); t.Kind != types.Vector {
		t = y.x.Type()
	}
	if other := y.x.Type(); other.Kind == types.Vector && (other.Len != t.Len || !shifts && !types.Similar(other, t)) {
		panic(c.noOperator(op, x, y, pos).Helpf("convert one with convert_%v", t.Unqualified()))
	}
	if t.Elem.IsInteger() && (x.x.Type().IsFloat() || y.x.Type().IsFloat()) {
		panic(c.noOperator(op, x, y, pos).Helpf("convert the vector with convert_float%d", t.Len))
	}
	if t.Elem.Kind == types.Float && (x.is(types.Double) || y.is(types.Double)) && !pos.InSystemHeader() {
		panic(c.noOperator(op, x, y, pos).Helpf("make the scalar a float, as in 2.0f"))
	}
	l := c.newLanes(pos)
	left, right := l.read(x, t.Elem), l.read(y, t.Elem)
	scalar := func(i int64) tree.Expr {
		second := operandOf(right(i))
		if shifts {
			second = c.scalarBinary(token.Amp, second, operandOf(longConst(pos, 8*t.Elem.Size()-1)), pos)
		}
		return c.scalarBinary(op, operandOf(left(i)), second, pos).x
	}
	if binaryOps[op] >= tree.Eq {
		return l.build(maskType(t), func(i int64) tree.Expr { return mask(scalar(i)) })
	}
	return l.build(t, scalar)
}

// vectorAssign stores to a vector or a swizzle. The result is the new value or, if postfix, the old one.
func (c *checker) vectorAssign(op token.Kind, x, y operand, postfix bool, pos source.Pos) operand {
	t, l, whole := x.x.Type().Unqualified(), c.newLanes(pos), x
	if t.Kind != types.Vector {
		panic(c.cannotConvert(y, t))
	}
	if x.swizzle != nil {
		whole = x.swizzle.of
	}
	c.checkAssignable(whole)
	target := l.keep(whole.x)
	lane := func(i int64) tree.Expr { return index(pos, target, longConst(pos, x.swizzle.lanes[i])) }
	var old tree.Expr
	if op != token.Assign {
		current := operandOf(target)
		if x.swizzle != nil {
			current = c.newLanes(pos).build(t, func(i int64) tree.Expr { return rawLoad(lane(i)) })
		}
		old = l.copyOfVector(current)
		y = c.vectorBinary(op.WithoutAssign(), operandOf(old), y, pos)
	}
	result := l.copyOfVector(operandOf(c.copyInit(y, t)))
	if x.swizzle == nil {
		l.setup = append(l.setup, assign(pos, target, rawLoad(result)))
	} else {
		if chosen := x.swizzle.lanes; len(slices.Compact(slices.Sorted(slices.Values(chosen)))) < len(chosen) {
			panic(c.errorf(pos, "this assigns to one element twice"))
		}
		for i := range t.Len {
			l.setup = append(l.setup, assign(pos, lane(i), rawLoad(index(pos, result, longConst(pos, i)))))
		}
	}
	if postfix {
		result = old
	}
	return l.finish(result).asXValue()
}

func (op operand) asXValue() operand {
	op.xvalue = true
	return op
}

// vectorSelect is ?: on a vector, which chooses by the top bit of each element.
func (c *checker) vectorSelect(cond, then, otherwise operand, pos source.Pos) operand {
	tests := cond.x.Type()
	var t *types.Type
	switch a, b := then.x.Type(), otherwise.x.Type(); {
	case a.Kind == types.Vector && (b.Kind != types.Vector || types.Similar(a, b)):
		t = a
	case b.Kind == types.Vector && a.Kind != types.Vector:
		t = b
	case isNumber(a) && isNumber(b):
		t = types.VectorOf(commonArithmetic(a, b), tests.Len)
	}
	if t == nil || t.Len != tests.Len || !tests.Elem.IsInteger() {
		panic(c.errorf(pos, "a '%v' cannot choose between '%s' and '%s'", tests, then.describe(), otherwise.describe()))
	}
	l, signed := c.newLanes(pos), maskType(tests).Elem
	test, yes, no := l.read(cond, tests.Elem), l.read(then, t.Elem), l.read(otherwise, t.Elem)
	return l.build(t, func(i int64) tree.Expr {
		return conditional(pos, binaryOp(pos, tree.Lt, convertScalar(test(i), signed), zeroOf(pos, signed)), yes(i), no(i))
	})
}
