// Package cells works out what is left of a notebook's earlier cells once later ones are added.
//
// A cell's definition of a name replaces all that earlier cells said about that name, overloads included,
// so that no call can reach an outdated version. Operators, members and specialisations replace only their like.
package cells

import (
	"fmt"
	"maps"
	"slices"

	"warpbook/engine/internal/front/syntax"
)

// Current returns the declarations that no later cell replaces. starts holds the index at which each cell begins.
func Current(decls []syntax.Decl, starts []int) (kept []syntax.Decl) {
	later, end := map[string]bool{}, len(decls)
	for _, start := range slices.Backward(starts) {
		s := survey{later: later, defined: map[string]bool{}}
		kept, end = append(s.filter("", decls[start:end]), kept...), start
		maps.Copy(later, s.defined)
	}
	return append(decls[:end:end], kept...)
}

// survey goes through one cell. It drops what later cells define, and notes what this one does.
type survey struct {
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
	case *syntax.Alias, *syntax.Concept, *syntax.NamespaceAlias:
		if !s.stands(prefix+syntax.DeclaredNames(d)[0], true) {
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
		key += fmt.Sprint(" ", spelling(name))
		if f != nil {
			key += fmt.Sprint(" ", f.Quals)
			for _, p := range f.Params {
				key += fmt.Sprint(" ", spelling(&p.Type))
			}
		}
	}
	return s.stands(key, defines)
}

func spelling(n syntax.Node) uint64 {
	return syntax.Fingerprint(n, func(word string) string { return word })
}
