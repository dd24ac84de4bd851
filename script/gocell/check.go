package gocell

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"warpbook/script/gocell/internal/gotype"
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

// check type-checks the cell against the names of earlier ones. It takes up to
// three passes, since go/types neither shows a function the variables of the
// cell's statements nor adds methods to a finished type.
func (u *unit) check() error {
	in, c := u.in, u.cell
	visible, errs := in.visibleNames(c)
	if len(errs) > 0 {
		return errs
	}
	in.keepUnchangedTypes(c)
	errs = in.checkPass(c, visible)
	if u.attachMethods() {
		errs = in.checkPass(c, visible)
	}
	if u.stopIfInterrupted(); u.shareVariables(visible) {
		errs = in.checkPass(c, visible)
	}
	u.attachMethods() // as the last pass saw them
	if len(errs) > 0 {
		return errs[:min(len(errs), maxErrors)]
	}
	for _, id := range declaredNames(c.decls) {
		if obj := in.main.Scope().Lookup(id.Name); obj != nil {
			c.declared[id.Name] = obj
		}
	}
	u.rememberTypes()
	return nil
}

// visibleNames resolves the cell's imports, and returns them together with the
// earlier names and the packages that need no import.
func (in *Interpreter) visibleNames(c *cell) (map[string]types.Object, Errors) {
	var errs Errors
	for _, spec := range c.decls.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		pkg, err := in.load(path)
		if err == nil && spec.Name != nil && spec.Name.Name == "." {
			err = errors.New("a cell cannot import with a dot")
		}
		if err != nil {
			errs = append(errs, Error{in.fset.Position(spec.Pos()), err.Error()})
			continue
		}
		name := pkg.Name()
		if spec.Name != nil {
			name = spec.Name.Name
		}
		c.declared[name] = types.NewPkgName(token.NoPos, in.main, name, pkg)
	}
	dropImports(c.decls)

	visible := maps.Clone(in.names)
	maps.Copy(visible, c.declared)
	for _, file := range []*ast.File{c.decls, c.statements} {
		for node := range ast.Preorder(file) {
			if sel, ok := node.(*ast.SelectorExpr); ok {
				in.importImplicitly(sel.X, visible)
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

func (in *Interpreter) importImplicitly(qualifier ast.Expr, visible map[string]types.Object) {
	id, ok := qualifier.(*ast.Ident)
	if !ok || visible[id.Name] != nil {
		return
	}
	if path, ok := in.library.Implicit()[id.Name]; ok {
		if pkg, err := in.load(path); err == nil {
			visible[id.Name] = types.NewPkgName(token.NoPos, in.main, id.Name, pkg)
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

func (in *Interpreter) checkPass(c *cell, visible map[string]types.Object) Errors {
	// A scope cannot forget a name, yet earlier objects must keep belonging to
	// this package, so it is emptied in place. So is the old scope, through which
	// each object would keep all its forerunners alive.
	*in.main.Scope() = types.Scope{}
	*in.main = *types.NewPackage("main", "main")
	redeclared := map[string]bool{}
	for _, id := range declaredNames(c.decls) {
		redeclared[id.Name] = true
	}
	for name, obj := range visible {
		if !redeclared[name] {
			in.main.Scope().Insert(obj)
		}
	}
	c.hideLateMethods(redeclared)
	var errs Errors
	config := types.Config{Error: func(err error) {
		if e, ok := errors.AsType[types.Error](err); ok && !c.tolerates(e) {
			message := strings.NewReplacer(earlierMark, "", `"warpbook/script/gpu".`, "gpu.").Replace(e.Msg)
			errs = append(errs, Error{in.fset.Position(e.Pos), message})
		}
	}}
	c.info = newInfo()
	_ = types.NewChecker(&config, in.fset, in.main, c.info).Files([]*ast.File{c.decls, c.statements}) // reported through config.Error
	for pos, err := range in.withheldUses(c) {
		at := in.fset.Position(pos)
		errs = append(slices.DeleteFunc(errs, func(e Error) bool { return e.Pos == at }), Error{at, err.Error()})
	}
	slices.SortStableFunc(errs, func(a, b Error) int { return cmp.Or(a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column) })
	return errs
}

// tolerates reports whether e is normal in a notebook, where a later cell may
// use a variable and a final expression is shown.
func (c *cell) tolerates(e types.Error) bool {
	if e.Soft && strings.Contains(e.Msg, "declared and not used") {
		return true
	}
	final := c.finalExpression()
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

// variables returns what the cell's statements declare outside any block.
func (c *cell) variables() []*types.Var {
	var list []*types.Var
	scope := c.info.Scopes[c.body.Type]
	for _, name := range scope.Names() {
		if v, ok := scope.Lookup(name).(*types.Var); ok {
			list = append(list, v)
		}
	}
	return list
}

// earlierMark ends the name under which a cell's statements see a variable of
// an earlier cell until they declare it again.
const earlierMark = "′"

// shareVariables shows the cell's functions the variables of its statements,
// and reports whether the cell must be checked again.
func (u *unit) shareVariables(visible map[string]types.Object) bool {
	c := u.cell
	variables := c.variables()
	if len(variables) == 0 || !slices.ContainsFunc(c.decls.Decls, isFunction) {
		return false
	}
	for id, obj := range c.info.Uses {
		old, ok := obj.(*types.Var)
		if ok && id.Pos() > c.body.Pos() && visible[id.Name] == obj && c.info.Scopes[c.body.Type].Lookup(id.Name) != nil {
			id.Name += earlierMark
			alias := types.NewVar(token.NoPos, u.in.main, id.Name, old.Type())
			u.aliases[id.Name] = old
			visible[id.Name] = alias
		}
	}
	for _, v := range variables {
		// The next pass makes this cell's types anew, so the variable is given
		// its type by a declaration in that pass.
		c.decls.Decls = append(c.decls.Decls, u.forwardDeclaration(v, visible))
	}
	return true
}

func isFunction(d ast.Decl) bool {
	_, ok := d.(*ast.FuncDecl)
	return ok
}

// forwardDeclaration declares a package-level twin of a statement's variable.
func (u *unit) forwardDeclaration(v *types.Var, visible map[string]types.Object) ast.Decl {
	u.twins[v.Name()] = true
	spec := &ast.ValueSpec{Names: []*ast.Ident{{Name: v.Name()}}, Type: u.typeSyntax(v.Type(), visible)}
	return &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}
}

// typeSyntax returns an expression that will denote t in the next pass.
func (u *unit) typeSyntax(t types.Type, visible map[string]types.Object) ast.Expr {
	of := func(t types.Type) ast.Expr { return u.typeSyntax(t, visible) }
	hidden := func(t types.Type) ast.Expr {
		name := fmt.Sprint("type", earlierMark, len(visible))
		visible[name] = types.NewTypeName(token.NoPos, u.in.main, name, t)
		return ast.NewIdent(name)
	}
	isNew := func(n *types.Named) bool {
		return n.Obj().Pos() >= u.cell.decls.FileStart && n.Obj().Pkg() == u.in.main
	}
	if !gotype.Mentions(t, func(t types.Type) bool { n, ok := t.(*types.Named); return ok && isNew(n) }) {
		return hidden(t)
	}
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		var name ast.Expr = ast.NewIdent(t.Obj().Name())
		if !isNew(t) {
			name = hidden(t.Origin())
		}
		if t.TypeArgs().Len() == 0 {
			return name
		}
		instance := &ast.IndexListExpr{X: name}
		for arg := range t.TypeArgs().Types() {
			instance.Indices = append(instance.Indices, of(arg))
		}
		return instance
	case *types.Pointer:
		return &ast.StarExpr{X: of(t.Elem())}
	case *types.Slice:
		return &ast.ArrayType{Elt: of(t.Elem())}
	case *types.Array:
		return &ast.ArrayType{Len: &ast.BasicLit{Kind: token.INT, Value: fmt.Sprint(t.Len())}, Elt: of(t.Elem())}
	case *types.Map:
		return &ast.MapType{Key: of(t.Key()), Value: of(t.Elem())}
	case *types.Chan:
		return &ast.ChanType{Dir: ast.SEND | ast.RECV, Value: of(t.Elem())}
	default:
		return hidden(t)
	}
}
