package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/types"
)

// This file expands parameter packs [temp.variadic].

// pack is a template or function parameter pack.
type pack struct{ elements []element }

// element is one member of a pack. An open one is a pattern that stands for any number of them.
type element struct {
	entity entity
	open   bool
}

// packElement is what a pack's name means inside its expansion.
type packElement struct {
	pack  *pack
	index int
}

func expansionOf(t *types.Type) *types.Type { return &types.Type{Kind: types.Expansion, Elem: t} }

func (c *checker) packNamed(ident string) *pack {
	switch e := c.visible(ident).(type) {
	case *pack:
		return e
	case *packElement:
		return e.pack
	}
	return nil
}

// expand calls each once for every element of the packs that pattern names [temp.variadic].
func (c *checker) expand(pattern syntax.Node, each func(open bool)) {
	packs := map[string]*pack{}
	var first *pack
	for _, ident := range c.mentioned(pattern).Unexpanded {
		p := c.packNamed(ident)
		switch {
		case p == nil:
			continue
		case first == nil:
			first = p
		case len(p.elements) != len(first.elements) && c.pattern:
			panic(errDependent)
		case len(p.elements) != len(first.elements):
			panic(c.errorf(pattern.Position(), "the packs in this expansion have %d and %d elements", len(first.elements), len(p.elements)))
		}
		packs[ident] = p
	}
	if first == nil {
		panic(c.errorf(pattern.Position(), "'...' follows something that names no parameter pack"))
	}
	outer := c.scope
	defer func() { c.scope = outer }()
	for i := range first.elements {
		c.scope = outer.nested(templateScope)
		open := false
		for ident, p := range packs {
			c.scope.bind(ident, &packElement{p, i})
			open = open || p.elements[i].open
		}
		each(open)
	}
}

func (c *checker) expandIf(isPack bool, pattern syntax.Node, each func(open bool)) {
	if isPack {
		c.expand(pattern, each)
	} else {
		each(false)
	}
}

func (c *checker) sizeofPack(e *syntax.SizeofPack) operand {
	p := c.packNamed(e.Name)
	if p == nil {
		panic(c.errorf(e.Pos, "'%s' is not a parameter pack", e.Name))
	}
	if slices.ContainsFunc(p.elements, func(e element) bool { return e.open }) {
		panic(errDependent)
	}
	return operandOf(sizeConst(e.Pos, int64(len(p.elements))))
}

func (c *checker) fold(e *syntax.Fold) operand {
	hasPack := func(x syntax.Expr) bool {
		return x != nil && slices.ContainsFunc(c.mentioned(x).Unexpanded, func(ident string) bool { return c.packNamed(ident) != nil })
	}
	fromRight := hasPack(e.Left) || e.Right == nil
	var list []syntax.Expr
	for i, side := range []syntax.Expr{e.Left, e.Right} {
		switch {
		case side != nil && fromRight == (i == 0):
			list = append(list, &syntax.Expansion{X: side})
		case side != nil:
			list = append(list, side)
		}
	}
	ops := c.exprs(list)
	switch {
	case len(ops) > 0:
	case e.Op == token.AndAnd || e.Op == token.OrOr:
		return operandOf(boolConst(e.Pos, e.Op == token.AndAnd))
	case e.Op == token.Comma:
		return operandOf(nothing(e.Pos))
	default:
		panic(c.errorf(e.Pos, "an empty pack cannot be folded with '%v'", e.Op))
	}
	if fromRight {
		slices.Reverse(ops)
	}
	result := ops[0]
	for _, op := range ops[1:] {
		if fromRight {
			result = c.binaryOperator(e.Op, op, result, e.Pos)
		} else {
			result = c.binaryOperator(e.Op, result, op, e.Pos)
		}
	}
	result.declared = nil
	return result
}
