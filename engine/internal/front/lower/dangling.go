package lower

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/front/tree"
)

// dangle ends a block. A pointer from outside it that is sure to lead into one of its variables
// becomes a dangling one. That is a dead store unless the pointer is used again.
func (f *function) dangle(b *tree.Block) {
	if f.Dead || f.System {
		return
	}
	var own []*tree.Var
	for i, s := range b.Stmts {
		if d, ok := s.(*tree.Decl); ok {
			own = append(own, d.Var)
		}
		pointer, target := pointsLocalAtLocal(s)
		if target != nil && slices.Contains(own, target) && !slices.Contains(own, pointer) && !isAliased(pointer, f.scopes[0].block) &&
			!slices.ContainsFunc(b.Stmts[i+1:], func(later tree.Stmt) bool { return mayRedirect(later, pointer) }) {
			f.store(f.placeOf(pointer), f.Const(ir.Ptr, ir.Dangling))
		}
	}
}

// pointsLocalAtLocal matches a statement that sets one local variable to an address within another.
func pointsLocalAtLocal(s tree.Stmt) (pointer, target *tree.Var) {
	if statement, ok := s.(*tree.ExprStmt); ok {
		if x, ok := statement.X.(*tree.Assign); ok {
			if ref, ok := x.Target.(*tree.VarRef); ok && ref.Var.Storage == tree.Automatic {
				return ref.Var, tree.Escapes(x.Value)
			}
		}
	}
	return nil, nil
}

func isAliased(v *tree.Var, body *tree.Block) bool {
	return tree.Contains(body, func(n tree.Node) bool {
		address, ok := n.(*tree.Addr)
		return ok && tree.Root(address.X) == v
	})
}

// mayRedirect reports whether a statement does more with a pointer than read it, or can be jumped into.
func mayRedirect(s tree.Stmt, pointer *tree.Var) (may bool) {
	tree.Inspect(s, func(n tree.Node) bool {
		switch n := n.(type) {
		case *tree.Load:
			_, whole := n.X.(*tree.VarRef)
			return !whole
		case *tree.VarRef:
			may = may || n.Var == pointer
		case *tree.Label:
			may = true
		}
		return !may
	})
	return may
}
