package sema

import (
	"slices"

	"warpbook/engine/internal/front/syntax"
	"warpbook/engine/internal/front/token"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file takes each declaration to its checker, and checks the simpler ones.

// declContext is what the surroundings of a declaration add to it.
type declContext struct {
	access token.Kind
	// cLinkage is set inside extern "C", and extern if that has no braces.
	cLinkage, extern bool
	// specialization is set under template<>.
	specialization bool
}

func (c *checker) declareAll(decls []syntax.Decl, dc declContext) {
	home := c.scope
	for _, d := range decls {
		if access, ok := d.(*syntax.Access); ok {
			dc.access = access.Kind
			continue
		}
		if c.scope = home; home == c.global && d.Position().InSystemHeader() {
			c.scope = c.system
		}
		if parts := c.separateConstants(d); parts != nil {
			c.declareAll(parts, dc)
			continue
		}
		if ident := c.canWait(d); ident != "" {
			c.scope.postpone(ident, &deferredDecl{decl: d, context: dc, origin: c.origin})
			continue
		}
		c.declareNow(d, dc)
	}
	c.scope = home
}

// declareNow checks one declaration. After an error its names are poisoned, so that their uses stay quiet.
func (c *checker) declareNow(d syntax.Decl, dc declContext) {
	home := c.scope.home()
	if c.recovering(func() { c.declare(d, dc) }) {
		if home.class != nil {
			home.class.noteAccess(d, dc.access)
		}
		return
	}
	if home.class != nil {
		home.class.broken = true
	}
	for _, ident := range syntax.DeclaredNames(d) {
		switch old := home.names[ident].(type) {
		case nil, *overloads:
			home.bind(ident, poison{})
		case *variable:
			if old.unfinished && (old.isReadOnly() || old.Type.Kind == types.Array) { // its value or size is needed
				home.bind(ident, poison{})
			}
		}
	}
}

func (c *checker) declare(d syntax.Decl, dc declContext) {
	switch d := d.(type) {
	case *syntax.Lazy:
		c.declare(d.Parse(c.diags), dc)
	case *syntax.SimpleDecl:
		c.simpleDecl(d, dc)
	case *syntax.TemplateDecl:
		c.templateDecl(d, dc)
	case *syntax.Instantiation:
		c.explicitInstantiation(d)
	case *syntax.DeductionGuide:
		c.deductionGuide(d, nil)
	case *syntax.Namespace:
		c.namespaceDecl(d, dc)
	case *syntax.NamespaceAlias:
		c.scope.bind(d.Name, c.namespaceNamed(d.Target))
	case *syntax.UsingDirective:
		if d.Enum {
			for ident, e := range c.scopeOf(c.typeID(syntax.TypeNamed(d.Namespace)), d.Pos).names {
				c.scope.bind(ident, e)
			}
		} else if namespace := c.namespaceNamed(d.Namespace); !slices.Contains(c.scope.usings, namespace) {
			c.scope.usings = append(c.scope.usings, namespace)
		}
	case *syntax.UsingDecl:
		home := c.scope
		for i, name := range d.Names {
			c.expandIf(d.Pack && i == len(d.Names)-1, name, func(bool) { c.usingDecl(home, name, dc.access) })
		}
	case *syntax.Alias:
		c.declareAlias(d.Name, d.Pos, c.typePattern(d.Type), d.Type.Attrs)
	case *syntax.Linkage:
		dc.cLinkage, dc.extern = d.C, !d.Braced
		c.declareAll(d.Decls, dc)
	case *syntax.StaticAssert:
		c.staticAssert(d)
	}
}

func (c *checker) staticAssert(d *syntax.StaticAssert) {
	if c.boolConstant(d.Cond, "the condition of static_assert") {
		return
	}
	if d.Message == "" {
		panic(c.errorf(d.Pos, "static assertion failed"))
	}
	panic(c.errorf(d.Pos, "static assertion failed: %s", d.Message))
}

func (c *checker) namespaceDecl(d *syntax.Namespace, dc declContext) {
	namespace, ok := c.own(c.scope, d.Name, anyName).(*scope)
	if !ok && c.scope == c.global {
		namespace, ok = c.own(c.system, d.Name, anyName).(*scope)
	}
	if !ok {
		c.checkFresh(c.scope, d.Name, d.Pos)
		namespace = c.scope.nested(namespaceScope)
		namespace.name = &types.Name{Parent: c.scope.name, Ident: d.Name, Namespace: true}
		c.scope.bind(d.Name, namespace)
		if namespace.inline = d.Inline || d.Name == ""; namespace.inline {
			c.scope.parts = append(c.scope.parts, namespace)
		}
	}
	defer c.restore(c.env)
	if c.scope = namespace; !d.Pos.InSystemHeader() && namespace.parent == c.system {
		// What the user adds to std must see the user's names.
		c.scope = c.global.nested(namespaceScope)
		c.scope.name, c.scope.parts = namespace.name, []*scope{namespace}
		namespace.parts = append(namespace.parts, c.scope)
	}
	c.declareAll(d.Decls, dc)
}

func (c *checker) namespaceNamed(name *syntax.Name) *scope {
	namespace, ok := c.mustFind(name, scopeName).(*scope)
	if !ok {
		panic(c.errorf(name.Pos, "'%v' is not a namespace", name))
	}
	return namespace
}

func (c *checker) usingDecl(home *scope, name *syntax.Name, access token.Kind) {
	e, in := c.find(name, anyName)
	if in != nil && in.class != nil {
		if home.class == nil || !home.class.derivesFrom(in.class) {
			panic(c.errorf(name.Pos, "only a class that derives from '%v' can take its members with 'using'", in.name))
		}
		if name.Ident == name.Qualifier[len(name.Qualifier)-1].Ident || name.Ident == in.name.Ident {
			home.class.inheritsFrom = append(home.class.inheritsFrom, in.class)
			return
		}
		setAccess(&home.class.usedNames, name.Ident, access)
	}
	if e == nil {
		panic(c.undeclared(name.Ident, name.Pos, in))
	}
	e = merge(c.own(home, name.Ident, anyName), e)
	if clash, ok := e.(*ambiguity); ok {
		panic(c.redefinition(name.Ident, name.Pos, positionOf(clash.first)))
	}
	home.bind(name.Ident, e)
}

func (c *checker) simpleDecl(d *syntax.SimpleDecl, dc declContext) {
	if len(d.Declarators) == 0 {
		c.typeOnlyDecl(d, dc)
		return
	}
	var base *types.Type
	if d.Type != nil && !c.needsDeduction(d.Type) {
		base = c.specifierType(&d.Specifiers, d.Declarators[0].Attrs)
	}
	for _, declarator := range d.Declarators {
		switch {
		case d.Flags&syntax.Typedef != 0:
			c.typedefDecl(d, declarator, base)
		case declarator.Function() != nil || base != nil && base.Kind == types.Function && len(declarator.Derived) == 0:
			c.functionDecl(&d.Specifiers, declarator, base, dc)
		case d.Type == nil:
			panic(c.errorf(declarator.Pos, "this declaration has no type"))
		case declarator.Bindings != nil:
			c.bindingDecl(&d.Specifiers, declarator, base, c.initializerOf(declarator.Init, declarator.Pos))
		case c.scope.class != nil && d.Flags&syntax.Static == 0:
			c.fieldDecl(&d.Specifiers, declarator, base, dc)
		default:
			c.variableDecl(&d.Specifiers, declarator, base, dc)
		}
	}
	if _, isAuto := d.Type.(*syntax.Auto); isAuto && len(d.Declarators) > 1 {
		c.checkOneAuto(d.Declarators)
	}
}

// typeOnlyDecl checks a declaration without declarators.
func (c *checker) typeOnlyDecl(d *syntax.SimpleDecl, dc declContext) {
	spec, isClass := d.Type.(*syntax.ClassSpec)
	switch {
	case d.Flags&syntax.Friend != 0:
		c.befriendType(d)
	case !isClass:
		c.specifierType(&d.Specifiers, nil)
	case spec.Name == nil:
		c.anonymousAggregate(c.classSpecifier(spec, false), &d.Specifiers, dc)
	default:
		c.classSpecifier(spec, true)
	}
}

func (c *checker) typedefDecl(d *syntax.SimpleDecl, declarator *syntax.Declarator, base *types.Type) {
	if base == nil || declarator.Name == nil {
		panic(c.errorf(declarator.Pos, "this typedef needs a type and a name"))
	}
	t := c.derive(base, declarator.Derived)
	// An unnamed type takes its first typedef's name [dcl.typedef].
	if name := nameOf(t); name != nil && name.Ident == "" && name.Lambda == nil {
		name.Ident, name.Ordinal = declarator.Name.Ident, 0
	}
	c.declareAlias(declarator.Name.Ident, declarator.Pos, t, slices.Concat(d.Attrs, declarator.Attrs))
}

// nameOf returns the name of a class or enumeration, or nil.
func nameOf(t *types.Type) *types.Name {
	switch t.Kind {
	case types.Record:
		return t.Class.Name
	case types.Enumeration:
		return t.Enum.Name
	}
	return nil
}

func (c *checker) declareAlias(ident string, pos source.Pos, t *types.Type, attrs syntax.Attributes) {
	c.concrete(t, pos)
	if align := c.alignmentOf(attrs); align > 0 {
		aligned := *t
		aligned.AliasAlign = align
		t = &aligned
	}
	if old, ok := c.own(c.scope, ident, anyName).(*typeName); !ok || !types.Identical(old.t, t) {
		c.checkFresh(c.scope, ident, pos)
	}
	c.scope.bind(ident, &typeName{t: t, pos: pos, marks: marksOf(attrs)})
}

// checkFresh refuses a second meaning for a name in one scope. The built-in headers declare
// more than the real ones that a program includes, so their names yield to the user's.
func (c *checker) checkFresh(s *scope, ident string, pos source.Pos) {
	old := c.own(s, ident, anyName)
	if earlier := positionOf(old); old != nil && old != (poison{}) && (!earlier.InSystemHeader() || pos.InSystemHeader()) {
		panic(c.redefinition(ident, pos, earlier))
	}
	// A statement's body may not declare again what its parentheses do [basic.scope.block]. In C it may.
	if (s.body || s.header) && s.parent.header && !c.openCL {
		c.checkFresh(s.parent, ident, pos)
	}
}

// positionOf returns where something is declared, if that is known.
func positionOf(e entity) source.Pos {
	switch e := e.(type) {
	case *typeName:
		return e.pos
	case *variable:
		return e.Pos
	case *field:
		return e.Pos
	case *template:
		return e.pos
	case *overloads:
		return e.list[0].Pos
	case *enumerator:
		return e.pos
	}
	return source.Pos{}
}

// checkFreshValue is checkFresh for a variable, function or enumerator, which may hide a class.
func (c *checker) checkFreshValue(s *scope, ident string, pos source.Pos) {
	if tag := s.tags[ident]; tag == nil || c.own(s, ident, anyName) != tag {
		c.checkFresh(s, ident, pos)
	}
}

func (c *checker) redefinition(ident string, pos, earlier source.Pos) *problem {
	d := c.errorf(pos, "'%s' is already defined in this scope", ident)
	if earlier.Valid() {
		d.Notef(earlier, "the earlier definition is here")
	}
	return d
}

// newName names something declared in s, and numbers it if it is local or unnamed.
func (c *checker) newName(s *scope, ident string) *types.Name {
	name := &types.Name{Parent: s.name, Ident: ident}
	switch {
	case s.kind == blockScope && c.body != nil:
		name.Ordinal = c.body.nextOrdinal(ident)
	case ident == "":
		name.Ordinal = s.unnamedTypes
		s.unnamedTypes++
	}
	return name
}

func (c *checker) declareTag(home *scope, ident string, tag *typeName) {
	switch c.own(home, ident, anyName).(type) {
	case *variable, *overloads, *field, *enumerator:
	default:
		c.checkFresh(home, ident, tag.pos)
		delete(home.names, ident)
	}
	tag.tag = true
	home.bindTag(ident, tag)
}
