// Package sched orders the instructions of each block.
//
// ptxas spends registers to start loads early, up to the point where one more
// would cost occupancy; so its register counts are those of its schedule, not
// of the source. Compact finds an order that needs few registers. Hoist then
// spends a budget on hiding latency, and never goes over it.
package sched

import "warpbook/engine/internal/back/mir"

// Compact reorders each block where that lowers its peak of live registers.
func Compact(f *mir.Func) { reorder(f, (*graph).compact) }

// Hoist moves instructions up to hide latency, wherever no more than budget
// general registers become live.
func Hoist(f *mir.Func, budget int) {
	reorder(f, func(g *graph) []*node { return g.hoist(budget) })
}

func reorder(f *mir.Func, order func(*graph) []*node) {
	live := f.Live()
	for _, b := range f.Blocks {
		if len(b.Instrs) > 2 {
			for i, n := range order(newGraph(b, live.In[b.Index], live.Out[b.Index])) {
				b.Instrs[i] = n.Instr
			}
		}
	}
}
