package regalloc

import (
	"cmp"
	"math"
	"slices"

	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// Spilling follows Belady within a block: when registers run out, the value
// that buys the longest rest for the least traffic leaves. Between blocks a
// value has one home. Either it is pinned to its register, or it lives in a slot
// and each block that needs it reloads it; so edges need no repair. Sweeps over
// the blocks, hottest first, unpin values until a sweep has no need to.

// ptxas spills more than the least, since in a loop it reloads in batches and so
// must evict other values to make room. For every hundred spilled words that a loop
// changes, batchPercent more registers are kept free, up to batchLimitPercent of them all.
const (
	batchPercent      = 65
	batchLimitPercent = 33
)

// What can follow an operand, in place of the index of its value's next use.
const (
	dead    = -1
	liveOut = math.MaxInt32
)

type spiller struct {
	f    *mir.Func
	live mir.Liveness
	// These are indexed by the ID of a register from before spilling.
	crosses, pinned, inLoop []bool
	traffic                 []float64    // weighted loads and stores that unpinning would add
	constant                []*mir.Instr // the move that can make the value afresh
	slots                   []*mir.Reg
	next                    []int

	unpinned bool
}

// Spill rewrites f so that at most limit general registers are ever taken.
func Spill(f *mir.Func, limit int) {
	s := newSpiller(f)
	hottest := slices.Clone(f.Blocks)
	slices.SortStableFunc(hottest, func(a, b *mir.Block) int { return cmp.Compare(b.Weight, a.Weight) })
	code := make([][]*mir.Instr, len(f.Blocks))
	originals := len(f.Regs)
	settle := func(limit int) {
		for s.unpinned = true; s.unpinned; {
			s.unpinned, f.Regs = false, f.Regs[:originals]
			clear(s.slots)
			for _, b := range hottest {
				code[b.Index] = s.sweep(b, limit)
			}
		}
	}
	settle(limit)
	if room := min(s.loopWords()*batchPercent, limit*batchLimitPercent) / 100; room > 0 {
		settle(max(limit-room, min(limit, fewestWorkable)))
	}
	for _, b := range f.Blocks {
		b.Instrs = code[b.Index]
	}
}

// fewestWorkable is the registers that leave room for the widest operation and its operands.
const fewestWorkable = 18

// loopWords counts the spilled words that some loop writes.
func (s *spiller) loopWords() (words int) {
	for id, slot := range s.slots {
		if slot != nil && s.inLoop[id] {
			words += slot.Words
		}
	}
	return words
}

func newSpiller(f *mir.Func) *spiller {
	n := len(f.Regs)
	s := &spiller{
		f: f, live: f.Live(), crosses: make([]bool, n), inLoop: make([]bool, n), traffic: make([]float64, n),
		constant: make([]*mir.Instr, n), slots: make([]*mir.Reg, n), next: make([]int, n),
	}
	defs := make([]int, n)
	read, written := make([]*mir.Block, n), make([]*mir.Block, n)
	for _, b := range f.Blocks {
		for _, r := range s.live.In[b.Index] {
			s.crosses[r.ID] = true
		}
		for _, in := range b.Instrs {
			for _, use := range in.Uses {
				if r := use.Reg; r != nil && read[r.ID] != b && written[r.ID] != b {
					read[r.ID] = b
					s.traffic[r.ID] += b.Weight
				}
			}
			for _, def := range in.Defs {
				id := def.Reg.ID
				if written[id] != b {
					written[id] = b
					s.traffic[id] += b.Weight
				}
				defs[id], s.inLoop[id] = defs[id]+1, s.inLoop[id] || b.Weight > 1
				if s.constant[id] = nil; defs[id] == 1 && in.Kind == mir.Move && in.Uses[0].Reg == nil {
					s.constant[id] = in
				}
			}
		}
	}
	s.pinned = slices.Clone(s.crosses)
	return s
}

// A resident is a value that is in a register.
type resident struct {
	original, name *mir.Reg
	value          *ir.Value
	next           int
	// dirty says that its slot does not have it, and loading that it may still
	// be on its way from memory, so that storing it now would stall.
	dirty, loading bool
}

// A sweeper rewrites one block.
type sweeper struct {
	*spiller
	block     *mir.Block
	limit     int
	residents []*resident
	taken     int
	at        int
	code      []*mir.Instr
}

func (s *spiller) sweep(b *mir.Block, limit int) []*mir.Instr {
	w := &sweeper{spiller: s, block: b, limit: limit}
	nexts := s.nextUses(b)
	for _, r := range s.live.In[b.Index] {
		if r.Class == mir.General && s.pinned[r.ID] {
			w.admit(&resident{original: r, name: r, next: s.next[r.ID]})
		}
	}
	for i, in := range b.Instrs {
		w.at = i
		w.instruction(in, nexts[i])
	}
	return w.code
}

// nextUses returns, for each instruction, what follows each of its uses and
// then each of its defs. It leaves the first use of each live-in in s.next.
func (s *spiller) nextUses(b *mir.Block) [][]int {
	for _, in := range b.Instrs {
		for _, operand := range slices.Concat(in.Uses, in.Defs) {
			if operand.Reg != nil {
				s.next[operand.Reg.ID] = dead
			}
		}
	}
	for _, r := range s.live.Out[b.Index] {
		s.next[r.ID] = liveOut
	}
	nexts := make([][]int, len(b.Instrs))
	for i, in := range slices.Backward(b.Instrs) {
		nexts[i] = make([]int, len(in.Uses)+len(in.Defs))
		for k, def := range in.Defs {
			nexts[i][len(in.Uses)+k], s.next[def.Reg.ID] = s.next[def.Reg.ID], dead
		}
		for k, use := range in.Uses {
			if use.Reg != nil {
				nexts[i][k] = s.next[use.Reg.ID]
			}
		}
		for _, use := range in.Uses {
			if use.Reg != nil {
				s.next[use.Reg.ID] = i
			}
		}
	}
	return nexts
}

func (w *sweeper) instruction(original *mir.Instr, nexts []int) {
	in := original.Clone()
	used := make([]*resident, len(in.Uses))
	for k, use := range in.Uses {
		if use.Reg.Load() > 0 {
			used[k] = w.require(use, in)
			in.Uses[k].Reg = used[k].name
		}
	}
	// A callee's needs give way when the limit leaves no other choice.
	short := w.makeRoom(len(in.Scratch))
	for k, r := range used {
		if r != nil {
			r.next, r.value, r.loading = nexts[k], in.Uses[k].Value, false
		}
	}
	finished := func(r *resident) bool {
		return r.next == dead || r.next == liveOut && !w.pinned[r.original.ID] && (!r.loading || in.Is(ir.Ends))
	}
	w.release(finished)
	needed := len(in.Scratch)
	for _, def := range in.Defs {
		needed += def.Reg.Load()
	}
	short = max(short, w.makeRoom(needed))
	in.Scratch = in.Scratch[min(short, len(in.Scratch)):]

	if in.Kind == mir.Move && w.constant[in.Defs[0].Reg.ID] != nil && nexts[1] == liveOut && !w.pinned[in.Defs[0].Reg.ID] {
		return
	}
	w.code = append(w.code, in)
	for k, def := range in.Defs {
		if def.Reg.Load() == 0 {
			continue
		}
		if w.crosses[def.Reg.ID] && !w.pinned[def.Reg.ID] {
			in.Defs[k].Reg = w.f.Like(def.Reg, mir.General)
		}
		w.admit(&resident{def.Reg, in.Defs[k].Reg, def.Value, nexts[len(in.Uses)+k], true, in.Is(ir.Reads)})
	}
	w.release(finished)
}

func (w *sweeper) admit(r *resident) {
	w.residents = append(w.residents, r)
	w.taken += r.name.Words
}

// require returns the resident that holds an operand, reloading it if need be.
func (w *sweeper) require(use mir.Operand, user *mir.Instr) *resident {
	if i := slices.IndexFunc(w.residents, func(r *resident) bool { return r.original == use.Reg }); i >= 0 {
		return w.residents[i]
	}
	w.makeRoom(use.Reg.Words)
	r := &resident{original: use.Reg, name: w.f.Like(use.Reg, mir.General), value: use.Value, next: w.at}
	w.admit(r)
	if move := w.constant[use.Reg.ID]; move != nil {
		again := move.Clone()
		again.Pos, again.Defs[0] = user.Pos, mir.Operand{Value: use.Value, Reg: r.name}
		w.code = append(w.code, again)
	} else {
		w.code = append(w.code, transfer(mir.Reload, r.name, w.slot(use.Reg), use.Value, user.Pos))
	}
	return r
}

func (s *spiller) slot(r *mir.Reg) *mir.Reg {
	if s.slots[r.ID] == nil {
		s.slots[r.ID] = s.f.Like(r, mir.Slot)
	}
	return s.slots[r.ID]
}

// transfer returns a Spill or a Reload of v.
func transfer(kind mir.Kind, to, from *mir.Reg, v *ir.Value, pos source.Pos) *mir.Instr {
	mnemonic := "LDL"
	if kind == mir.Spill {
		mnemonic = "STL"
	}
	if to.Words == 2 {
		mnemonic += ".64"
	}
	return &mir.Instr{
		Kind: kind, Pos: pos, Form: mir.Single(mnemonic, mir.Memory, 1),
		Defs: []mir.Operand{{Value: v, Reg: to}}, Uses: []mir.Operand{{Value: v, Reg: from}},
	}
}

// release frees the registers of the chosen residents, storing those still needed.
func (w *sweeper) release(chosen func(*resident) bool) {
	w.residents = slices.DeleteFunc(w.residents, func(r *resident) bool {
		if !chosen(r) {
			return false
		}
		w.taken -= r.name.Words
		if r.dirty && r.next != dead && w.constant[r.original.ID] == nil {
			w.code = append(w.code, transfer(mir.Spill, w.slot(r.original), r.name, r.value, w.block.Instrs[w.at].Pos))
		}
		return true
	})
}

// makeRoom evicts until words more registers are free, and returns how many it could not find.
func (w *sweeper) makeRoom(words int) int {
	for w.taken+words > w.limit {
		var victim *resident
		best := 0.0
		for _, r := range w.residents {
			if gain := w.gain(r); gain > best {
				victim, best = r, gain
			}
		}
		if victim == nil {
			return w.taken + words - w.limit
		}
		if w.pinned[victim.original.ID] {
			w.pinned[victim.original.ID], w.unpinned = false, true
		}
		w.release(func(r *resident) bool { return r == victim })
	}
	return 0
}

// gain is the instructions of rest that evicting r buys for each access that it costs.
func (w *sweeper) gain(r *resident) float64 {
	const almostFree = 1.0 / 16
	id, rest, cost := r.original.ID, r.next-w.at, 1.0
	if r.next == liveOut {
		rest = 2*len(w.block.Instrs) - w.at
	}
	switch {
	case w.constant[id] != nil, r.next == liveOut && !w.pinned[id]:
		cost = almostFree
	case w.pinned[id]:
		cost = w.traffic[id] / w.block.Weight
	case r.dirty:
		cost = 2
	}
	return float64(rest) / cost
}
