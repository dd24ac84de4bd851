package lint

import (
	"warpbook/engine/diag"
	"warpbook/engine/internal/front/tree"
	"warpbook/engine/internal/front/types"
)

// bounds warns of constant indices outside their arrays, in code that can run.
func (c *checker) bounds(root tree.Node) {
	addressed := map[tree.Expr]bool{}
	tree.Inspect(root, func(n tree.Node) bool {
		switch n := n.(type) {
		case *tree.If:
			if holds, known := truth(n.Cond); known && holds {
				c.bounds(n.Then)
				return false
			} else if known {
				if n.Else != nil {
					c.bounds(n.Else)
				}
				return false
			}
		case *tree.Conditional:
			_, known := truth(n.Cond)
			return !known
		case *tree.Binary:
			_, known := truth(n.X)
			return n.Op < tree.LogicalAnd || !known
		case *tree.Switch:
			_, known := truth(n.Tag)
			return !known
		case *tree.Block:
			c.countedLoop(n)
		case *tree.Addr:
			addressed[n.X] = true
		case *tree.Index:
			addressed[n.X] = addressed[n]
			if constant, known := n.Index.(*tree.Const); known {
				c.index(n, int64(constant.Bits), addressed[n])
			}
		}
		return true
	})
}

func (c *checker) index(x *tree.Index, i int64, addressOnly bool) {
	array := x.X.Type()
	if array.Kind != types.Array || array.Len <= 0 || x.Pos.InSystemHeader() {
		return
	}
	member, isField := x.X.(*tree.Member)
	// A pointer may stop one past the end, and an array of one may be C's variable-length last field.
	if 0 <= i && (i < array.Len || i == array.Len && addressOnly || isField && array.Len == 1) {
		return
	}
	v := tree.Root(x)
	name := "the array"
	if isField {
		name = "'" + member.Field.Name + "'"
	} else if _, whole := x.X.(*tree.VarRef); whole && v.Name != "" {
		name = "'" + v.Name + "'"
	}
	d := c.warnings.Warnf(diag.ArrayBounds, x.Pos, "index %d is outside %s, which has %d elements", i, name, array.Len).
		Helpf("its indices run from 0 to %d", array.Len-1)
	if v != nil && v.Name != "" {
		d.Notef(v.Pos, "'%s' is declared here", v.Name)
	}
}

// countedLoop checks the first and last rounds of a for loop that counts between constants and cannot end early.
func (c *checker) countedLoop(b *tree.Block) {
	if len(b.Stmts) != 2 {
		return
	}
	decl, _ := b.Stmts[0].(*tree.Decl)
	loop, _ := b.Stmts[1].(*tree.Loop)
	if decl == nil || loop == nil || loop.TestLast {
		return
	}
	first, last, ok := countedRange(decl, loop)
	if !ok || mayCutShort(loop.Body, decl.Var) {
		return
	}
	tree.Inspect(loop.Body, func(n tree.Node) bool {
		switch n := n.(type) {
		case *tree.If, *tree.Switch, *tree.Conditional, *tree.Addr, *tree.Loop:
			return false
		case *tree.Binary:
			return n.Op < tree.LogicalAnd
		case *tree.Index:
			if shift, ok := counterPlus(n.Index, decl.Var); ok && first+shift < 0 {
				c.index(n, first+shift, false)
			} else if ok {
				c.index(n, last+shift, false)
			}
		}
		return true
	})
}

// countedRange returns the least and greatest values of a counter that goes up by one.
func countedRange(decl *tree.Decl, loop *tree.Loop) (first, last int64, ok bool) {
	start, _ := decl.Init.(*tree.Const)
	test, _ := loop.Cond.(*tree.Binary)
	step, _ := loop.Post.(*tree.Update)
	if start == nil || test == nil || step == nil || decl.Var.Type.Size() < 4 || !decl.Var.Type.IsInteger() {
		return 0, 0, false
	}
	limit, _ := test.Y.(*tree.Const)
	by, _ := step.Value.(*tree.Const)
	shift, counts := counterPlus(test.X, decl.Var)
	if limit == nil || !limit.T.IsInteger() || !counts || shift != 0 || by == nil || by.Bits != 1 || step.Op != tree.Add || tree.Root(step.Target) != decl.Var {
		return 0, 0, false
	}
	if first, last = int64(start.Bits), int64(limit.Bits); test.Op == tree.Lt {
		last--
	}
	return first, last, (test.Op == tree.Lt || test.Op == tree.Le) && 0 <= first && first <= last
}

// counterPlus matches the counter, perhaps with a constant added or subtracted.
func counterPlus(x tree.Expr, counter *tree.Var) (shift int64, ok bool) {
	switch x := x.(type) {
	case *tree.Convert:
		if x.T.IsInteger() && x.T.Size() >= x.X.Type().Size() {
			return counterPlus(x.X, counter)
		}
	case *tree.Load:
		return 0, tree.Root(x.X) == counter
	case *tree.Binary:
		if constant, known := x.Y.(*tree.Const); known && x.Op <= tree.Sub && int64(constant.Bits) == int64(int16(constant.Bits)) {
			if shift, ok = counterPlus(x.X, counter); x.Op == tree.Sub {
				return shift - int64(constant.Bits), ok
			}
			return shift + int64(constant.Bits), ok
		}
	}
	return 0, false
}

// mayCutShort reports whether a loop's body can leave a round early, or do more with the counter than read it.
func mayCutShort(body *tree.Block, counter *tree.Var) (may bool) {
	tree.Inspect(body, func(n tree.Node) bool {
		switch n := n.(type) {
		case *tree.Break, *tree.Continue, *tree.Return, *tree.Goto, *tree.Unwind:
			may = true
		case *tree.Load:
			_, direct := n.X.(*tree.VarRef)
			return !direct
		case *tree.VarRef:
			may = may || n.Var == counter
		}
		return !may
	})
	return may
}
