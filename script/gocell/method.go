package gocell

import (
	"go/ast"
	"go/token"
	"go/types"

	"warpbook/script/gocell/internal/gotype"
)

// hideLateMethods renames to _ the methods of types that the cell does not
// declare. go/types then checks them without trying to attach them.
func (c *cell) hideLateMethods(declared map[string]bool) {
	for _, decl := range c.decls.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Recv.NumFields() == 0 || fn.Name.Name == "_" {
			continue
		}
		for node := range ast.Preorder(fn.Recv.List[0].Type) {
			if base, ok := node.(*ast.Ident); ok {
				if !declared[base.Name] {
					c.lateMethods = append(c.lateMethods, lateMethod{fn.Name, fn.Name.Name})
					fn.Name.Name = "_"
				}
				break
			}
		}
	}
}

// A lateMethod is declared for a type of an earlier cell.
type lateMethod struct {
	ident *ast.Ident
	name  string
}

// attachMethods gives types their late methods, and reports whether there are any.
func (u *unit) attachMethods() bool {
	for _, late := range u.cell.lateMethods {
		checked, ok := u.cell.info.Defs[late.ident].(*types.Func)
		if !ok || gotype.Receiver(checked) == nil || gotype.Receiver(checked).Obj().Pkg() != u.in.main {
			continue
		}
		owner := gotype.Receiver(checked)
		method := methodNamed(owner, late.name)
		if method == nil && owner.TypeParams() != nil && owner.NumMethods() > 0 { // Its instances have counted their methods.
			u.pos = late.ident.Pos()
			refuse("%s is generic, so a new method of it belongs in the cell that declares it", owner.Obj().Name())
		}
		if method == nil {
			// A type cannot lose a method, so a failed cell leaves a blank one.
			method = types.NewFunc(token.NoPos, u.in.main, late.name, checked.Signature())
			owner.AddMethod(method)
			*method = *checked
		}
		previous := *method
		u.onFailure(func() { *method = previous })
		if u.replaced[method] == nil {
			u.replaced[method] = previous.Signature()
		}
		*method = *types.NewFunc(checked.Pos(), u.in.main, late.name, checked.Signature())
		u.cell.info.Defs[late.ident] = method
	}
	return len(u.cell.lateMethods) > 0
}

// uncalledMethods are those that compiled code looks for, and that a box lacks.
var uncalledMethods = map[string]bool{
	"MarshalJSON": true, "UnmarshalJSON": true,
	"MarshalText": true, "UnmarshalText": true, "WriteTo": true, "ReadFrom": true,
}

func methodNamed(t *types.Named, name string) *types.Func {
	for m := range t.Methods() {
		if m.Name() == name {
			return m
		}
	}
	return nil
}
