package emu

import (
	"slices"

	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/sanitize"
	"warpbook/engine/internal/run/trace"
)

// split lets the lanes of s that are not running go on without those that are,
// as a new strand. It has a copy of the frames, so a value that is uniform need
// be so only within each strand.
func (w *Worker) split(s *strand) {
	running := s.top.mask
	if !slices.ContainsFunc(s.frames, func(f *frame) bool { return f.mask != running || len(f.waiting) > 0 }) {
		return
	}
	rest := &strand{warp: s.warp}
	for _, f := range s.frames {
		twin := w.push(rest, f.Routine, f.mask&^running)
		copy(twin.regs, f.regs)
		twin.pc, twin.waiting, twin.unset = f.pc, append(twin.waiting, f.waiting...), cloneShadows(f.unset)
		f.mask, f.waiting = running, f.waiting[:0]
	}
	w.unwind(rest)
	s.strands = append(s.strands, rest)
}

// rejoin makes one strand of those, just released together, that are at the
// same place and agree on what is uniform.
func (w *Worker) rejoin(released []*strand) {
	for i, s := range released {
		for _, other := range released[i+1:] {
			if s.state == ready && other.state == ready && slices.EqualFunc(s.frames, other.frames, (*frame).agrees) {
				for depth, f := range s.frames {
					f.absorb(other.frames[depth])
					w.spareFrames.put(other.frames[depth])
				}
				other.frames, other.top, other.state = other.frames[:0], nil, finished
			}
		}
	}
}

func (f *frame) agrees(other *frame) bool {
	if f.Routine != other.Routine || f.pc != other.pc {
		return false
	}
	for i := range f.lives {
		if l := &f.lives[i]; l.slot.uniform() && l.covers(f.pc) && l.covers(f.pc-1) {
			end := l.slot.element(Elements(l.value)).at
			if !slices.Equal(f.regs[l.slot.at:end], other.regs[l.slot.at:end]) {
				return false
			}
		}
	}
	return true
}

func (f *frame) absorb(other *frame) {
	for i := range f.lives {
		if l := &f.lives[i]; !l.slot.uniform() && l.covers(f.pc) {
			for e := range Elements(l.value) {
				s := l.slot.element(e)
				assign(f.regs, s, other.regs, s, other.mask)
				f.setShadow(s, other.unset[s.at], other.mask)
			}
		}
	}
	f.mask |= other.mask
}

// arrive brings the running lanes to a shuffle, vote or other operation that
// names the lanes which take part. They wait there if some are elsewhere.
func (w *Worker) arrive(s *strand, in *instr) {
	f := s.top
	for lane := range trace.Each(f.mask) {
		mask := uint32(f.regs[in.a.of(lane)])
		if in.a.uniform() && f.mask&^mask == 0 {
			break
		}
		if mask>>lane&1 == 0 {
			w.fail(absentFromMask(in.Op, lane, mask), 1<<lane)
			return
		}
	}
	if s.awaited()&^f.mask == 0 {
		w.meet([]*strand{s})
		return
	}
	w.endStep(s)
	if s.state = atMeeting; s.lastStores == nil {
		s.lastStores = new([warpSize]*ir.Value)
	}
}

// noteStore remembers that the running lanes have stored something, while others wait at a meeting.
func (s *strand) noteStore(v *ir.Value) {
	for lane := range trace.Each(s.top.mask) {
		s.lastStores[lane] = v
	}
}

// passer returns a lane that a waiting strand names, which has ended, but only after going round
// the meeting and storing something in the code that follows it. Such a lane has not left early.
func (s *strand) passer() (lane int, store *ir.Value) {
	for lane := range trace.Each(s.named() &^ s.live) {
		store := s.lastStores[lane]
		if store != nil && slices.ContainsFunc(s.frames, func(f *frame) bool { return sanitize.Follows(f.Func, f.code[f.pc-1].Value, store) }) {
			return lane, store
		}
	}
	return 0, nil
}

// awaited returns the lanes that a strand at a meeting names, and that have not exited.
func (s *strand) awaited() uint32 { return s.named() & s.live }

func (s *strand) named() (lanes uint32) {
	f, masks := s.top, s.current().a
	for lane := range trace.Each(masks.workers(f.mask)) {
		lanes |= uint32(f.regs[masks.of(lane)])
	}
	return lanes
}

// convene runs one meeting of a warp at which all have now arrived, and reports
// whether there was one. As from Volta on, lanes may meet at different
// instructions of the same kind.
func (w *Worker) convene(wp *warp) bool {
	for _, first := range wp.strands {
		if first.state != atMeeting {
			continue
		}
		var party []*strand
		var present uint32
		in, awaited := first.current(), first.awaited()
		for size := -1; size < len(party); {
			size = len(party)
			for _, s := range wp.strands {
				if s.state == atMeeting && s.top.mask&awaited&^present != 0 && s.current().Op == in.Op && s.current().Imm == in.Imm {
					party, present, awaited = append(party, s), present|s.top.mask, awaited|s.awaited()
				}
			}
		}
		if awaited == present {
			for _, s := range party {
				s.state = ready
			}
			w.strand = first
			if lane, store := first.passer(); store != nil {
				w.fail(skippedMeeting(in.Op, lane, store.Pos), first.top.mask)
				return false
			}
			if !slices.ContainsFunc(wp.strands, func(s *strand) bool { return s.state == atMeeting }) {
				wp.lastStores = nil
			}
			w.meet(party)
			w.rejoin(party)
			return true
		}
	}
	return false
}

// meeting holds the arguments of all lanes at an operation of the warp.
type meeting struct {
	present                        uint32
	masks, values, targets, widths trace.Lanes
}

func (w *Worker) meet(party []*strand) {
	m, in := &w.meeting, party[0].current()
	m.present = 0
	alike, tainted := true, false
	for _, s := range party {
		f, args := s.top, s.current().args
		for i, into := range [...]*trace.Lanes{&m.masks, &m.values, &m.targets, &m.widths} {
			if i < len(args) {
				assign(into[:], slot{spread: warpSize - 1}, f.regs, args[i], f.mask)
			}
		}
		m.present |= f.mask
		alike, tainted = len(party) == 1 && args[0].uniform(), tainted || len(f.unset) > 0
	}
	if !alike && !w.masksAgree(m, in.Op) {
		return
	}
	if in.Op == ir.OpSyncWarp {
		for rest := m.present; rest != 0; {
			met := m.partners(trace.First(rest))
			w.logMeeting(trace.Event{Kind: trace.WarpSync, Mask: met, Warp: uint16(party[0].number)})
			rest &^= met
		}
		return
	}

	var results trace.Lanes
	var strays uint32
	if in.Op == ir.OpShuffle {
		strays = m.shuffle(in.Imm, &results)
	} else {
		m.combine(in.Value, &results)
	}
	for _, s := range party {
		assign(s.top.regs, s.current().result, results[:], slot{spread: warpSize - 1}, s.top.mask)
	}
	if in.Op == ir.OpShuffle && (tainted || strays != 0 && !w.Lenient()) {
		w.shuffleShadows(party, strays)
	} else if in.Op == ir.OpBallot && tainted {
		w.ballotShadows(party)
	}
}

func (m *meeting) partners(lane int) uint32 { return uint32(m.masks[lane]) & m.present }

func (w *Worker) masksAgree(m *meeting, op ir.Op) bool {
	for rest := m.present; rest != 0; {
		first := trace.First(rest)
		for lane := range trace.Each(m.partners(first)) {
			if m.partners(lane) != m.partners(first) {
				w.fail(differentMasks(op, uint32(m.masks[first]), lane, uint32(m.masks[lane])), 1<<first)
				return false
			}
		}
		rest &^= m.partners(first)
	}
	return true
}

// shuffle turns m.targets into the lane that each reads, as PTX's shfl.sync defines
// it. It returns the lanes that read one which takes no part, and so get nothing.
func (m *meeting) shuffle(mode int64, results *trace.Lanes) (strays uint32) {
	for lane := range trace.Each(m.present) {
		segment, b := int(warpSize-m.widths[lane])&(warpSize-1), int(m.targets[lane]%warpSize)
		low := lane & segment
		high, from := low|(warpSize-1)&^segment, lane
		switch {
		case mode == ir.ShuffleIndex:
			from = low | b&^segment
		case mode == ir.ShuffleUp && lane-b >= low:
			from = lane - b
		case mode == ir.ShuffleDown && lane+b <= high:
			from = lane + b
		case mode == ir.ShuffleXor && lane^b <= high:
			from = lane ^ b
		}
		if m.targets[lane] = uint64(from); m.partners(lane)>>from&1 != 0 {
			results[lane] = m.values[from]
		} else {
			strays |= 1 << lane
		}
	}
	return strays
}

// reductions holds the function of each of ir.Reductions.
var reductions = func() (funcs []arith.Func) {
	for _, op := range ir.Reductions {
		funcs = append(funcs, arith.For(ir.Operation{Op: op, Type: ir.I32}, ir.I32))
	}
	return funcs
}()

// combine runs a ballot, a match or a reduction.
func (m *meeting) combine(v *ir.Value, results *trace.Lanes) {
	for rest := m.present; rest != 0; {
		first := trace.First(rest)
		alike, result := m.partners(first), uint64(0)
		for lane := range trace.Each(alike) {
			switch value := m.values[lane]; {
			case v.Op == ir.OpBallot:
				result |= value << lane
			case v.Op == ir.OpMatch:
				result |= arith.Bit(value == m.values[first]) << lane
			case lane == first:
				result = value
			default:
				result = reductions[v.Imm](result, value, 0)
			}
		}
		if v.Op == ir.OpMatch {
			alike = uint32(result)
		}
		for lane := range trace.Each(alike) {
			results[lane] = result
		}
		rest &^= alike
	}
}
