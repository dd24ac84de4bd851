package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"warpbook/script/gocell/internal/gotype"
)

// This file lets the functions of a cell see the variables that its statements declare.

// earlierMark ends the name under which a cell's statements see a variable of
// an earlier cell until they declare it again.
const earlierMark = "′"

// shareVariables shows the cell's functions the variables of its statements,
// and reports whether the cell must be checked again.
func (c *Cell) shareVariables(visible map[string]types.Object) bool {
	variables := c.Variables()
	if len(variables) == 0 || !slices.ContainsFunc(c.Decls.Decls, isFunction) {
		return false
	}
	for id, obj := range c.Info.Uses {
		old, ok := obj.(*types.Var)
		if ok && id.Pos() > c.Body.Pos() && visible[id.Name] == obj && c.Info.Scopes[c.Body.Type].Lookup(id.Name) != nil {
			id.Name += earlierMark
			alias := types.NewVar(token.NoPos, c.scope.Main, id.Name, old.Type())
			c.Aliases[id.Name] = old
			visible[id.Name] = alias
		}
	}
	for _, v := range variables {
		// The next pass makes this cell's types anew, so the variable is given
		// its type by a declaration in that pass.
		c.Decls.Decls = append(c.Decls.Decls, c.forwardDeclaration(v, visible))
	}
	return true
}

func isFunction(d ast.Decl) bool {
	_, ok := d.(*ast.FuncDecl)
	return ok
}

// forwardDeclaration declares a package-level twin of a statement's variable.
func (c *Cell) forwardDeclaration(v *types.Var, visible map[string]types.Object) ast.Decl {
	c.Twins[v.Name()] = true
	spec := &ast.ValueSpec{Names: []*ast.Ident{{Name: v.Name()}}, Type: c.typeSyntax(v.Type(), visible)}
	return &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}
}

// typeSyntax returns an expression that will denote t in the next pass.
func (c *Cell) typeSyntax(t types.Type, visible map[string]types.Object) ast.Expr {
	of := func(t types.Type) ast.Expr { return c.typeSyntax(t, visible) }
	hidden := func(t types.Type) ast.Expr {
		name := fmt.Sprint("type", earlierMark, len(visible))
		visible[name] = types.NewTypeName(token.NoPos, c.scope.Main, name, t)
		return ast.NewIdent(name)
	}
	isNew := func(n *types.Named) bool {
		return n.Obj().Pos() >= c.Decls.FileStart && n.Obj().Pkg() == c.scope.Main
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
