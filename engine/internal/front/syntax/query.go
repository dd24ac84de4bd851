package syntax

import "warpbook/engine/source"

// This file answers the questions about a piece of syntax that need no checking.

// DeclaredNames lists the unqualified names that a declaration brings into its scope.
func DeclaredNames(d Decl) []string {
	var names []string
	add := func(name *Name) {
		if name != nil && !name.Qualified() && !name.HasArgs {
			names = append(names, name.Ident)
		}
	}
	switch d := d.(type) {
	case *TemplateDecl:
		if len(d.Params) > 0 {
			return DeclaredNames(d.Decl)
		}
	case *Concept:
		return []string{d.Name}
	case *Alias:
		return []string{d.Name}
	case *NamespaceAlias:
		return []string{d.Name}
	case *UsingDecl:
		for _, name := range d.Names {
			names = append(names, name.Ident)
		}
	case *SimpleDecl:
		switch spec := d.Type.(type) {
		case *ClassSpec:
			if spec.Defined {
				add(spec.Name)
			}
		case *EnumSpec:
			if spec.Defined {
				add(spec.Name)
			}
			for _, e := range spec.Enumerators {
				if !spec.Scoped {
					names = append(names, e.Name)
				}
			}
		}
		for _, declarator := range d.Declarators {
			add(declarator.Name)
			for _, binding := range declarator.Bindings {
				add(binding)
			}
		}
	}
	return names
}

// DefinesType reports whether the specifiers spell out a class or an enumeration, or introduce one with its keyword.
func (s *Specifiers) DefinesType() bool {
	switch s.Type.(type) {
	case *ClassSpec, *EnumSpec:
		return true
	}
	return false
}

// MainName returns the one name that a declaration is about, with any qualifier and arguments, or nil.
func MainName(d Decl) *Name {
	switch d := d.(type) {
	case *TemplateDecl:
		return MainName(d.Decl)
	case *SimpleDecl:
		if len(d.Declarators) > 0 {
			return d.Declarators[0].Name
		}
		if spec, ok := d.Type.(*ClassSpec); ok {
			return spec.Name
		}
	}
	return nil
}

// Unparen returns what stands inside any parentheses around e.
func Unparen(e Expr) Expr {
	for {
		inner, ok := e.(*Paren)
		if !ok {
			return e
		}
		e = inner.X
	}
}

// TypeNamed returns the type that is only a name.
func TypeNamed(name *Name) *TypeID {
	return &TypeID{Specifiers: Specifiers{At: name.At, Type: name}}
}

// PlainName returns an unqualified name without arguments.
func PlainName(pos source.Pos, ident string) *Name {
	return &Name{Segment: Segment{At: At{pos}, Ident: ident}}
}
