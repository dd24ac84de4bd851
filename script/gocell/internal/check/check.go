package check

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
)

func newInfo() *types.Info {
	return &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Implicits:  map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances:  map[*ast.Ident]types.Instance{},
		Scopes:     map[ast.Node]*types.Scope{},
	}
}

// visibleNames resolves the cell's imports, and returns them together with the
// earlier names and the packages that need no import.
func (s *Scope) visibleNames(c *Cell) (map[string]types.Object, Errors) {
	var errs Errors
	for _, spec := range c.Decls.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		pkg, err := s.load(path)
		if err == nil && spec.Name != nil && spec.Name.Name == "." {
			err = errors.New("a cell cannot import with a dot")
		}
		if err != nil {
			errs = append(errs, Error{s.Files.Position(spec.Pos()), err.Error()})
			continue
		}
		name := pkg.Name()
		if spec.Name != nil {
			name = spec.Name.Name
		}
		c.Declared[name] = types.NewPkgName(token.NoPos, s.Main, name, pkg)
	}
	dropImports(c.Decls)

	visible := maps.Clone(s.Names)
	maps.Copy(visible, c.Declared)
	for _, file := range []*ast.File{c.Decls, c.statements} {
		for node := range ast.Preorder(file) {
			if sel, ok := node.(*ast.SelectorExpr); ok {
				s.importImplicitly(sel.X, visible)
			}
		}
	}
	return visible, errs
}

func dropImports(file *ast.File) {
	file.Decls = slices.DeleteFunc(file.Decls, func(d ast.Decl) bool {
		gen, ok := d.(*ast.GenDecl)
		return ok && gen.Tok == token.IMPORT
	})
}

func (s *Scope) importImplicitly(qualifier ast.Expr, visible map[string]types.Object) {
	id, ok := qualifier.(*ast.Ident)
	if !ok || visible[id.Name] != nil {
		return
	}
	if path, ok := s.library.Implicit()[id.Name]; ok {
		if pkg, err := s.load(path); err == nil {
			visible[id.Name] = types.NewPkgName(token.NoPos, s.Main, id.Name, pkg)
		}
	}
}

func declaredNames(file *ast.File) []*ast.Ident {
	var names []*ast.Ident
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				names = append(names, decl.Name)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name)
				case *ast.ValueSpec:
					names = append(names, spec.Names...)
				}
			}
		}
	}
	return names
}

func (s *Scope) checkPass(c *Cell, visible map[string]types.Object) Errors {
	// A scope cannot forget a name, yet earlier objects must keep belonging to
	// this package, so it is emptied in place. So is the old scope, through which
	// each object would keep all its forerunners alive.
	*s.Main.Scope() = types.Scope{}
	*s.Main = *types.NewPackage("main", "main")
	redeclared := map[string]bool{}
	for _, id := range declaredNames(c.Decls) {
		redeclared[id.Name] = true
	}
	for name, obj := range visible {
		if !redeclared[name] {
			s.Main.Scope().Insert(obj)
		}
	}
	c.hideLateMethods(redeclared)
	var errs Errors
	config := types.Config{Error: func(err error) {
		if e, ok := errors.AsType[types.Error](err); ok && !c.tolerates(e) {
			message := strings.NewReplacer(earlierMark, "", `"warpbook/script/gpu".`, "gpu.").Replace(e.Msg)
			errs = append(errs, Error{s.Files.Position(e.Pos), message})
		}
	}}
	c.Info = newInfo()
	_ = types.NewChecker(&config, s.Files, s.Main, c.Info).Files([]*ast.File{c.Decls, c.statements}) // reported through config.Error
	for pos, err := range s.withheldUses(c) {
		at := s.Files.Position(pos)
		errs = append(slices.DeleteFunc(errs, func(e Error) bool { return e.Pos == at }), Error{at, err.Error()})
	}
	slices.SortStableFunc(errs, func(a, b Error) int { return cmp.Or(a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column) })
	return errs
}

// tolerates reports whether e is normal in a notebook, where a later cell may
// use a variable and a final expression is shown.
func (c *Cell) tolerates(e types.Error) bool {
	if e.Soft && strings.Contains(e.Msg, "declared and not used") {
		return true
	}
	final := c.FinalExpression()
	return final != nil && e.Pos >= final.Pos() && strings.HasSuffix(e.Msg, " is not used") && !insideLiteral(final, e.Pos)
}

func insideLiteral(root ast.Node, pos token.Pos) bool {
	for node := range ast.Preorder(root) {
		if lit, ok := node.(*ast.FuncLit); ok && lit.Body.Pos() < pos && pos < lit.End() {
			return true
		}
	}
	return false
}

// Variables returns what the cell's statements declare outside any block.
func (c *Cell) Variables() []*types.Var {
	var list []*types.Var
	scope := c.Info.Scopes[c.Body.Type]
	for _, name := range scope.Names() {
		if v, ok := scope.Lookup(name).(*types.Var); ok {
			list = append(list, v)
		}
	}
	return list
}
