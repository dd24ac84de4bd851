package sema

import (
	"warpbook/engine/diag"
	"warpbook/engine/internal/front/constant"
	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file turns the syntax of types into types, or into patterns.

// autoType is the pattern for "auto": the one parameter of an imaginary template.
var autoType = &types.Type{Kind: types.Param}

// typeID returns a type that an expression needs.
func (c *checker) typeID(id *syntax.TypeID) *types.Type {
	if c.isHostCode() {
		c.forbid(&id.Specifiers, ^syntax.Flags(0), "a type by itself")
	}
	return c.concrete(c.typePattern(id), id.Pos)
}

func (c *checker) concrete(t *types.Type, pos source.Pos) *types.Type {
	switch {
	case !t.Dependent():
		return t
	case c.pattern:
		panic(errDependent)
	}
	panic(c.errorf(pos, "'auto' is not allowed here"))
}

// typePattern returns a type that may depend on placeholders.
func (c *checker) typePattern(id *syntax.TypeID) *types.Type {
	return c.derive(c.specifierType(&id.Specifiers, nil), id.Derived)
}

// specifierType applies the attributes of a declarator too, as they may make a vector.
func (c *checker) specifierType(spec *syntax.Specifiers, attrs syntax.Attributes) *types.Type {
	var t *types.Type
	switch s := spec.Type.(type) {
	case nil:
		panic(c.errorf(spec.Pos, "this declaration has no type"))
	case *syntax.Builtin:
		t = c.builtinType(s)
	case *syntax.ClassSpec:
		t = c.orOpaque(s, func() *types.Type { return c.classSpecifier(s, false) })
	case *syntax.EnumSpec:
		t = c.enumSpecifier(s)
	case *syntax.Auto:
		if t = autoType; c.pattern {
			t = c.opaque(s)
		}
	case *syntax.Decltype:
		t = c.orOpaque(s, func() *types.Type { return c.decltype(s) })
	case *syntax.Name:
		t = c.orOpaque(s, func() *types.Type { return c.namedType(c.mustFindUntagged(s), &s.Segment) })
	}
	if spec.Quals.Has(types.Restrict) && (t.IsArithmetic() || t.Kind == types.Record) && !c.scope.inInstance() {
		panic(c.errorf(spec.Pos, "only a pointer can be __restrict__").Helpf("write it after the star, as in '%v* __restrict__ name'", t))
	}
	return c.vectorized(c.vectorized(t, spec.Attrs), attrs).Qualified(spec.Quals)
}

// orOpaque returns what work gives or, if that has to wait for template arguments, a pattern that matches anything.
func (c *checker) orOpaque(node syntax.Node, work func() *types.Type) *types.Type {
	if !c.pattern {
		return work()
	}
	var t *types.Type
	if failure := c.attempt(func() { t = work() }); failure != nil && failure != errDependent {
		panic(failure)
	}
	if t == nil || t.Kind == types.Opaque {
		return c.opaque(node)
	}
	return t
}

// opaque patterns are identical if they are written alike, which tells a redeclaration from an overload.
func (c *checker) opaque(node syntax.Node) *types.Type {
	return &types.Type{Kind: types.Opaque, Len: int64(c.fingerprint(node))}
}

var fundamentalKinds = map[token.Kind]types.Kind{
	token.Void: types.Void, token.Bool: types.Bool, token.Char: types.Char, token.WChar: types.WChar,
	token.Char16: types.Char16, token.Char32: types.Char32, token.Short: types.Short, token.Int: types.Int,
	token.Long: types.Long, token.Float: types.Float, token.Double: types.Double,
}

func (c *checker) builtinType(b *syntax.Builtin) *types.Type {
	kind := fundamentalKinds[b.Kind]
	switch {
	case b.Kind == token.Int128:
		signed := types.Arg{Kind: types.ValueArg, Type: boolType, Bits: constant.Bool(!b.Unsigned)}
		return c.namedTemplateType(c.library(b.Pos, runtimeNamespace, "int128"), signed, b.Pos)
	case kind == types.Double && b.Longs > 0:
		kind = types.LongDouble
	case b.Longs > 1:
		kind = types.LongLong
	case kind == types.Char && (b.Signed || b.Unsigned):
		kind = types.SChar
	}
	if b.Unsigned {
		kind++ // each unsigned kind follows its signed one
	}
	return types.Basic(kind)
}

func (c *checker) vectorized(t *types.Type, attrs syntax.Attributes) *types.Type {
	if attr := attrs.Find("vector_size"); attr != nil && len(attr.Args) == 1 {
		bytes := c.integerConstant(attr.Args[0], "the size of a vector")
		if !t.IsArithmetic() || bytes < 2*t.Size() || bytes&(bytes-1) != 0 || bytes > 1024 {
			panic(c.errorf(attr.Pos, "there is no vector of '%v' that takes %d bytes", t, bytes))
		}
		return types.VectorOf(t.Unqualified(), bytes/t.Size()).Qualified(t.Quals)
	}
	attr := attrs.Find("ext_vector_type")
	if attr == nil || len(attr.Args) != 1 {
		return t
	}
	length := c.templateArg(syntax.TemplateArg{Expr: attr.Args[0]})
	vector := types.VectorOf(t.Unqualified(), int64(length.Bits))
	if length.Dependent() {
		vector.Pattern = &types.Pattern{Args: []types.Arg{length}}
	}
	return vector.Qualified(t.Quals)
}

// namedType returns the type that an entity, with the segment's template arguments, stands for.
func (c *checker) namedType(e entity, seg *syntax.Segment) *types.Type {
	if seg.HasArgs {
		e = c.asTemplate(e)
	}
	switch e := e.(type) {
	case *typeName:
		if seg.HasArgs {
			panic(c.errorf(seg.Pos, "'%s' is not a template", seg.Ident))
		}
		c.heed(e.marks, seg.Ident, seg.Pos)
		return e.t
	case *placeholder:
		if seg.HasArgs && e.t.Kind == types.Param {
			return &types.Type{Kind: types.Applied, Len: e.t.Len, Pattern: &types.Pattern{Args: c.templateArgs(seg.Args)}}
		}
		panic(errDependent)
	case *template:
		if e.kind == variableTemplate {
			break
		}
		c.heed(e.marks, seg.Ident, seg.Pos)
		if !seg.HasArgs {
			panic(c.errorf(seg.Pos, "the template '%s' needs arguments here", seg.Ident))
		}
		return c.applyTemplate(e, c.templateArgs(seg.Args), seg.Pos)
	}
	panic(c.errorf(seg.Pos, "'%s' is not a type", seg.Ident))
}

// asTemplate turns the injected name of a specialisation into its template.
func (c *checker) asTemplate(e entity) entity {
	if name, ok := e.(*typeName); ok && name.injected && name.t.Class.Name.Template != nil {
		return c.named[name.t.Class.Name.Template]
	}
	return e
}

// namesType reports whether a name parsed as an expression is really a type or a template of types.
func namesType(e entity) bool {
	switch e := e.(type) {
	case *typeName:
		return true
	case *template:
		return e.kind != variableTemplate
	}
	return false
}

func (c *checker) decltype(d *syntax.Decltype) *types.Type {
	defer c.restore(c.env)
	c.unevaluated = true
	if name, ok := d.X.(*syntax.Name); ok && d.Typeof {
		if e, _ := c.find(name, anyName); namesType(e) {
			return c.namedType(e, &name.Segment)
		}
	}
	op := c.typed(c.expr(d.X))
	if d.Typeof {
		return op.x.Type()
	}
	return op.decltype()
}

func (c *checker) derive(t *types.Type, derived []syntax.Derivation) *types.Type {
	for _, d := range derived {
		switch d := d.(type) {
		case *syntax.Pointer:
			t = c.pointerType(t, d)
		case *syntax.Reference:
			if t.Kind == types.Void {
				panic(c.errorf(d.Pos, "there is no reference to void"))
			}
			kind := types.LValueRef
			if d.RValue {
				kind = types.RValueRef
			}
			t = types.ReferenceTo(t, kind).Qualified(d.Quals)
		case *syntax.Array:
			t = c.arrayType(t, d)
		case *syntax.Function:
			sig, _ := c.signature(t, d, nil)
			if t = types.FunctionOf(sig); countParts(t) > maxTypeParts {
				panic(stop{limitf(d.Pos, "this function type has more than %d parts", maxTypeParts)})
			}
		}
	}
	return t
}

func (c *checker) pointerType(elem *types.Type, d *syntax.Pointer) *types.Type {
	if elem.IsReference() {
		panic(c.errorf(d.Pos, "there is no pointer to a reference"))
	}
	t := types.PointerTo(elem)
	t.Quals = d.Quals
	if d.Class == nil {
		return t
	}
	t.Kind = types.MemberPointer
	owner := c.specifierType(&syntax.Specifiers{Type: d.Class}, nil)
	switch {
	case owner.Dependent():
		t.Pattern = &types.Pattern{Args: []types.Arg{typeArg(owner)}}
	case owner.Kind != types.Record:
		panic(c.errorf(d.Pos, "'%v' is not a class", owner))
	}
	t.Class = owner.Class
	return t
}

func (c *checker) arrayType(elem *types.Type, d *syntax.Array) *types.Type {
	if elem.Kind == types.Void || elem.Kind == types.Function || elem.IsReference() {
		panic(c.errorf(d.Pos, "there is no array of '%v'", elem))
	}
	if elem.Kind == types.Array && elem.Len == types.Unbounded {
		panic(c.errorf(d.Pos, "only the first size of an array may be left out").
			Helpf("give the other sizes, or use a pointer and index it as [row * columns + column]"))
	}
	t := types.ArrayOf(elem, types.Unbounded)
	if d.Len == nil {
		return t
	}
	if c.pattern {
		if length := c.templateArg(syntax.TemplateArg{Expr: d.Len}); length.Dependent() {
			t.Len, t.Pattern = 0, &types.Pattern{Args: []types.Arg{length}}
			return t
		}
	}
	t.Len = c.integerConstant(d.Len, "the size of an array")
	c.checkArrayLength(t, d.Len.Position())
	return t
}

func (c *checker) checkArrayLength(t *types.Type, pos source.Pos) {
	if t.Len < 0 || t.Len == 0 && c.trial {
		panic(c.errorf(pos, "the size of an array cannot be %d", t.Len))
	}
	if !t.Dependent() && t.Len > maxObjectBytes/max(t.Elem.Size(), 1) {
		d := c.errorf(pos, "the array is larger than 256 TiB")
		d.Kind = diag.Limit
		panic(d)
	}
}

// decay returns the type of the value that reading a t gives [conv.array, conv.func, conv.lval].
func decay(t *types.Type) *types.Type {
	switch t.Kind {
	case types.Array:
		return types.PointerTo(t.Elem)
	case types.Function:
		return types.PointerTo(t)
	}
	return t.Unqualified()
}

// alignmentOf returns the greatest alignment that the attributes ask for, or 0.
func (c *checker) alignmentOf(lists ...syntax.Attributes) int64 {
	var align int64
	for _, attrs := range lists {
		for _, a := range attrs {
			if a.Name == "aligned" {
				align = max(align, c.alignment(a))
			}
		}
	}
	return align
}

func (c *checker) alignment(a *syntax.Attribute) int64 {
	if len(a.Args) == 0 {
		return 16
	}
	if name, ok := a.Args[0].(*syntax.Name); ok {
		if e := c.mustFind(name, anyName); namesType(e) {
			return c.complete(c.namedType(e, &name.Segment), name.Pos).Align()
		}
	}
	n := c.integerConstant(a.Args[0], "an alignment")
	if n < 0 || n&(n-1) != 0 || n > 1<<28 {
		panic(c.errorf(a.Pos, "an alignment must be a power of two, at most 2^28, and not %d", n))
	}
	return n
}
