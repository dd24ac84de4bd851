package gocell

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"warpbook/script/gocell/internal/gotype"
)

// This file catches code that would silently use another declaration than it seems to.

// replace gives a name a new meaning, and returns the old one if earlier code does not follow.
func (in *Interpreter) replace(obj types.Object) (outdated types.Object) {
	old := in.scope.Names[obj.Name()]
	in.scope.Names[obj.Name()] = obj
	follows := true
	switch old := old.(type) {
	case *types.Var:
		v, _ := obj.(*types.Var)
		follows = in.globals[v] == in.globals[old]
	case *types.Func:
		fn, _ := obj.(*types.Func)
		follows = in.routines[fn] == in.routines[old]
	case *types.Const:
		c, ok := obj.(*types.Const)
		follows = ok && types.Identical(c.Type(), old.Type()) && constant.Compare(c.Val(), token.EQL, old.Val())
	case *types.TypeName:
		follows = types.Identical(obj.Type(), old.Type())
	}
	if follows {
		return nil
	}
	return old
}

// remarkOnUsers names the functions and variables that still use an outdated declaration.
func (in *Interpreter) remarkOnUsers(outdated types.Object) {
	// A variable goes by another object in the functions of its own cell: see forwardDeclaration.
	isOutdated := func(obj types.Object) bool {
		v, _ := obj.(*types.Var)
		old, isVar := outdated.(*types.Var)
		return obj == outdated || isVar && in.globals[v] == in.globals[old]
	}
	uses := func(fn *types.Func) bool {
		r := in.routines[fn]
		return r != nil && slices.ContainsFunc(usedBy(r.decl.info, r.decl.syntax), isOutdated)
	}
	var users []string
	for _, name := range slices.Sorted(maps.Keys(in.scope.Names)) {
		switch obj := in.scope.Names[name].(type) {
		case *types.Func:
			if uses(obj) {
				users = append(users, name)
			}
		case *types.TypeName:
			if named, ok := obj.Type().(*types.Named); ok && slices.ContainsFunc(slices.Collect(named.Methods()), uses) {
				users = append(users, "a method of "+name)
			}
		case *types.Var:
			if gotype.Mentions(obj.Type(), func(t types.Type) bool { named, ok := t.(*types.Named); return ok && named.Obj() == outdated }) {
				users = append(users, name)
			}
		}
	}
	if len(users) > 0 {
		fmt.Fprintf(in.options.Stderr, "note: the earlier %s is still used by %s; run that code again to use the new one\n", outdated.Name(), strings.Join(users, ", "))
	}
}

// usedBy lists what the names under root refer to.
func usedBy(info *types.Info, root ast.Node) (objects []types.Object) {
	for node := range ast.Preorder(root) {
		if id, ok := node.(*ast.Ident); ok && info.Uses[id] != nil {
			objects = append(objects, info.Uses[id])
		}
	}
	return objects
}

// refuseEarlyCalls refuses a statement that calls a function of the cell before a
// variable that it needs is declared. In a package, Go would reorder them.
func (u *unit) refuseEarlyCalls() {
	c, scope := u.cell, u.cell.Info.Scopes[u.cell.Body.Type]
	bodies := map[types.Object]*ast.FuncDecl{}
	for _, decl := range c.Decls.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			bodies[c.Info.Defs[fn.Name]] = fn
		}
	}
	var visit func(s ast.Stmt, fn types.Object)
	visit = func(s ast.Stmt, fn types.Object) {
		syntax := bodies[fn]
		if syntax == nil {
			return
		}
		delete(bodies, fn) // A later call finds more declared.
		for _, obj := range usedBy(c.Info, syntax) {
			if v, ok := obj.(*types.Var); ok && !v.Pos().IsValid() && v.Pkg() == u.in.scope.Main && u.cell.Twins[v.Name()] {
				if old, _ := u.in.scope.Names[v.Name()].(*types.Var); scope.Lookup(v.Name()).Pos() > s.End() && u.in.globals[old] != u.in.globals[v] {
					refuse("%s uses %s, which is declared later; a cell runs from the top", fn.Name(), v.Name())
				}
			}
			visit(s, obj)
		}
	}
	for _, s := range c.Body.Body.List {
		ast.Inspect(s, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.CallExpr:
				id, _ := node.Fun.(*ast.Ident)
				u.pos = node.Pos()
				visit(s, c.Info.Uses[id])
			case *ast.FuncLit, *ast.DeferStmt, *ast.GoStmt:
				return false
			}
			return true
		})
	}
}
