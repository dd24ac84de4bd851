package emu

import (
	"cmp"
	"slices"
	"sync"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/source"
)

// Reading an unset value is no mistake yet: it may be padding, or about to be
// discarded. So the value gets a mark, which follows it through arithmetic,
// shuffles, calls and local memory, and is reported only once it decides a branch
// or an address, is printed, or is stored as a result. A frame without marks pays
// one test for each instruction.

// patternBits is what eight unset bytes hold.
const patternBits = memory.PatternWord<<32 | memory.PatternWord

// mark says which bits of one lane's value are unset, and where they were read.
type mark struct {
	bits uint64
	// derived says that they were computed from unset bits, not just moved.
	derived bool
	// cargo says that the read was part of moving data that may be partly unset.
	cargo bool
	unsetRead
	// offset and bytes place the read in its object. For a shuffle, offset is the lane.
	offset, bytes int64
	// carried is where the value came from before it was put in a shared variable.
	carried *memory.Carried
}

// relay is a shared variable into which an unset value has been copied.
type relay struct {
	variable *ir.Var
	from     *memory.Carried
	cargo    bool
}

// unsetRead is a place in the source and what it reads: a region, a variable
// or, with neither, a lane that takes no part in a shuffle.
type unsetRead struct {
	pos    source.Pos
	region *memory.Region
	window Window
}

// shadow holds the marks of one value. That of a uniform value has all alike.
type shadow [warpSize]mark

// blanks holds shadows without marks.
var blanks = sync.Pool{New: func() any { return new(shadow) }}

func cloneShadows(shadows map[uint32]*shadow) map[uint32]*shadow {
	if len(shadows) == 0 {
		return nil
	}
	twins := map[uint32]*shadow{}
	for at, sh := range shadows {
		twins[at] = new(*sh)
	}
	return twins
}

func (f *frame) dropShadows() {
	for _, sh := range f.unset {
		for lane := range sh {
			sh[lane].bits = 0
		}
		blanks.Put(sh)
	}
	clear(f.unset)
}

// setShadow gives some lanes of a slot the marks of from, which may be nil.
func (f *frame) setShadow(s slot, from *shadow, lanes uint32) {
	sh := f.unset[s.at]
	if sh == nil && from == nil {
		return
	}
	if sh == nil {
		sh = blanks.Get().(*shadow)
	}
	first := trace.First(lanes)
	for lane := range sh {
		switch {
		case !s.uniform() && lanes>>lane&1 == 0:
		case from == nil:
			sh[lane].bits = 0
		case s.uniform():
			sh[lane] = from[first]
		default:
			sh[lane] = from[lane]
		}
	}
	if sh.lanes() == 0 {
		delete(f.unset, s.at)
		blanks.Put(sh)
		return
	}
	if f.unset == nil {
		f.unset = map[uint32]*shadow{}
	}
	f.unset[s.at] = sh
}

// lanes returns those that have unset bits.
func (sh *shadow) lanes() (lanes uint32) {
	for lane := 0; sh != nil && lane < warpSize; lane++ {
		lanes |= uint32(min(sh[lane].bits, 1)) << lane
	}
	return lanes
}

func (f *frame) moveShadows(moves []move, lanes uint32) {
	sources := make([]*shadow, len(moves))
	for i, m := range moves {
		if sh := f.unset[m.from.at]; sh != nil {
			sources[i] = new(*sh)
		}
	}
	for i, m := range moves {
		f.setShadow(m.to, sources[i], lanes)
	}
}

// propagate does to the marks what an instruction is about to do to the values.
func (w *Worker) propagate(in *instr) {
	f, used := w.strand.top, in.args
	switch {
	case in.kind == kindEnter || in.kind == kindReturn || in.Op == ir.OpCall:
		return
	case in.kind == kindMove || in.Op == ir.OpMaybeUnset:
		f.setShadow(in.result, f.unset[in.a.at], f.mask)
		return
	case in.Op.Is(ir.Arithmetic):
		w.propagateArithmetic(f, in)
		return
	case in.Op == ir.OpStore || in.Op == ir.OpCallIndirect:
		used = used[:1]
	case in.Op == ir.OpShuffle:
		used = []slot{used[0], used[2], used[3]}
	}
	for _, arg := range used {
		sh := f.unset[arg.at]
		for lane := range trace.Each(sh.lanes() & f.mask) {
			w.reportUnset(&sh[lane], lane)
		}
		f.setShadow(arg, nil, f.mask)
	}
	if in.Type != ir.Void {
		f.setShadow(in.result, nil, f.mask)
	}
}

func (w *Worker) propagateArithmetic(f *frame, in *instr) {
	var shadows [3]*shadow
	var lanes uint32
	for i, arg := range in.args {
		shadows[i] = f.unset[arg.at]
		lanes |= shadows[i].lanes()
	}
	if lanes &= in.result.workers(f.mask); lanes == 0 {
		f.setShadow(in.result, nil, f.mask)
		return
	}
	result := &w.shadow
	for lane := range trace.Each(f.mask) {
		result[lane].bits = 0
	}
	for lane := range trace.Each(lanes) {
		var values, unset [3]uint64
		for i, arg := range in.args {
			values[i] = f.regs[arg.of(lane)]
			if shadows[i] != nil {
				unset[i] = shadows[i][lane].bits
			}
		}
		if in.Op == ir.OpSelect && unset[0] == 0 {
			if chosen := 2 - values[0]&1; unset[chosen] != 0 {
				result[lane] = shadows[chosen][lane]
			}
			continue
		}
		m := shadows[slices.IndexFunc(unset[:], func(bits uint64) bool { return bits != 0 })][lane]
		bits, moved := unsetBits(in, values, unset)
		m.bits, m.derived = bits, m.derived || !moved
		result[lane] = m
	}
	f.setShadow(in.result, result, f.mask)
}

// unsetBits returns the unset bits of an operation's result, and whether it only
// moves or masks bits, as code for bit-fields and packed structs does.
func unsetBits(in *instr, values, unset [3]uint64) (bits uint64, moved bool) {
	a, b, all := values[0], values[1], in.Type.Mask()
	switch in.Op {
	case ir.OpAnd:
		return (unset[0] | unset[1]) & (a | unset[0]) & (b | unset[1]), in.Type != ir.I1
	case ir.OpOr:
		return (unset[0] | unset[1]) & (^a | unset[0]) & (^b | unset[1]), in.Type != ir.I1
	case ir.OpShl, ir.OpShrU, ir.OpShrS, ir.OpSext, ir.OpSext8, ir.OpSext16, ir.OpZext, ir.OpTrunc, ir.OpBitcast:
		if unset[1] == 0 {
			// A shift by part of a byte is more likely a product than packing.
			return in.compute(unset[0], b, 0), len(in.args) == 1 || b%8 == 0
		}
	case ir.OpPermute, ir.OpFunnelL, ir.OpFunnelR:
		if unset[2] == 0 {
			return in.compute(unset[0], unset[1], values[2]), true
		}
	case ir.OpEq, ir.OpNe:
		return arith.Bit((a^b)&^(unset[0]|unset[1]) == 0), false
	case ir.OpMul:
		if a|unset[0] == 0 || b|unset[1] == 0 {
			return 0, false
		}
	}
	return all, false
}

func (w *Worker) maybeUnset(in *instr) {
	f := w.strand.top
	assign(f.regs, in.result, f.regs, in.a, f.mask)
	lanes := holding(f.regs, in.b, f.mask)
	if lanes == 0 || w.BoundsOnly {
		return
	}
	read := unsetRead{pos: w.strand.pos(), window: Window{Var: in.Var, Size: in.Var.Size}}
	for lane := range trace.Each(lanes) {
		w.shadow[lane] = mark{bits: in.Type.Mask(), cargo: in.Has(ir.Piece), unsetRead: read, offset: -1}
	}
	f.setShadow(in.result, &w.shadow, lanes)
}

// markOf returns the mark of a value that a lane has just read.
func (w *Worker) markOf(t *target, lane int, offset, size int64, value uint64) (m mark) {
	if w.BoundsOnly || w.Sample && t.region != nil && t.region.Sampled {
		return m
	}
	if kept := w.strand.unsetLocals; t.space == ir.Local && len(kept) > 0 {
		for i := range size {
			if part, ok := kept[t.place(lane, offset+i)]; ok {
				part.bits = m.bits | part.bits<<(8*i)
				m = part
			}
		}
	}
	if m.bits != 0 || !memory.Suspect(value, size) || t.window != nil && t.window.Var.Spill {
		return m
	}
	bytewise := t.bytewise()
	for i, n := int64(0), t.piece(offset, size); i < size; i += n {
		m.bits |= t.Unset(t.place(lane, offset+i), n, bytewise) << (8 * i)
	}
	if m.pos, m.region, m.offset, m.bytes = w.strand.pos(), t.region, offset, size; t.window != nil {
		m.window = *t.window
	}
	return m
}

// followedUses is how often a read of a buffer is followed to its use. After that it is only counted.
const followedUses = 1 << 12

// shadowLoad marks one element of what the request has read.
func (w *Worker) shadowLoad(f *frame, into slot, t *target, element int64, lanes uint32, suspect bool) {
	if !suspect && t.space != ir.Local {
		f.setShadow(into, nil, lanes)
		return
	}
	r := &w.request
	if known := w.unsetReads[unsetRead{pos: w.strand.pos(), region: t.region}]; t.region != nil && known != nil && known.Count > followedUses {
		for lane := range trace.Each(lanes) {
			known.Count += int64(arith.Bit(memory.Suspect(f.regs[into.of(lane)], r.size)))
		}
		f.setShadow(into, nil, lanes)
		return
	}
	cargo := r.value.Op == ir.OpCopy || r.value.Has(ir.Piece) || t.region != nil && !w.isBlank(t.region)
	var relayed relay
	if i := w.relayOf(t); i >= 0 {
		relayed = w.relays[i]
	}
	var marks *shadow
	for lane := range trace.Each(into.workers(lanes)) {
		m := w.markOf(t, lane, int64(r.addresses[lane]-t.base)+element*r.size, r.size, f.regs[into.of(lane)])
		if m.cargo, m.carried = m.cargo || cargo || relayed.cargo, cmp.Or(m.carried, relayed.from); m.bits != 0 {
			marks = &w.shadow
		}
		w.shadow[lane] = m
	}
	f.setShadow(into, marks, lanes)
}

func (w *Worker) relayOf(t *target) int {
	return slices.IndexFunc(w.relays, func(r relay) bool { return t.space == ir.Shared && r.variable == t.window.Var })
}

// isBlank reports whether nothing had written a region when this worker first asked.
// A buffer that is partly set may be copied whole, but there is no reason to copy a blank one.
func (w *Worker) isBlank(r *memory.Region) bool {
	blank, known := w.blank[r]
	if !known {
		if w.blank == nil {
			w.blank = map[*memory.Region]bool{}
		}
		blank = r.Contents().Blank()
		w.blank[r] = blank
	}
	return blank
}

// shadowStore records which bytes of one element that the request has written are unset.
func (w *Worker) shadowStore(f *frame, value slot, t *target, element int64, lanes uint32) {
	r, s, sh := &w.request, w.strand, f.unset[value.at]
	for lane := range trace.Each(lanes) {
		offset := int64(r.addresses[lane]-t.base) + element*r.size
		var m mark
		if sh != nil {
			m = sh[lane]
			m.bits &= sizeMask(r.size)
		}
		moving := r.value.Op != ir.OpStore || r.value.Has(ir.Piece)
		if t.space == ir.Local && len(s.unsetLocals) > 0 {
			s.keep(t, lane, offset, r.size, mark{})
		}
		switch {
		case m.bits == 0:
		case t.space == ir.Local && (m.derived || !moving):
			s.keep(t, lane, offset, r.size, m)
			m.bits = 0
		case m.derived || m.bits == sizeMask(r.size) && t.region != nil && !m.cargo && !moving:
			if w.reportUnset(&m, lane); memory.Suspect(f.regs[value.of(lane)], r.size) && r.size >= wordBytes {
				// Any garbage will do, and the pattern would slow every later access to it.
				t.put(lane, offset, r.size, f.regs[value.of(lane)]^(1<<32|1))
				continue
			}
			m.bits = 0
		case t.space == ir.Shared && w.relayOf(t) < 0:
			w.relays = append(w.relays, relay{t.window.Var, m.origin(), m.cargo || moving})
		case t.region != nil && !moving && !t.region.Carries(m.pos):
			t.region.Carry(m.origin())
		}
		if m.bits != sizeMask(r.size) && memory.Suspect(f.regs[value.of(lane)], r.size) {
			t.vouch(lane, offset, r.size)
		}
		for i := int64(0); i < r.size && m.bits != 0; i++ {
			if place := t.place(lane, offset+i); byte(m.bits>>(8*i)) == 0xff {
				t.Data[place] = memory.Pattern
				t.Doubt(place, 1)
			}
		}
	}
}

// keep remembers, byte by byte, the mark of a value stored in local memory.
func (wp *warp) keep(t *target, lane int, offset, size int64, m mark) {
	for i := range size {
		part, place := m, t.place(lane, offset+i)
		if part.bits = m.bits >> (8 * i) & 0xff; part.bits == 0 {
			delete(wp.unsetLocals, place)
			continue
		}
		if wp.unsetLocals == nil {
			wp.unsetLocals = map[int64]mark{}
		}
		wp.unsetLocals[place] = part
	}
}

func (t *target) vouch(lane int, offset, size int64) {
	for i, n := int64(0), t.piece(offset, size); i < size; i += n {
		t.Vouch(t.place(lane, offset+i), n)
	}
}

// shuffleShadows moves marks as a shuffle has moved values, and marks what strays have read.
func (m *meeting) shuffleShadows(party []*strand, strays uint32) {
	var before, after shadow
	for _, s := range party {
		if sh := s.top.unset[s.current().b.at]; sh != nil {
			for lane := range trace.Each(s.top.mask) {
				before[lane] = sh[lane]
			}
		}
	}
	for _, s := range party {
		in := s.current()
		for lane := range trace.Each(s.top.mask) {
			if after[lane] = before[m.targets[lane]]; strays>>lane&1 != 0 {
				after[lane] = mark{bits: in.Type.Mask(), unsetRead: unsetRead{pos: s.pos()}, offset: int64(m.targets[lane])}
			}
		}
		s.top.setShadow(in.result, &after, s.top.mask)
	}
}

// reportUnset reports, at the read, that a lane has used an unset value.
func (w *Worker) reportUnset(m *mark, lane int) {
	if known := w.unsetReads[m.unsetRead]; known != nil {
		known.Count++
		return
	}
	if w.unsetReads == nil {
		w.unsetReads = map[unsetRead]*diag.Finding{}
	}
	finding := m.explain(w.strand.pos())
	w.unsetReads[m.unsetRead], w.sightings = finding, append(w.sightings, w.attribute(finding, 1<<lane))
}
