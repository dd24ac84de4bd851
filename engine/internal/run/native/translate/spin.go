package translate

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// polls reports whether a loop may be waiting for another thread: whether one of
// its own branches depends on reading, again and again, what only another could change.
func polls(forest *analysis.Forest, l *analysis.Loop) bool {
	var branches []*ir.Value
	writes := false
	for _, b := range l.Blocks {
		if forest.Of(b) == l && b.Terminator().Op == ir.OpBranch {
			branches = append(branches, b.Terminator())
		}
		writes = writes || slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Op.Is(ir.Writes) })
	}
	// moves reports whether a value may differ from turn to turn by the loop's own doing.
	moves := reaches(l, func(v *ir.Value) bool { return v.Op == ir.OpPhi })
	return slices.ContainsFunc(branches, reaches(l, func(v *ir.Value) bool {
		switch {
		case v.Op == ir.OpCall:
			return reads(v.Func, map[*ir.Func]bool{})
		case v.Op == ir.OpLoad && v.Space == ir.Local, v.Op != ir.OpLoad && !v.Op.Is(ir.Atomic), moves(v.Args[0]):
			return false
		case v.Op == ir.OpAtomicAdd:
			return v.Args[1].IsConst() && v.Args[1].Bits() == 0
		}
		// Unoptimised code may spin on a plain load, in a loop that has nothing else to go by.
		return v.Op.Is(ir.Atomic) || v.Has(ir.Volatile|ir.Bypass) || !writes && len(l.Header.Phis()) == 0
	}))
}

// reaches returns a function that tells whether a value, or any in a loop that it
// is computed from, passes a test.
func reaches(l *analysis.Loop, test func(*ir.Value) bool) func(*ir.Value) bool {
	known := map[*ir.Value]bool{}
	var visit func(*ir.Value) bool
	visit = func(v *ir.Value) bool {
		if _, ok := known[v]; !ok && l.Contains(v.Block) {
			known[v] = false
			known[v] = test(v) || slices.ContainsFunc(v.Args, visit)
		}
		return known[v]
	}
	return visit
}

// reads reports whether a function or a callee has an atomic or a volatile load.
func reads(f *ir.Func, seen map[*ir.Func]bool) bool {
	seen[f] = true
	for v := range f.Values {
		if v.Op.Is(ir.Atomic) || v.Op == ir.OpLoad && v.Has(ir.Volatile|ir.Bypass) || v.Op == ir.OpCall && !seen[v.Func] && reads(v.Func, seen) {
			return true
		}
	}
	return false
}
