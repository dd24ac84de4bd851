package check

import (
	"go/ast"
	"go/printer"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A typeSource is how a type was declared. Running that declaration again
// keeps the type, so that the variables which have it stay usable.
type typeSource struct {
	text string
	uses []types.Object // package-level names in the declaration
}

func typeSpecs(file *ast.File) []*ast.TypeSpec {
	var specs []*ast.TypeSpec
	for _, decl := range file.Decls {
		if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.TYPE {
			for _, spec := range gen.Specs {
				specs = append(specs, spec.(*ast.TypeSpec))
			}
		}
	}
	return specs
}

func specText(spec *ast.TypeSpec) string {
	var text strings.Builder
	_ = printer.Fprint(&text, token.NewFileSet(), spec) // a Builder cannot fail
	return text.String()
}

func (c *Cell) rememberTypes() {
	for _, spec := range typeSpecs(c.Decls) {
		source := typeSource{text: specText(spec)}
		for node := range ast.Preorder(spec) {
			if id, ok := node.(*ast.Ident); ok {
				obj := c.Info.Uses[id]
				if _, isPackage := obj.(*types.PkgName); obj != nil && !isPackage && c.scope.Main.Scope().Lookup(id.Name) == obj {
					source.uses = append(source.uses, obj)
				}
			}
		}
		// Instances of a generic type would not notice a replaced method.
		if name, ok := c.Info.Defs[spec.Name].(*types.TypeName); ok && spec.TypeParams == nil {
			c.scope.typeText[name] = source
		}
	}
}

// keepUnchangedTypes drops the cell's type declarations that would declare
// just what is there already.
func (s *Scope) keepUnchangedTypes(c *Cell) {
	changed := map[string]bool{}
	for _, id := range declaredNames(c.Decls) {
		changed[id.Name] = true
	}
	kept := map[string]typeSource{}
	for _, spec := range typeSpecs(c.Decls) {
		old, _ := s.Names[spec.Name.Name].(*types.TypeName)
		if source, ok := s.typeText[old]; ok && source.text == specText(spec) {
			kept[old.Name()], changed[old.Name()] = source, false
		}
	}
	isStale := func(obj types.Object) bool { return changed[obj.Name()] || s.Names[obj.Name()] != obj }
	for before := -1; before != len(kept); {
		before = len(kept)
		for name, source := range kept {
			if slices.ContainsFunc(source.uses, isStale) {
				changed[name] = true
				delete(kept, name)
			}
		}
	}
	for _, decl := range c.Decls.Decls {
		if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.TYPE {
			gen.Specs = slices.DeleteFunc(gen.Specs, func(spec ast.Spec) bool { return !changed[spec.(*ast.TypeSpec).Name.Name] })
		}
	}
}
