package shape

import (
	"slices"

	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
)

// Flow says where lanes may wait for one another, given that a warp always runs
// the earliest block at which any do. Blocks go by their place in Order, and one
// more place after the last stands for the return.
type Flow struct {
	Forest *analysis.Forest
	Order  []*ir.Block
	Places []Place

	// Lanes may leave an uneven loop in different turns. In a tangled one they may
	// also be in different turns at once.
	uneven, tangled map[*analysis.Loop]bool
	// waiting lists, rising, the places at which lanes may be waiting just now.
	waiting []int
	changes int
}

// Place is what is known of the lanes around one block.
type Place struct {
	// Waits says that lanes may be left here, to be picked up later.
	Waits bool
	// Diverges says that lanes may part at the block's end.
	Diverges bool
	// Others lists, rising, the places at which lanes may wait while the block runs.
	Others []int
	// Entries counts the edges from earlier blocks.
	Entries int
}

// Converged reports whether all the lanes that entered the function are here.
func (p *Place) Converged() bool { return len(p.Others) == 0 }

// Direct reports whether lanes that all go from here to a later place can run it at once.
func (p *Place) Direct(to int) bool { return p.Converged() || p.Others[0] >= to }

func newFlow(f *ir.Func) *Flow {
	forest := analysis.Loops(f)
	flow := &Flow{
		Forest: forest, Order: forest.Order, Places: make([]Place, len(forest.Order)+1),
		uneven: map[*analysis.Loop]bool{}, tangled: map[*analysis.Loop]bool{},
	}
	for i := range flow.Order {
		for _, to := range flow.Targets(i) {
			if to > i {
				flow.Places[to].Entries++
			}
		}
	}
	return flow
}

// Targets returns the places that a block leads to.
func (f *Flow) Targets(i int) []int {
	b := f.Order[i]
	if b.Terminator().Op == ir.OpReturn {
		return []int{len(f.Order)}
	}
	targets := make([]int, len(b.Succs))
	for j, to := range b.Succs {
		targets[j] = f.Forest.Index(to)
	}
	return targets
}

// Headed returns the loop that a block heads, or nil.
func (f *Flow) Headed(b *ir.Block) *analysis.Loop {
	if l := f.Forest.Of(b); l != nil && l.Header == b {
		return l
	}
	return nil
}

// Mixes reports whether lanes that run a place together may have come by different edges.
func (f *Flow) Mixes(i int) bool { return f.Places[i].Waits && f.Places[i].Entries > 1 }

// Tangled reports whether the lanes in a block may be in different turns of a loop around it.
func (f *Flow) Tangled(b *ir.Block) bool {
	for l := f.Forest.Of(b); l != nil && len(f.tangled) > 0; l = l.Parent {
		if f.tangled[l] {
			return true
		}
	}
	return false
}

// Keeper returns the innermost uneven loop around a block, or nil.
func (f *Flow) Keeper(b *ir.Block) *analysis.Loop {
	for l := f.Forest.Of(b); l != nil && len(f.uneven) > 0; l = l.Parent {
		if f.uneven[l] {
			return l
		}
	}
	return nil
}

// Escapes reports whether the lanes in a block may have computed v in different turns of a loop.
func (f *Flow) Escapes(v *ir.Value, in *ir.Block) bool {
	l := f.Keeper(v.Block)
	return l != nil && !l.Contains(in)
}

func (f *Flow) end(l *analysis.Loop) int { return f.Forest.Index(l.Header) + len(l.Blocks) }

// wait records that lanes may be left at a place. Lists are shared, so it makes a new one.
func (f *Flow) wait(at int) {
	if !f.Places[at].Waits {
		f.Places[at].Waits = true
		f.changes++
	}
	if i, found := slices.BinarySearch(f.waiting, at); !found {
		f.waiting = slices.Insert(slices.Clip(f.waiting), i, at)
	}
}

func (f *Flow) mark(set map[*analysis.Loop]bool, l *analysis.Loop) {
	if !set[l] {
		set[l] = true
		f.changes++
	}
}

func (f *Flow) arrive(i int) {
	if len(f.waiting) > 0 && f.waiting[0] == i {
		f.waiting = f.waiting[1:]
	}
	if i < len(f.Order) {
		if l := f.Headed(f.Order[i]); l != nil {
			f.enter(l, i)
		}
	}
	f.Places[i].Others = f.waiting
}

// enter adds the lanes that earlier turns of a loop may have left waiting.
func (f *Flow) enter(l *analysis.Loop, header int) {
	if len(f.waiting) > 0 && f.waiting[0] < f.end(l) {
		f.mark(f.tangled, l)
		f.mark(f.uneven, l)
	}
	if !f.uneven[l] {
		return
	}
	for i := header; i < f.end(l); i++ {
		for _, to := range f.Targets(i) {
			if to >= f.end(l) || f.tangled[l] && to > header {
				f.wait(to)
			}
		}
	}
}

func (f *Flow) leave(i int, diverges bool) {
	p, targets := &f.Places[i], f.Targets(i)
	p.Diverges = p.Diverges || diverges
	for _, to := range targets {
		if to > i && (p.Diverges || !p.Direct(to)) {
			f.wait(to)
			for l := f.Forest.Of(f.Order[i]); l != nil && to >= f.end(l); l = l.Parent {
				f.mark(f.uneven, l)
			}
		}
	}
	for _, to := range targets {
		if to > i {
			continue
		}
		// Lanes that go round again overtake any that are still in the loop.
		l := f.Headed(f.Order[to])
		parts := p.Diverges && slices.ContainsFunc(targets, func(other int) bool { return other != to && other < f.end(l) })
		if parts || len(f.waiting) > 0 && f.waiting[0] < f.end(l) {
			f.mark(f.tangled, l)
			f.mark(f.uneven, l)
		}
	}
}
