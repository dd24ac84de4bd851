package sema

import (
	"fmt"
	"maps"
	"slices"

	"warpbook/engine/internal/front/syntax"
)

// In a notebook a cell's definition of a name replaces all that earlier cells said about that
// name, overloads included, so that no call can reach an outdated version. Operators, members and
// specialisations replace only their like. What is left of an earlier cell may then depend on a
// later one, so each declaration can also be checked early, when its name is looked up.

func (c *checker) declareCells(file *syntax.File) {
	var kept []syntax.Decl
	later, end := map[string]bool{}, len(file.Decls)
	for _, start := range slices.Backward(file.Starts) {
		s := survey{checker: c, later: later, defined: map[string]bool{}}
		kept, end = append(s.filter("", file.Decls[start:end]), kept...), start
		maps.Copy(later, s.defined)
	}
	c.declareAll(file.Decls[:end], declContext{})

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
	return declaredNames(d)
}

// survey goes through one cell. It drops what later cells define, and notes what this one does.
type survey struct {
	*checker
	later, defined map[string]bool
}

func (s survey) filter(prefix string, decls []syntax.Decl) (kept []syntax.Decl) {
	for _, d := range decls {
		if !d.Position().InSystemHeader() {
			d = s.remainder(prefix, d)
		}
		if d != nil {
			kept = append(kept, d)
		}
	}
	return kept
}

// remainder returns the part of d that still stands, or nil.
func (s survey) remainder(prefix string, d syntax.Decl) syntax.Decl {
	switch d := d.(type) {
	case *syntax.Namespace:
		if d.Name != "" {
			prefix += d.Name + "::"
		}
		return &syntax.Namespace{At: d.At, Name: d.Name, Inline: d.Inline, Decls: s.filter(prefix, d.Decls)}
	case *syntax.Linkage:
		return &syntax.Linkage{At: d.At, C: d.C, Braced: d.Braced, Decls: s.filter(prefix, d.Decls)}
	case *syntax.TemplateDecl:
		if s.remainder(prefix, d.Decl) == nil {
			return nil
		}
	case *syntax.Instantiation:
		if s.simple(prefix, d.Decl) == nil {
			return nil
		}
	case *syntax.DeductionGuide:
		if s.later[prefix+d.Name] {
			return nil
		}
	case *syntax.Alias, *syntax.NamespaceAlias:
		if !s.stands(prefix+declaredNames(d)[0], true) {
			return nil
		}
	case *syntax.SimpleDecl:
		return s.simple(prefix, d)
	}
	return d
}

func (s survey) stands(key string, defines bool) bool {
	if defines && !s.later[key] {
		s.defined[key] = true
	}
	return !s.later[key]
}

func (s survey) simple(prefix string, d *syntax.SimpleDecl) syntax.Decl {
	if !s.typeStands(prefix, d) {
		return nil
	}
	rest := &syntax.SimpleDecl{Specifiers: d.Specifiers}
	for _, each := range d.Declarators {
		defines := each.Body != nil || each.Init != nil || each.Function() == nil && d.Flags&(syntax.Extern|syntax.Shared) != syntax.Extern
		if each.Name == nil || s.nameStands(prefix, each.Name, each.Function(), defines) {
			rest.Declarators = append(rest.Declarators, each)
		}
	}
	switch {
	case len(rest.Declarators) == len(d.Declarators):
		return d
	case len(rest.Declarators) == 0:
		return nil
	}
	return rest
}

// typeStands judges the class or enumeration that d defines, if there is one.
func (s survey) typeStands(prefix string, d *syntax.SimpleDecl) bool {
	stands := true
	switch spec := d.Type.(type) {
	case *syntax.ClassSpec:
		if spec.Name != nil && (spec.Defined || d.Declarators == nil) {
			stands = s.nameStands(prefix, spec.Name, nil, spec.Defined)
		}
	case *syntax.EnumSpec:
		if spec.Name != nil && spec.Defined {
			stands = s.nameStands(prefix, spec.Name, nil, true)
		}
		for _, e := range spec.Enumerators {
			stands = stands && (spec.Scoped || s.stands(prefix+e.Name, true))
		}
	}
	return stands
}

func (s survey) nameStands(prefix string, name *syntax.Name, f *syntax.Function, defines bool) bool {
	key := prefix
	for _, segment := range name.Qualifier {
		if key += segment.Ident; s.later[key] {
			return false
		}
		key += "::"
	}
	if key += name.Ident; s.later[key] {
		return false
	}
	if name.Qualified() || name.HasArgs || name.Kind != syntax.Identifier {
		key += fmt.Sprint(" ", s.fingerprint(name))
		if f != nil {
			key += fmt.Sprint(" ", f.Quals)
			for _, p := range f.Params {
				key += fmt.Sprint(" ", s.fingerprint(&p.Type))
			}
		}
	}
	return s.stands(key, defines)
}
