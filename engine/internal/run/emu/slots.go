package emu

import (
	"cmp"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/base/analysis"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

const (
	warpSize  = devices.WarpSize
	wordBytes = 4
	// slotBytes is the size of a register, and of the slot for a variadic argument.
	slotBytes = 8
)

// slot is the place of a value among a frame's registers. A uniform value takes
// one register, and any other one for each lane.
type slot struct {
	at uint32
	// spread masks a lane's number: it is 0 for a uniform value, and otherwise 31.
	spread uint32
}

func (s slot) uniform() bool { return s.spread == 0 }

// of returns the index of a lane's register.
func (s slot) of(lane int) uint32 { return s.at + uint32(lane)&s.spread }

// element returns the slot of an element of a vector load.
func (s slot) element(i int) slot { return slot{s.at + uint32(i)*(s.spread+1), s.spread} }

// in returns the registers from the slot's on, to be indexed by lane&spread.
func (s slot) in(regs []uint64) *trace.Lanes { return (*trace.Lanes)(regs[s.at:]) }

// life is the stretch of code, both ends included, in which a value holds its slot.
type life struct {
	value    *ir.Value
	slot     slot
	from, to int32
}

func (l *life) covers(pc int32) bool { return l.from <= pc && pc <= l.to }

// Elements returns how many values v gives.
func Elements(v *ir.Value) int {
	if v.Op == ir.OpLoad {
		return max(int(v.Count), 1)
	}
	return 1
}

// slotTable shares registers among values by linear scan, so that a frame's size
// follows what is live at once, and stays in cache however long the code is.
//
// Lanes only ever wait ahead of the running ones, so what they need has a life
// that covers the running instruction, until a loop goes back. A life that enters
// or leaves a loop therefore covers all of it.
type slotTable struct {
	routine *Routine
	loops   *analysis.Forest
	leaf    func(*ir.Value) uint64

	slots  []slot // by value ID; the zero slot is a spare for results that nothing reads
	masked []bool
	used   []bool
	lives  []life
}

func assignSlots(r *Routine, loops *analysis.Forest, uniform func(*ir.Value) bool, leaf func(*ir.Value) uint64) *slotTable {
	n := r.Func.NumValues()
	t := &slotTable{routine: r, loops: loops, leaf: leaf, slots: make([]slot, n), lives: make([]life, n)}
	t.masked, t.used = make([]bool, n), make([]bool, n)
	r.template = make([]uint64, 1)
	t.measureLives()
	t.scan(uniform)

	for _, p := range r.Func.Params {
		t.slots[p.Value.ID] = t.fresh(uniform(p.Value), 1)
		r.params = append(r.params, t.slots[p.Value.ID])
		r.lives = append(r.lives, life{p.Value, t.slots[p.Value.ID], 0, int32(len(r.code))})
	}
	t.placeLeaves()
	r.template = append(r.template, make([]uint64, warpSize)...) // so that slot.in may be used on the last
	return t
}

func (t *slotTable) of(v *ir.Value) slot { return t.slots[v.ID] }

func (t *slotTable) fresh(uniform bool, count int) slot {
	s := slot{at: uint32(len(t.routine.template))}
	if !uniform {
		s.spread = warpSize - 1
	}
	t.routine.template = append(t.routine.template, make([]uint64, count*int(s.spread+1))...)
	return s
}

func (t *slotTable) placeLeaves() {
	r, locals := t.routine, map[*ir.Var]slot{}
	for v := range r.Func.Values {
		for _, arg := range v.Args {
			if !arg.IsLeaf() || t.slots[arg.ID].at != 0 {
				continue
			}
			s := t.fresh(true, 1)
			t.slots[arg.ID] = s
			if arg.Op == ir.OpAddr && arg.Var.Space == ir.Local {
				locals[arg.Var] = s
			} else {
				r.template[s.at] = t.leaf(arg)
			}
		}
	}
	for _, v := range r.Func.Locals {
		r.localAddresses = append(r.localAddresses, locals[v])
	}
}

func (t *slotTable) end(b *ir.Block) int32 {
	if next := t.loops.Index(b) + 1; next < len(t.loops.Order) {
		return t.routine.starts[t.loops.Order[next].ID] - 1
	}
	return int32(len(t.routine.code) - 1)
}

func (t *slotTable) measureLives() {
	r := t.routine
	for _, b := range r.Order {
		for _, v := range b.Values {
			if v.Op == ir.OpPhi {
				t.cover(v, r.starts[b.ID])
				continue
			}
			pc := r.places[v.ID]
			t.cover(v, pc)
			for _, arg := range v.Args {
				t.link(arg, b, pc)
			}
		}
		for _, to := range b.Succs {
			if phis := to.Phis(); len(phis) > 0 {
				position := slices.Index(to.Preds, b)
				for _, phi := range phis {
					t.link(phi, b, t.end(b))
					t.link(phi.Args[position], b, t.end(b))
				}
			}
		}
	}
}

func (t *slotTable) cover(v *ir.Value, pc int32) {
	if l := &t.lives[v.ID]; l.value == nil {
		*l = life{value: v, from: pc, to: pc}
	} else {
		l.from, l.to = min(l.from, pc), max(l.to, pc)
	}
}

// link extends v's life to an instruction of block b.
func (t *slotTable) link(v *ir.Value, b *ir.Block, pc int32) {
	if v.IsLeaf() {
		return
	}
	t.cover(v, pc)
	if t.used[v.ID] = true; v.Block == b {
		return
	}
	coverLoop := func(l *analysis.Loop) {
		t.cover(v, t.routine.starts[l.Header.ID])
		t.cover(v, t.end(l.Blocks[len(l.Blocks)-1]))
	}
	for l := t.loops.Of(b); l != nil && !l.Contains(v.Block); l = l.Parent {
		coverLoop(l)
	}
	for l := t.loops.Of(v.Block); l != nil; l = l.Parent {
		if !l.Contains(b) || overtakes(l) {
			coverLoop(l)
			t.masked[v.ID] = true
		}
	}
}

// overtakes reports whether lanes may go round a loop while others wait inside it.
func overtakes(l *analysis.Loop) bool {
	return l.Irreducible || len(l.Latches) > 1 || l.Latches[0] != l.Blocks[len(l.Blocks)-1] ||
		slices.ContainsFunc(l.Children, func(inner *analysis.Loop) bool { return inner.Contains(l.Latches[0]) })
}

func (t *slotTable) scan(uniform func(*ir.Value) bool) {
	lives := slices.DeleteFunc(t.lives, func(l life) bool { return l.value == nil || l.value.Type == ir.Void })
	slices.SortStableFunc(lives, func(a, b life) int { return cmp.Compare(a.from, b.from) })
	byEnd := slices.Clone(lives)
	slices.SortStableFunc(byEnd, func(a, b life) int { return cmp.Compare(a.to, b.to) })

	type class struct {
		uniform  bool
		elements int
	}
	free := map[class][]slot{}
	for i := range lives {
		l := &lives[i]
		for ; byEnd[0].to < l.from; byEnd = byEnd[1:] {
			dead := byEnd[0].value
			c := class{t.of(dead).uniform(), Elements(dead)}
			free[c] = append(free[c], t.of(dead))
		}
		c := class{uniform(l.value), Elements(l.value)}
		if n := len(free[c]); n > 0 {
			l.slot, free[c] = free[c][n-1], free[c][:n-1]
		} else {
			l.slot = t.fresh(c.uniform, c.elements)
		}
		t.slots[l.value.ID] = l.slot
	}
	t.routine.lives = slices.Clone(lives)
}
