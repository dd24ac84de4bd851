package regalloc

import (
	"cmp"
	"slices"
	"sort"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
)

// Coalesce merges the two registers of a move wherever they never hold
// different values at once, and drops the move. Busier moves go first.
//
// Judging interference by value, as Boissinot et al. do in "Revisiting
// Out-of-SSA Translation", lets an accumulator that feeds both a loop's phi and
// its exit's phi stay in one register.
func Coalesce(f *mir.Func) {
	webs := newWebs(f)
	type weighted struct {
		*mir.Instr
		weight float64
	}
	var moves []weighted
	for _, b := range f.Blocks {
		for _, in := range b.Instrs {
			if in.Kind == mir.Move && in.Uses[0].Reg != nil {
				moves = append(moves, weighted{in, b.Weight})
			}
		}
	}
	slices.SortStableFunc(moves, func(a, b weighted) int { return cmp.Compare(b.weight, a.weight) })
	for _, move := range moves {
		webs.merge(webs.find(move.Defs[0].Reg), webs.find(move.Uses[0].Reg))
	}
	for _, b := range f.Blocks {
		b.Instrs = slices.DeleteFunc(b.Instrs, func(in *mir.Instr) bool {
			webs.rename(in.Defs)
			webs.rename(in.Uses)
			return in.Kind == mir.Move && in.Defs[0].Reg == in.Uses[0].Reg
		})
	}
	dropRepeatedConstants(f)
}

// dropRepeatedConstants removes each move of a constant to a register that still
// holds it. Every test on the way into a loop sets its accumulators once more,
// for the path that skips it.
func dropRepeatedConstants(f *mir.Func) {
	type setting struct {
		constant *ir.Value
		block    *mir.Block
	}
	trees, latest := f.Trees(), make([]setting, len(f.Regs))
	for _, b := range f.Blocks {
		b.Instrs = slices.DeleteFunc(b.Instrs, func(in *mir.Instr) bool {
			now := setting{block: b}
			if in.Kind == mir.Move && in.Uses[0].Reg == nil {
				now.constant = in.Uses[0].Value
				if before := latest[in.Defs[0].Reg.ID]; before.constant == now.constant && trees.Leads(before.block, b) {
					return true
				}
			}
			for _, def := range in.Defs {
				latest[def.Reg.ID] = now
			}
			return false
		})
	}
}

// A holding is a range of points, and the value that a register has there.
type holding struct {
	start, end int
	value      *ir.Value
}

// webs is a union-find of registers. Each root's holdings are sorted and disjoint.
type webs struct {
	parent   []*mir.Reg
	holdings [][]holding
}

func newWebs(f *mir.Func) *webs {
	// As selected, a register that passes through a block unread only ever holds one value.
	read := make([]*ir.Value, len(f.Regs))
	for in := range f.Instrs {
		for _, use := range in.Uses {
			if use.Reg != nil && read[use.Reg.ID] == nil {
				read[use.Reg.ID] = use.Value
			}
		}
	}
	w := &webs{slices.Clone(f.Regs), make([][]holding, len(f.Regs))}
	ranges, _ := f.Ranges()
	for id, list := range ranges {
		for _, r := range list {
			h := holding{r.Start, r.End, cmp.Or(r.Read, read[id])}
			if r.Def != nil {
				h.value = r.Def.Value
			}
			w.holdings[id] = append(w.holdings[id], h)
		}
	}
	return w
}

func (w *webs) find(r *mir.Reg) *mir.Reg {
	for w.parent[r.ID] != r {
		w.parent[r.ID] = w.parent[w.parent[r.ID].ID]
		r = w.parent[r.ID]
	}
	return r
}

func (w *webs) rename(operands []mir.Operand) {
	for i, operand := range operands {
		if operand.Reg != nil {
			operands[i].Reg = w.find(operand.Reg)
		}
	}
}

// overlapping returns the bounds of the holdings that share a point with h.
func overlapping(list []holding, h holding) (from, to int) {
	from = sort.Search(len(list), func(i int) bool { return list[i].end > h.start })
	for to = from; to < len(list) && list[to].start < h.end; to++ {
	}
	return from, to
}

func (w *webs) merge(small, large *mir.Reg) {
	if small == large || small.Class != large.Class || small.Words != large.Words || small.Base != large.Base {
		return
	}
	if len(w.holdings[small.ID]) > len(w.holdings[large.ID]) {
		small, large = large, small
	}
	list := w.holdings[large.ID]
	for _, h := range w.holdings[small.ID] {
		from, to := overlapping(list, h)
		if slices.ContainsFunc(list[from:to], func(other holding) bool { return other.value != h.value }) {
			return
		}
	}
	for _, h := range w.holdings[small.ID] {
		from, to := overlapping(list, h)
		if from < to {
			h.start, h.end = min(h.start, list[from].start), max(h.end, list[to-1].end)
		}
		list = slices.Replace(list, from, to, h)
	}
	w.parent[small.ID], w.holdings[small.ID], w.holdings[large.ID] = large, nil, list
}
