package check

import (
	"go/ast"
	"go/token"
	"go/types"

	"warpbook/script/gocell/internal/gotype"
)

// hideLateMethods renames to _ the methods of types that the cell does not
// declare. go/types then checks them without trying to attach them.
func (c *Cell) hideLateMethods(declared map[string]bool) {
	for _, decl := range c.Decls.Decls {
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

// attachMethods gives types their late methods.
func (c *Cell) attachMethods() error {
	for _, late := range c.lateMethods {
		checked, ok := c.Info.Defs[late.ident].(*types.Func)
		if !ok || gotype.Receiver(checked) == nil || gotype.Receiver(checked).Obj().Pkg() != c.scope.Main {
			continue
		}
		owner := gotype.Receiver(checked)
		method := methodNamed(owner, late.name)
		if method == nil && owner.TypeParams() != nil && owner.NumMethods() > 0 { // Its instances have counted their methods.
			return Errors{{c.scope.Files.Position(late.ident.Pos()), owner.Obj().Name() + " is generic, so a new method of it belongs in the cell that declares it"}}
		}
		if method == nil {
			// A type cannot lose a method, so a failed cell leaves a blank one.
			method = types.NewFunc(token.NoPos, c.scope.Main, late.name, checked.Signature())
			owner.AddMethod(method)
			*method = *checked
		}
		previous := *method
		c.undo = append(c.undo, func() { *method = previous })
		if c.Replaced[method] == nil {
			c.Replaced[method] = previous.Signature()
		}
		*method = *types.NewFunc(checked.Pos(), c.scope.Main, late.name, checked.Signature())
		c.Info.Defs[late.ident] = method
	}
	return nil
}

func methodNamed(t *types.Named, name string) *types.Func {
	for m := range t.Methods() {
		if m.Name() == name {
			return m
		}
	}
	return nil
}
