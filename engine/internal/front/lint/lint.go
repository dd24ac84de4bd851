// Package lint warns of likely mistakes in a checked program.
//
// A false alarm teaches a learner to ignore warnings, so each check speaks only
// when it is sure. What it leaves out is for the run-time checks to find.
//
// Each file is one check: hidden names (shadow.go), reads of unset variables (unset.go), unused ones
// (unused.go), constant indices (bounds.go, counted.go), returns (returns.go) and formats (format.go).
package lint

import (
	"cmp"
	"slices"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/tree"
)

// MaxWarnings is how many a compilation gives at most.
const MaxWarnings = 100

// Check adds warnings about the user's functions, each function's in source order.
func Check(unit *tree.Unit, diags *diag.List) {
	words := wordIndex{}
	for _, fn := range unit.Funcs {
		if fn.Body == nil || fn.Synthetic || fn.Pos.InSystemHeader() || len(*diags) >= MaxWarnings {
			continue
		}
		c := checker{fn: fn, words: words}
		c.shadows()
		c.uninitialized()
		c.neverWritten()
		c.unused()
		c.bounds(fn.Body)
		c.missingReturn()
		c.danglingReturns()
		c.formats()
		slices.SortStableFunc(c.warnings, func(a, b *diag.Diagnostic) int { return cmp.Compare(a.Pos.Line(), b.Pos.Line()) })
		*diags = append(*diags, c.warnings[:min(len(c.warnings), MaxWarnings-len(*diags))]...)
	}
}

type checker struct {
	fn       *tree.Func
	words    wordIndex
	warnings diag.List
}

// each calls visit on every node of type T under n.
func each[T tree.Node](n tree.Node, visit func(T)) {
	tree.Inspect(n, func(n tree.Node) bool {
		if wanted, ok := n.(T); ok {
			visit(wanted)
		}
		return true
	})
}

func has[T tree.Node](n tree.Node) (found bool) {
	each(n, func(T) { found = true })
	return found
}

// truth returns the value of a condition that is a constant.
func truth(x tree.Expr) (value, known bool) {
	c, known := x.(*tree.Const)
	return known && c.Bits != 0, known
}
