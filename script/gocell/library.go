package gocell

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strconv"

	"warpbook/script/gocell/internal/library"
)

// ImplicitImport returns the path of the package that a name stands for without an import, if any.
func (in *Interpreter) ImplicitImport(name string) string { return in.library.Implicit()[name] }

// load imports a package.
func (in *Interpreter) load(path string) (*types.Package, error) {
	if pkg := in.library.Package(path); pkg.Complete() {
		return pkg, nil
	}
	pkg, source, err := in.library.Import(path)
	if err != nil {
		return nil, err
	}
	if source != "" {
		if err := in.loadGeneric(pkg, source); err != nil {
			return nil, fmt.Errorf("internal error in the package %s: %w", path, err)
		}
	}
	pkg.MarkComplete()
	return pkg, nil
}

func (in *Interpreter) loadGeneric(pkg *types.Package, source string) error {
	file, err := parser.ParseFile(in.fset, pkg.Path(), source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		imported, err := in.load(path)
		if err != nil {
			return err
		}
		pkg.Scope().Insert(types.NewPkgName(token.NoPos, pkg, imported.Name(), imported))
	}
	dropImports(file)
	info := newInfo()
	if err := types.NewChecker(nil, in.fset, pkg, info).Files([]*ast.File{file}); err != nil {
		return err
	}
	for _, decl := range file.Decls {
		if syntax, ok := decl.(*ast.FuncDecl); ok {
			in.routines[info.Defs[syntax.Name].(*types.Func)] = &routine{decl: &declaration{syntax: syntax, info: info}}
		}
	}
	return nil
}

// withheldUses reports each use of a name that the library does not offer, by its position.
func (in *Interpreter) withheldUses(c *cell) map[token.Pos]error {
	found := map[token.Pos]error{}
	for _, file := range []*ast.File{c.decls, c.statements} {
		for node := range ast.Preorder(file) {
			sel, ok := node.(*ast.SelectorExpr)
			if !ok {
				continue
			}
			var err error
			qualifier, _ := sel.X.(*ast.Ident)
			if pkg, ok := c.info.Uses[qualifier].(*types.PkgName); ok {
				err = in.library.Refusal(library.Name{Path: pkg.Imported().Path(), Member: sel.Sel.Name}, c.info.Uses[sel.Sel] != nil)
			} else if method, ok := c.info.Uses[sel.Sel].(*types.Func); ok && in.library.Values[method].IsValid() {
				err = in.library.Refusal(library.NameOf(method), true)
			}
			if err != nil {
				found[sel.Sel.Pos()] = err
			}
		}
	}
	return found
}
