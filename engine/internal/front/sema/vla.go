package sema

import (
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// g++ lets host code declare an array whose sizes are not constants. Here it lives on the heap,
// and its type is a flat array of unknown length: its operands carry the sizes of its rows.

// variableShape returns the elements and the extents of an array whose type ends with a size that is not a constant, or nils.
func (c *checker) variableShape(base *types.Type, derived []syntax.Derivation, pos source.Pos) (elem *types.Type, extents []*variable) {
	if base == nil || c.body == nil || c.body.block == nil || c.space() == tree.Device || c.pattern {
		return nil, nil
	}
	fixed := len(derived)
	for i := fixed - 1; i >= 0; i-- {
		array, ok := derived[i].(*syntax.Array)
		if !ok || array.Len == nil {
			break
		}
		if failure := c.attempt(func() { c.integerConstant(array.Len, "") }); failure != nil && failure.notConstant {
			fixed = i
		}
	}
	if fixed == len(derived) {
		return nil, nil
	}
	elem = c.complete(c.concrete(c.derive(base, derived[:fixed]), pos), pos)
	bytes := sizeConst(pos, elem.Size())
	for _, dimension := range derived[fixed:] {
		length := c.copyInit(c.expr(dimension.(*syntax.Array).Len), sizeType)
		extent := c.hiddenVariable(sizeType, copyFrom(operandOf(binaryOp(pos, tree.Mul, length, bytes))))
		extents, bytes = append([]*variable{extent}, extents...), read(pos, extent.Var)
	}
	return elem, extents
}

// rowPointer is variableShape for a pointer to such an array. Its own extent, which is the first, is nil.
func (c *checker) rowPointer(base *types.Type, derived []syntax.Derivation, pos source.Pos) (t *types.Type, extents []*variable) {
	last := len(derived) - 1
	if last < 1 {
		return nil, nil
	}
	if pointer, ok := derived[last].(*syntax.Pointer); ok {
		if elem, rows := c.variableShape(base, derived[:last], pos); elem != nil {
			return c.pointerType(types.ArrayOf(elem, types.Unbounded), pointer), append([]*variable{nil}, rows...)
		}
	}
	return nil, nil
}

// variableLengthArray declares such an array or a pointer to one, and reports whether the declarator was either.
func (c *checker) variableLengthArray(spec *syntax.Specifiers, d *syntax.Declarator, base *types.Type) bool {
	if c.scope.kind != blockScope || spec.Flags != 0 {
		return false
	}
	pos := d.Pos
	if t, extents := c.rowPointer(base, d.Derived, pos); t != nil {
		v := c.bindVariable(c.newVariable(spec, d, t, declContext{}), d)
		v.extents = extents
		c.defineVariable(v, d, nil)
		return true
	}
	elem, extents := c.variableShape(base, d.Derived, pos)
	if elem == nil {
		return false
	}
	t, bytes := types.ArrayOf(elem, types.Unbounded), read(pos, extents[0].Var)
	storage := convertScalar(c.callLibrary(pos, []string{"malloc"}, bytes), types.PointerTo(t))
	v := c.bindReference(d.Name.Ident, pos, t, operandOf(deref(pos, storage)))
	v.extents = extents
	first := convertScalar(read(pos, v.Var), types.PointerTo(elem))
	count := convertScalar(binaryOp(pos, tree.Div, bytes, sizeConst(pos, max(elem.Size(), 1))), longType)
	c.emitCleanup(c.callLibrary(pos, []string{"free"}, convertScalar(first, voidPtr)), false)
	init := c.initializerOf(d.Init, pos)
	if len(extents) > 1 && len(init.args) > 0 && !isBlank(init.args[0]) {
		panic(c.unsupported(pos, "values in the initialiser of an array with rows of variable length"))
	}
	if len(extents) > 1 && len(init.args) > 0 {
		init.args[0].list = &braced{}
	}
	c.emitExpr(c.initElements(first, count, init))
	c.emitCleanup(c.destroyElements(first, count), false)
	return true
}

// isBlank reports whether an initialiser is like {} or {{0}}.
func isBlank(op operand) bool {
	if op.list == nil {
		return tree.IsZero(op.x)
	}
	return len(op.list.elems) == 0 || len(op.list.elems) == 1 && isBlank(op.list.elems[0])
}

func (c *checker) extent(v *variable, pos source.Pos) tree.Expr {
	return rawLoad(c.variableOperand(v, pos).x)
}

// advanceRows returns a pointer to the row numbered i of an array, or of a pointer, that has rows of variable length.
func (c *checker) advanceRows(rows operand, i tree.Expr, pos source.Pos) operand {
	t := rows.x.Type()
	if t.Kind == types.Array {
		t = types.PointerTo(t)
	}
	offset := binaryOp(pos, tree.Mul, convertScalar(i, longType), convertScalar(c.extent(rows.extents[1], pos), longType))
	return operand{x: byteOffset(c.value(rows), offset, t), pos: pos, extents: append([]*variable{nil}, rows.extents[1:]...)}
}

func (c *checker) variableRow(rows operand, i tree.Expr, pos source.Pos) operand {
	return operand{x: deref(pos, c.advanceRows(rows, i, pos).x), pos: pos, extents: rows.extents[1:]}
}
