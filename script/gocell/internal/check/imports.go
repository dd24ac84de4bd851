package check

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strconv"

	"warpbook/script/gocell/internal/library"
)

// load imports a package.
func (s *Scope) load(path string) (*types.Package, error) {
	if pkg := s.library.Package(path); pkg.Complete() {
		return pkg, nil
	}
	pkg, source, err := s.library.Import(path)
	if err != nil {
		return nil, err
	}
	if source != "" {
		if err := s.loadGeneric(pkg, source); err != nil {
			return nil, fmt.Errorf("internal error in the package %s: %w", path, err)
		}
	}
	pkg.MarkComplete()
	return pkg, nil
}

func (s *Scope) loadGeneric(pkg *types.Package, source string) error {
	file, err := parser.ParseFile(s.Files, pkg.Path(), source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		imported, err := s.load(path)
		if err != nil {
			return err
		}
		pkg.Scope().Insert(types.NewPkgName(token.NoPos, pkg, imported.Name(), imported))
	}
	dropImports(file)
	info := newInfo()
	if err := types.NewChecker(nil, s.Files, pkg, info).Files([]*ast.File{file}); err != nil {
		return err
	}
	for _, decl := range file.Decls {
		if syntax, ok := decl.(*ast.FuncDecl); ok {
			s.defineGeneric(syntax, info)
		}
	}
	return nil
}

// withheldUses reports each use of a name that the library does not offer, by its position.
func (s *Scope) withheldUses(c *Cell) map[token.Pos]error {
	found := map[token.Pos]error{}
	for _, file := range []*ast.File{c.Decls, c.statements} {
		for node := range ast.Preorder(file) {
			sel, ok := node.(*ast.SelectorExpr)
			if !ok {
				continue
			}
			var err error
			qualifier, _ := sel.X.(*ast.Ident)
			if pkg, ok := c.Info.Uses[qualifier].(*types.PkgName); ok {
				err = s.library.Refusal(library.Name{Path: pkg.Imported().Path(), Member: sel.Sel.Name}, c.Info.Uses[sel.Sel] != nil)
			} else if method, ok := c.Info.Uses[sel.Sel].(*types.Func); ok && s.library.Values[method].IsValid() {
				err = s.library.Refusal(library.NameOf(method), true)
			}
			if err != nil {
				found[sel.Sel.Pos()] = err
			}
		}
	}
	return found
}
