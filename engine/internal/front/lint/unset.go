package lint

import (
	"warpbook/engine/diag"
	"warpbook/engine/internal/front/tree"
)

// uninitialized warns of a read that no write can come before. It follows the
// function in source order; only a loop lets a later write reach an earlier read.
func (c *checker) uninitialized() {
	if !has[*tree.Goto](c.fn.Body) {
		u := unsetFinder{checker: c, unset: map[*tree.Var]int{}}
		u.walk(c.fn.Body)
	}
}

type unsetFinder struct {
	*checker
	// unset maps each variable that has no value yet to the number of loops around its declaration.
	unset map[*tree.Var]int
	// written lists those that have left unset, so that an else can forget what its if did.
	written []write
	loops   []*loop
	// guards counts the conditions that the current point depends on.
	guards int
}

type write struct {
	variable *tree.Var
	depth    int
}

type loop struct {
	node *tree.Loop
	// guards is the count for a read that the first iteration is sure to make.
	guards int
	writes map[*tree.Var]bool // made when first needed
}

func (u *unsetFinder) walk(n tree.Node) { tree.Inspect(n, u.visit) }

func (u *unsetFinder) guarded(nodes ...tree.Node) {
	u.guards++
	for _, n := range nodes {
		u.walk(n)
	}
	u.guards--
}

// either walks two alternatives, of which neither sees what the other writes.
func (u *unsetFinder) either(first, second tree.Node) {
	start := len(u.written)
	u.guarded(first)
	byFirst := u.written[start:]
	for _, w := range byFirst {
		u.unset[w.variable] = w.depth
	}
	u.guarded(second)
	for _, w := range byFirst {
		delete(u.unset, w.variable)
	}
}

func (u *unsetFinder) visit(n tree.Node) bool {
	switch n := n.(type) {
	case *tree.Decl:
		if n.Var.Storage == tree.Automatic && n.Var.Name != "" && (n.Init == nil || n.Var.Type.IsScalar()) {
			u.unset[n.Var] = len(u.loops)
		}
		if u.walk(n.Init); n.Init != nil {
			delete(u.unset, n.Var)
		}
	case *tree.VarRef: // assigned, or its address is taken
		if depth, unset := u.unset[n.Var]; unset {
			delete(u.unset, n.Var)
			u.written = append(u.written, write{n.Var, depth})
		}
	case *tree.Load:
		return !n.T.IsScalar() || !u.read(n.X)
	case *tree.Update:
		u.walk(n.Value)
		if !u.read(n.Target) {
			u.walk(n.Target)
		}
	case *tree.Continue:
		if last := len(u.loops) - 1; last >= 0 {
			u.loops[last].guards = -1
		}
	case *tree.Loop:
		u.loop(n)
	default:
		return !u.branches(n)
	}
	return false
}

// branches walks n if it is a choice.
func (u *unsetFinder) branches(n tree.Node) bool {
	switch n := n.(type) {
	case *tree.If:
		if u.walk(n.Cond); n.Else != nil {
			u.either(n.Then, n.Else)
		} else {
			u.guarded(n.Then)
		}
	case *tree.Switch:
		u.walk(n.Tag)
		u.guarded(n.Body)
	case *tree.Conditional:
		u.walk(n.Cond)
		u.guarded(n.Then, n.Else)
	case *tree.Binary:
		if n.Op < tree.LogicalAnd {
			return false
		}
		u.walk(n.X)
		u.guarded(n.Y)
	default:
		return false
	}
	return true
}

func (u *unsetFinder) loop(n *tree.Loop) {
	u.loops = append(u.loops, &loop{node: n, guards: u.guards + 1})
	if n.TestLast {
		u.guarded(n.Body, n.Post, n.Cond)
	} else {
		u.guarded(n.Cond, n.Body, n.Post)
	}
	u.loops = u.loops[:len(u.loops)-1]
}

// read checks a read of x, and reports whether x is part of a variable that had no value.
func (u *unsetFinder) read(x tree.Expr) bool {
	v := tree.Root(x)
	if _, unset := u.unset[v]; !unset {
		return false
	}
	subscripts(x, u.walk)
	depth, unset := u.unset[v]
	for _, l := range u.loops[depth:] {
		unset = unset && (u.guards == l.guards || !l.mayWrite(v))
	}
	if unset {
		u.warnings.Warnf(diag.Uninitialized, x.Position(), "'%s' is read before it has been given a value", v.Name).
			Notef(v.Pos, "it is declared here, without one").Helpf("a local variable does not start at zero; initialise it")
		delete(u.unset, v)
	}
	return true
}

// subscripts visits the indices within a place that has a Root.
func subscripts(x tree.Expr, visit func(tree.Node)) {
	tree.Inspect(x, func(n tree.Node) bool {
		index, ok := n.(*tree.Index)
		if ok {
			subscripts(index.X, visit)
			visit(index.Index)
		}
		return !ok
	})
}

// mayWrite reports whether the loop may give v a value that does not come from v itself.
func (l *loop) mayWrite(v *tree.Var) bool {
	if l.writes == nil {
		l.writes = map[*tree.Var]bool{}
		each(l.node, func(x *tree.Addr) { l.writes[tree.Root(x.X)] = true })
		each(l.node, func(s *tree.Asm) { each(s, func(x *tree.VarRef) { l.writes[x.Var] = true }) })
		each(l.node, func(x *tree.Assign) {
			target, accumulates := tree.Root(x.Target), false
			each(x.Value, func(ref *tree.VarRef) { accumulates = accumulates || ref.Var == target })
			if !accumulates || has[*tree.Conditional](x.Value) || !target.Type.IsScalar() {
				l.writes[target] = true
			}
		})
	}
	return l.writes[v]
}
