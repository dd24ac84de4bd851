package emu

import (
	"math/bits"
	"slices"

	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/source"
)

// group is lanes that are at one instruction.
type group struct {
	pc   int32
	mask uint32
}

// frame is one call of a routine.
type frame struct {
	*Routine
	regs []uint64
	// group holds the running lanes. In a caller it holds those that made the
	// call, at the next instruction.
	group
	// waiting holds the other lanes, the earliest last.
	waiting []group
	// firstID is that of the first local, and base its offset in local memory.
	firstID memory.ID
	base    int64
	// unset holds, by slot, the values that have unset bits.
	unset map[uint32]*shadow
}

// state says why a strand is not running.
type state uint8

const (
	ready     state = iota
	spinning        // it polls memory, and sees no change
	tired           // it has run for long
	atBarrier       // at a barrier of the block
	atMeeting       // at an operation of the warp, for lanes of other strands
	finished
	halted // by a fault or an interrupt
)

// strand is lanes of one warp that share a call stack. Most warps are one strand.
type strand struct {
	*warp
	frames []*frame
	top    *frame
	state  state
	// from is where the current step of the path began.
	from int32
	// behind is how much of its next step an adopted strand has run already.
	behind int32
	// polled sums up what atomics and volatile loads have seen in this turn of a
	// loop, and repeats counts the turns in which that has stayed the same.
	polled, lastPolled uint64
	repeats            int
	polledAt           source.Pos
}

// current returns the instruction that the strand is running or waiting at.
func (s *strand) current() *instr { return &s.top.code[max(s.top.pc-1, 0)] }

// pos returns the innermost place of the strand in the user's own source.
func (s *strand) pos() source.Pos { return userPos(s.frames, s.current().Pos) }

func userPos(frames []*frame, pos source.Pos) source.Pos {
	for i := len(frames) - 2; i >= 0 && (!pos.Valid() || pos.InSystemHeader()); i-- {
		pos = frames[i].code[max(frames[i].pc-1, 0)].Pos
	}
	return pos
}

// run executes a ready strand until it is in another state.
func (w *Worker) run(s *strand) {
	w.strand = s
	for s.state == ready {
		w.runStraight(s, s.top)
	}
}

// runStraight executes up to and including the next transfer of control.
func (w *Worker) runStraight(s *strand, f *frame) {
	code, regs, mask := f.code, f.regs, f.mask
	s.from, s.behind = f.pc-s.behind, 0
	for pc := f.pc; ; {
		in := &code[pc]
		pc++
		if len(f.unset) > 0 {
			f.pc = pc
			w.propagate(in)
		}
		switch in.kind {
		case kindEnter:
			runs := &w.Runs[f.FirstBlock+int(in.block)]
			runs.Warps++
			runs.Threads += int64(bits.OnesCount32(mask))
		case kindScalar:
			regs[in.result.at] = in.compute(regs[in.a.at], regs[in.b.at], regs[in.c.at])
		case kindVector:
			in.vector(regs, mask)
		case kindCostly:
			in.vector(regs, mask)
			if f.pc = pc; w.burn(costlyFuel) && s.state != ready {
				return
			}
		case kindMove:
			assign(regs, in.result, regs, in.a, mask)
		case kindJump, kindBranch, kindCall, kindReturn:
			f.pc = pc
			w.endStep(s)
			w.transfer(s, f, in)
			return
		default:
			f.pc = pc
			if w.execute(in); s.state != ready {
				return
			}
		}
	}
}

func (w *Worker) transfer(s *strand, f *frame, in *instr) {
	from := f.pc
	switch in.kind {
	case kindCall:
		w.call(s, f, in)
		return
	case kindReturn:
		w.leave(s, f, in)
		return
	case kindJump:
		w.follow(f, &in.edges[0], f.mask)
	default:
		taken := holding(f.regs, in.a, f.mask)
		if s.onDetour() != 0 {
			taken = w.steer(f, in, taken)
		}
		if len(w.Exits) > 0 {
			s.excuse(w.Exits[in.Value], taken, f.mask&^taken)
		}
		if rest := f.mask &^ taken; rest != 0 {
			w.follow(f, &in.edges[1], rest)
		}
		if taken != 0 {
			w.follow(f, &in.edges[0], taken)
		}
	}
	if f.resume(); f.pc < from {
		w.loopBack(s, int(from-f.pc))
	}
}

// follow sends lanes along an edge, to wait at its end.
func (w *Worker) follow(f *frame, e *edge, mask uint32) {
	if len(f.unset) > 0 {
		f.moveShadows(e.moves, mask)
	}
	if e.tangled {
		w.staged = slices.Grow(w.staged[:0], len(e.moves)*warpSize)[:len(e.moves)*warpSize]
		for i, m := range e.moves {
			assign(w.staged, slot{uint32(i * warpSize), m.to.spread}, f.regs, m.from, mask)
		}
		for i, m := range e.moves {
			assign(f.regs, m.to, w.staged, slot{uint32(i * warpSize), m.to.spread}, mask)
		}
	} else {
		for _, m := range e.moves {
			assign(f.regs, m.to, f.regs, m.from, mask)
		}
	}
	if w.strand.detours != nil {
		w.endDetours(mask, e.to)
	}
	f.wait(group{e.to, mask})
}

func (f *frame) wait(g group) {
	i := len(f.waiting)
	for i > 0 && f.waiting[i-1].pc < g.pc {
		i--
	}
	if i > 0 && f.waiting[i-1].pc == g.pc {
		f.waiting[i-1].mask |= g.mask
		return
	}
	f.waiting = append(f.waiting, g)
	for j := len(f.waiting) - 1; j > i; j-- {
		f.waiting[j], f.waiting[j-1] = f.waiting[j-1], g
	}
}

// resume makes the earliest waiting lanes the running ones.
func (f *frame) resume() {
	last := len(f.waiting) - 1
	f.group, f.waiting = f.waiting[last], f.waiting[:last]
}

const (
	// tank is about how many instructions run between looks at the world outside.
	tank = 1 << 14
	// costlyFuel is what an instruction of kindCostly burns.
	costlyFuel = 128
	// A strand gives way after this many tanks if it has polled memory, and after
	// restlessTanks even if not, since unoptimised code may spin on a plain load.
	pollingTanks, restlessTanks = 16, 1024
	// spinRepeats is how many turns of a loop must see the same for it to be a spin.
	// That doubles, up to mostDoublings times, while giving way does no good.
	spinRepeats, mostDoublings = 2, 5
)

// loopBack decides, as lanes go round a loop, whether others should run instead.
func (w *Worker) loopBack(s *strand, length int) {
	if s.polled != 0 {
		if s.repeats++; s.polled != s.lastPolled {
			s.repeats = 0
		}
		if s.lastPolled, s.polled = s.polled, 0; s.repeats >= spinRepeats<<min(w.futile, mostDoublings) {
			s.state, s.repeats = spinning, 0
		}
	}
	if !w.burn(length) || s.state != ready {
		return
	}
	switch w.tanks++; {
	case w.tanks%restlessTanks == 0 && s.lastPolled != 0:
		s.state = spinning
	case w.tanks%restlessTanks == 0, w.tanks%pollingTanks == 0 && s.lastPolled != 0:
		s.state = tired
	}
}

// burn uses fuel, and reports whether a tank is empty. The strand may then have been halted.
func (w *Worker) burn(fuel int) bool {
	if w.fuel -= fuel; w.fuel > 0 {
		return false
	}
	w.fuel = tank
	if w.Stopped() {
		w.halt()
	}
	return true
}

// poll notes something that a spinning loop may be waiting on.
func (s *strand) poll(seen uint64) { s.polled, s.polledAt = trace.Mix(s.polled, seen)|1, s.pos() }
