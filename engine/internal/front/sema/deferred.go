package sema

import "warpbook/engine/internal/front/syntax"

// This file lets a declaration of a built-in header, an instance or a notebook cell wait until its name is looked up.

type deferredDecl struct {
	decl    syntax.Decl
	context declContext
	origin  *origin
	done    bool
}

func (s *scope) postpone(ident string, d *deferredDecl) {
	if s.deferred == nil {
		s.deferred = map[string][]*deferredDecl{}
	}
	s.deferred[ident] = append(s.deferred[ident], d)
}

func (c *checker) declareDeferred(s *scope, d *deferredDecl) {
	if d.done {
		return
	}
	d.done = true
	defer c.restore(c.env)
	c.env = env{scope: s, origin: c.origin}
	if d.origin != nil && (c.origin == nil || c.origin.depth < d.origin.depth) {
		c.origin = d.origin
	}
	c.declareNow(d.decl, d.context)
}

// canWait returns the one name that d declares, if d need not be checked until that is looked up.
func (c *checker) canWait(d syntax.Decl) string {
	cl := c.scope.class
	if !d.Position().InSystemHeader() && (cl == nil || !cl.instance) || c.scope.kind == blockScope {
		return ""
	}
	if t, ok := d.(*syntax.TemplateDecl); ok {
		d = t.Decl
	}
	switch d := d.(type) {
	case *syntax.Lazy:
		return d.Name
	case *syntax.Alias, *syntax.Concept:
		return syntax.DeclaredNames(d)[0]
	case *syntax.UsingDecl:
		if len(d.Names) == 1 && cl == nil {
			return d.Names[0].Ident
		}
	case *syntax.SimpleDecl:
		if d.Type == nil || d.DefinesType() || len(d.Declarators) != 1 || d.Flags&(syntax.Friend|syntax.Virtual) != 0 {
			return ""
		}
		first := d.Declarators[0]
		if first.Name == nil || first.Name.Qualified() || first.Name.Ident == assignIdent || first.Name.HasArgs {
			return ""
		}
		// Fields decide the layout, and a function may override a base's.
		if cl == nil || d.Flags&(syntax.Static|syntax.Typedef) != 0 || first.Function() != nil && !cl.Polymorphic {
			return first.Name.Ident
		}
	}
	return ""
}

// separateConstants splits a declaration of several static members of a specialisation, so that each can wait.
func (c *checker) separateConstants(d syntax.Decl) (parts []syntax.Decl) {
	simple, ok := d.(*syntax.SimpleDecl)
	if cl := c.scope.class; !ok || cl == nil || !cl.instance || simple.Flags&syntax.Static == 0 || len(simple.Declarators) < 2 || simple.DefinesType() {
		return nil
	}
	for i := range simple.Declarators {
		parts = append(parts, &syntax.SimpleDecl{Specifiers: simple.Specifiers, Declarators: simple.Declarators[i : i+1]})
	}
	return parts
}

// declareCells lets what is left of an earlier cell depend on a later one: each declaration can also be checked early, when its name is looked up.
func (c *checker) declareCells(kept []syntax.Decl) {
	var queue []*deferredDecl
	announced := map[string]bool{}
	for _, d := range kept {
		if d.Position().InSystemHeader() {
			c.declareAll([]syntax.Decl{d}, declContext{})
			continue
		}
		waiting := &deferredDecl{decl: d}
		queue = append(queue, waiting)
		for _, ident := range introducedNames(d) {
			if !announced[ident] {
				announced[ident] = true
				c.global.postpone(ident, waiting)
			}
		}
	}
	for _, d := range queue {
		if using, ok := d.decl.(*syntax.UsingDirective); ok && !announced[using.Namespace.Ident] {
			c.declareDeferred(c.global, d)
		}
	}
	for _, d := range queue {
		c.declareDeferred(c.global, d)
	}
}

func introducedNames(d syntax.Decl) (names []string) {
	switch d := d.(type) {
	case *syntax.Namespace:
		return []string{d.Name}
	case *syntax.Linkage:
		for _, inner := range d.Decls {
			names = append(names, introducedNames(inner)...)
		}
		return names
	}
	return syntax.DeclaredNames(d)
}
