package lint

import (
	"slices"

	"warpbook/engine/internal/front/tree"
)

// counter is a loop's variable, which is sure to take both of two values.
type counter struct {
	variable    *tree.Var
	first, last int64
}

// countedLoop checks the first and last rounds of the loop that ends some statements, if
// it counts between constants and cannot end early. It lies within the loops of outer.
func (c *checker) countedLoop(stmts []tree.Stmt, outer []counter) {
	loop, _ := stmts[len(stmts)-1].(*tree.Loop)
	if loop == nil || loop.TestLast || len(stmts) < 2 {
		return
	}
	own, ok := counterOf(stmts[len(stmts)-2], loop)
	if !ok || mayCutShort(loop.Body, own.variable) {
		return
	}
	counters := append(slices.Clip(outer), own)
	tree.Inspect(loop.Body, func(n tree.Node) bool {
		switch n := n.(type) {
		case *tree.If, *tree.Switch, *tree.Conditional, *tree.Addr, *tree.Loop:
			return false
		case *tree.Block:
			for i := 0; i < len(n.Stmts) && len(counters) < maxCounters; i++ {
				c.countedLoop(n.Stmts[:i+1], counters)
			}
		case *tree.Binary:
			return n.Op < tree.LogicalAnd
		case *tree.Index:
			if least, most, ok := extremes(n.Index, counters); ok && least < 0 {
				c.index(n, least, false)
			} else if ok {
				c.index(n, most, false)
			}
		}
		return true
	})
}

// maxCounters bounds the depth of the loops that are taken together.
const maxCounters = 4

// small returns the value of an integer constant that is far from overflowing.
func small(x tree.Expr) (int64, bool) {
	c, ok := x.(*tree.Const)
	if !ok || !c.T.IsInteger() {
		return 0, false
	}
	return int64(c.Bits), max(int64(c.Bits), -int64(c.Bits)) < 1<<20
}

// counterOf matches a loop that takes the variable set just before it to a constant, in constant steps.
func counterOf(before tree.Stmt, loop *tree.Loop) (c counter, ok bool) {
	var start tree.Expr
	switch s := before.(type) {
	case *tree.Decl:
		c.variable, start = s.Var, s.Init
	case *tree.ExprStmt:
		if x, assigns := withoutConversions(s.X).(*tree.Assign); assigns {
			c.variable, start = variableOf(x.Target), x.Value
		}
	}
	test, _ := loop.Cond.(*tree.Binary)
	update, _ := loop.Post.(*tree.Update)
	if v := c.variable; v == nil || test == nil || update == nil || v.Storage != tree.Automatic || !v.Type.IsInteger() || v.Type.Size() < 4 ||
		variableOf(update.Target) != v || loadedVariable(test.X) != v || update.Op > tree.Sub {
		return c, false
	}
	first, startKnown := small(start)
	limit, limitKnown := small(test.Y)
	step, stepKnown := small(update.Value)
	if update.Op == tree.Sub {
		step = -step
	}
	rises, falls := step > 0 && (test.Op == tree.Lt || test.Op == tree.Le), step < 0 && (test.Op == tree.Gt || test.Op == tree.Ge)
	switch {
	case !startKnown || !limitKnown || !stepKnown || !rises && !falls || min(first, limit) < 0 && !test.Y.Type().IsSigned():
		return c, false
	case test.Op == tree.Lt:
		limit--
	case test.Op == tree.Gt:
		limit++
	}
	c.first, c.last = first, limit-(limit-first)%step
	return c, (limit-first)*step >= 0
}

func variableOf(place tree.Expr) *tree.Var {
	if ref, ok := place.(*tree.VarRef); ok {
		return ref.Var
	}
	return nil
}

func loadedVariable(x tree.Expr) *tree.Var {
	if load, ok := widened(x).(*tree.Load); ok {
		return variableOf(load.X)
	}
	return nil
}

// widened returns the integer that x is, but for conversions that lose no bits.
func widened(x tree.Expr) tree.Expr {
	if c, ok := x.(*tree.Convert); ok && c.T.IsInteger() && c.X.Type().IsInteger() && c.T.Size() >= c.X.Type().Size() {
		return widened(c.X)
	}
	return x
}

// extremes returns the least and greatest values of an index that is linear in some counters.
// They are among those that it has where each counter is at an end.
func extremes(index tree.Expr, counters []counter) (least, most int64, ok bool) {
	for corner := range 1 << len(counters) {
		value, known := valueAt(index, counters, corner)
		if !known {
			return 0, 0, false
		} else if corner == 0 {
			least, most = value, value
		}
		least, most = min(least, value), max(most, value)
	}
	return least, most, true
}

// valueAt evaluates an index, with a counter at its last value if its bit of corner is set, and else at its first.
func valueAt(index tree.Expr, counters []counter, corner int) (int64, bool) {
	if i := slices.IndexFunc(counters, func(c counter) bool { return c.variable == loadedVariable(index) }); i >= 0 {
		return [2]int64{counters[i].first, counters[i].last}[corner>>i&1], true
	}
	x, ok := widened(index).(*tree.Binary)
	if !ok {
		return small(widened(index))
	}
	a, aKnown := valueAt(x.X, counters, corner)
	b, bKnown := valueAt(x.Y, counters, corner)
	switch x.Op {
	case tree.Add:
		a += b
	case tree.Sub:
		a -= b
	case tree.Mul:
		a *= b
	default:
		return 0, false
	}
	return a, aKnown && bKnown && a == int64(int32(a))
}

// mayCutShort reports whether a loop's body can leave a round early, or do more with the counter than read it.
func mayCutShort(body *tree.Block, counter *tree.Var) (may bool) {
	tree.Inspect(body, func(n tree.Node) bool {
		switch n := n.(type) {
		case *tree.Break, *tree.Continue, *tree.Return, *tree.Goto, *tree.Unwind:
			may = true
		case *tree.Load:
			return variableOf(n.X) == nil
		case *tree.VarRef:
			may = may || n.Var == counter
		}
		return !may
	})
	return may
}
