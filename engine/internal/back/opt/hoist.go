package opt

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// aliasLimit bounds how many of a loop's accesses one is compared with.
const aliasLimit = 256

// hoistInvariants moves out of each loop what every iteration would compute
// alike, keeps in a register what it loads and stores at one address, and
// removes loops that do nothing.
func (f *function) hoistInvariants() {
	loops := f.shapedLoops()
	if len(loops) == 0 {
		return
	}
	h := hoister{f.analysePointers(), analysis.Dominators(f.Func)}
	for _, l := range loops {
		h.hoist(l)
	}
	uses := analysis.Uses(f.Func)
	for _, l := range loops {
		if len(l.Children) == 0 && !f.removeIdle(l, uses) {
			h.keepInRegisters(l)
		}
	}
	f.promoteCells()
	f.simplify()
}

type hoister struct {
	*pointers
	tree *analysis.Tree
}

// always reports whether b runs in every iteration of l, the last included.
func (h hoister) always(b *ir.Block, l loop, exits []analysis.Edge) bool {
	return h.tree.Dominates(b, l.latch) && !slices.ContainsFunc(exits, func(e analysis.Edge) bool { return !h.tree.Dominates(b, e.From) })
}

func (h hoister) hoist(l loop) {
	writes, exits := memoryOperations(l.Loop, ir.Writes), l.Exits()
	loadsMove := len(writes) <= aliasLimit && !h.mayWait(l.Loop)
	var moved []*ir.Value
	for _, b := range l.Blocks {
		if h.loops.Of(b) != l.Loop {
			continue // an inner loop's invariants are in its preheader by now
		}
		always := h.always(b, l, exits)
		h.rewrite(b, func(v *ir.Value) bool {
			if slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !l.invariant(arg) }) {
				return true
			}
			if h.speculable(v) || v.Op == ir.OpLoad && loadsMove && !v.Has(ir.Volatile|ir.Bypass) && (always || h.surelyValid(v)) &&
				!slices.ContainsFunc(writes, func(write *ir.Value) bool { return h.clobbers(write, v) }) {
				v.Block, moved = l.entry, append(moved, v)
				return false
			}
			return true
		})
	}
	h.atEnd(l.entry, func() { l.entry.Values = append(l.entry.Values, moved...) })
}

// keepInRegisters replaces the accesses to an invariant address, which nothing
// else in l touches, by a load before l and a store after it.
func (h hoister) keepInRegisters(l loop) {
	operations, exits := memoryOperations(l.Loop, ir.Reads|ir.Writes), l.Exits()
	if len(operations) > aliasLimit || len(exits) != 1 {
		return
	}
	type promoted struct {
		store *ir.Value
		cell  int64
	}
	var chosen []promoted
	cellOf := map[*ir.Value]int64{}
	for _, store := range operations {
		if _, done := cellOf[store]; done || store.Op != ir.OpStore || !l.invariant(store.Args[0]) || !h.always(store.Block, l, exits) {
			continue
		}
		group := slices.DeleteFunc(slices.Clone(operations), func(v *ir.Value) bool { return !h.interferes(v, store) })
		if slices.ContainsFunc(group, func(v *ir.Value) bool {
			return v.Op != ir.OpLoad && v.Op != ir.OpStore || v.Flags != 0 || !sameBytes(v, store) || v.Size < 4 || accessType(v) != accessType(store)
		}) || !h.always(group[0].Block, l, exits) {
			continue
		}
		c := h.newCell(h.Undef(accessType(store)), nil)
		if first := group[0]; first.Op == ir.OpLoad {
			h.atEnd(l.entry, func() {
				h.Pos = first.Pos
				h.writeCell(c, h.Emit(first.Operation, first.Args[0]))
			})
		}
		for _, v := range group {
			cellOf[v] = c
		}
		chosen = append(chosen, promoted{store, c})
	}
	if chosen == nil {
		return
	}
	h.atEnd(h.SplitEdge(exits[0].From, exits[0].To), func() {
		for _, p := range chosen {
			h.Pos = p.store.Pos
			h.Emit(p.store.Operation, p.store.Args[0], h.readCell(p.cell))
		}
	})
	for v, c := range cellOf {
		v.Operation, v.Args = ir.Operation{Op: v.Op, Type: v.Type, Imm: c}, v.Args[1:]
	}
}
