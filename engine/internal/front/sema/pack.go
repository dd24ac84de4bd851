package sema

import (
	"hash/maphash"
	"reflect"
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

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

// visible finds a name among those already declared around the current point, without causing any work.
func (c *checker) visible(ident string) entity {
	for s := c.scope; s != nil; s = s.parent {
		if e := s.names[ident]; e != nil {
			return e
		}
	}
	return nil
}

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
	for _, ident := range c.mentioned(pattern).unexpanded {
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
		return x != nil && slices.ContainsFunc(c.mentioned(x).unexpanded, func(ident string) bool { return c.packNamed(ident) != nil })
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

// mentions are the unqualified names in a piece of syntax, and those of them that no inner "..." expands.
type mentions struct{ all, unexpanded []string }

func (c *checker) mentioned(node syntax.Node) *mentions {
	m := c.mentions[node]
	if m == nil {
		m = &mentions{}
		m.gather(reflect.ValueOf(node), false)
		c.mentions[node] = m
	}
	return m
}

func (m *mentions) add(ident string, expanded bool) {
	if !slices.Contains(m.all, ident) {
		m.all = append(m.all, ident)
	}
	if !expanded && !slices.Contains(m.unexpanded, ident) {
		m.unexpanded = append(m.unexpanded, ident)
	}
}

func (m *mentions) gather(v reflect.Value, expanded bool) {
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Struct {
		switch node := v.Interface().(type) {
		case *syntax.Name:
			if node != nil && len(node.Qualifier) > 0 {
				m.add(node.Qualifier[0].Ident, expanded)
			} else if node != nil {
				m.add(node.Ident, expanded)
			}
		case *syntax.Member:
			m.gather(reflect.ValueOf(node.X), expanded)
			m.gather(reflect.ValueOf(node.Name.Args), expanded)
			return
		case *syntax.This:
			m.add("this", expanded)
		case syntax.Capture:
			m.add(node.Name, expanded || node.Pack)
		case *syntax.Expansion, *syntax.Fold:
			expanded = true
		case syntax.TemplateArg:
			expanded = expanded || node.Pack
		case *syntax.Param:
			expanded = expanded || node != nil && node.Pack
		}
	}
	eachChild(v, func(child reflect.Value) { m.gather(child, expanded) })
}

var (
	positionType = reflect.TypeFor[source.Pos]()
	bodyType     = reflect.TypeFor[syntax.Body]()
)

// eachChild visits the parts of a piece of syntax, but for positions and the bodies of named functions.
func eachChild(v reflect.Value, visit func(reflect.Value)) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			visit(v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			visit(v.Index(i))
		}
	case reflect.Struct:
		if v.Type() != positionType && v.Type() != bodyType {
			for i := range v.NumField() {
				visit(v.Field(i))
			}
		}
	}
}

func (c *checker) mentionsParameter(node syntax.Node) bool {
	for s := c.scope; s != nil; s = s.parent {
		if s.kind == templateScope && slices.ContainsFunc(c.mentioned(node).all, func(ident string) bool { return s.names[ident] != nil }) {
			return true
		}
	}
	return false
}

// mentionedVariables returns the variables of enclosing blocks that a piece of syntax may name.
func (c *checker) mentionedVariables(node syntax.Node) (found []*variable) {
	for _, ident := range c.mentioned(node).all {
		elements := []element{{entity: c.visible(ident)}}
		if p := c.packNamed(ident); p != nil {
			elements = p.elements
		}
		for _, e := range elements {
			if v, ok := e.entity.(*variable); ok {
				found = append(found, v)
			}
		}
	}
	return found
}

var hashSeed = maphash.MakeSeed()

// fingerprint is equal for pieces of syntax that are written alike, whatever template parameters are called.
func (c *checker) fingerprint(node syntax.Node) uint64 {
	var h maphash.Hash
	h.SetSeed(hashSeed)
	var walk func(v reflect.Value)
	walk = func(v reflect.Value) {
		switch {
		case v.Kind() == reflect.String:
			if index, ok := c.parameterIndex(v.String()); ok {
				maphash.WriteComparable(&h, index)
			} else {
				maphash.WriteComparable(&h, v.String())
			}
		case v.Kind() == reflect.Struct:
			maphash.WriteComparable(&h, v.Type().Name())
		case v.Kind() == reflect.Bool:
			maphash.WriteComparable(&h, v.Bool())
		case v.CanInt():
			maphash.WriteComparable(&h, v.Int())
		case v.CanUint():
			maphash.WriteComparable(&h, v.Uint())
		}
		eachChild(v, walk)
	}
	walk(reflect.ValueOf(node))
	return h.Sum64()
}

// parameterIndex reports which template parameter a name stands for while patterns are formed.
func (c *checker) parameterIndex(ident string) (index int64, ok bool) {
	e := c.visible(ident)
	if p := c.packNamed(ident); p != nil && len(p.elements) == 1 {
		e = p.elements[0].entity
	}
	switch e := e.(type) {
	case *typeName:
		return e.t.Len, e.t.Kind == types.Param
	case *placeholder:
		return e.t.Len, e.t.Kind == types.Param
	}
	return 0, false
}
