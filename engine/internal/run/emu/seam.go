package emu

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

// This file is what generated code needs in order to run a block that Next has
// begun: Step for one rare operation, and Adopt for the rest of a block that has
// become hard. Either may be followed by Next. Adopt and Next may change where
// the worker's Shared and Local memory lie.

// Following returns how many blocks after the current one need nothing of this
// package as they begin and end, but that their shared memory is unset.
func (w *Worker) Following() int64 {
	if w.queue.listed != nil || w.recorded || w.block.races != nil || len(w.parked) > 0 || w.Surveyed() {
		return 0
	}
	_, end := w.unsurveyed()
	end = min(end, w.end)
	if w.Trace != nil {
		if i, _ := slices.BinarySearch(w.Trace.Blocks, w.Index); i < len(w.Trace.Blocks) {
			end = min(end, w.Trace.Blocks[i])
		}
	}
	return end - w.next
}

// Skip makes one of those the current block, once the n before it have ended.
func (w *Worker) Skip(n int64) { w.Index, w.next, w.unreported = w.Index+n, w.next+n, w.unreported+n }

// Count adds the cost of requests that have made no events.
func (w *Worker) Count(site uint32, space ir.Space, cost trace.Cost) {
	w.counter.Add(site, space, cost)
}

// stepper is a strand that exists to run one instruction.
type stepper struct {
	strand
	stack []frame
	regs  []uint64
	// routine is a twin of the real one, whose code is just that instruction.
	routine Routine
	slots   []slot
}

// Step runs one operation for some lanes of a warp, in the innermost of Calls.
// It must not transfer control or wait. There is a result for each element of a
// load, and otherwise one or none. Step returns false if the block has failed,
// which Stopped then says, or if it needs other lanes or gives unset bits: nothing has
// happened then, and the block is to be adopted at v.
func (w *Worker) Step(warp int, v *ir.Value, mask uint32, args, results []trace.Lanes) bool {
	s, in := w.stage(warp, v, mask)
	f := s.top
	for i := range v.Args {
		*in.args[i].in(f.regs) = args[i]
	}
	if cap(w.Log.Events)-len(w.Log.Events) < warpSize || cap(w.Log.Offsets)-len(w.Log.Offsets) < warpSize*warpSize {
		w.Drain()
	}
	var path trace.Warp
	if s.path != nil {
		path = *s.path
	}
	log := *w.Log
	if v.Op.Is(ir.Arithmetic) {
		in.vector(f.regs, mask)
	} else {
		w.execute(in)
	}
	if len(f.unset) > 0 && !w.halted || s.state == atMeeting {
		if *w.Log = log; s.path != nil {
			*s.path = path
		}
		return false
	}
	for e := range min(len(results), Elements(v)) {
		results[e] = *in.result.element(e).in(f.regs)
	}
	return s.state == ready
}

// Halted reports whether the current block has failed.
func (w *Worker) Halted() bool { return w.halted }

// stack makes the stepper the running strand, in the innermost of Calls.
func (w *Worker) stack(warp int, mask uint32) {
	st := &w.stepper
	wp := w.warps[warp]
	wp.live, wp.unsetLocals, wp.detours, wp.lastStores = trace.AllLanes, nil, nil, nil
	st.strand = strand{warp: wp, frames: st.frames[:0]}
	st.stack = slices.Grow(st.stack[:0], len(w.Calls)+1)[:len(w.Calls)+1]
	for i := range st.stack {
		f := &st.stack[i]
		if *f = (frame{Routine: w.Routines[0], group: group{0, mask}}); i > 0 {
			f.Routine = w.Calls[i-1]
		}
		f.stackOn(st.top)
		st.frames, st.top = append(st.frames, f), f
	}
	w.strand = &st.strand
}

// stage makes the stepper the running strand, at v.
func (w *Worker) stage(warp int, v *ir.Value, mask uint32) (*strand, *instr) {
	w.stack(warp, mask)
	st := &w.stepper
	f, code := st.top, st.routine.code[:0]
	st.routine = Routine{Func: f.Func, Locals: f.Locals, code: append(code, *f.find(v))}
	st.slots = st.slots[:0]
	for i := range v.Args {
		st.slots = append(st.slots, slot{uint32(i * warpSize), warpSize - 1})
	}
	in, size := &st.routine.code[0], (len(v.Args)+Elements(v))*warpSize
	in.bind(slot{uint32(len(v.Args) * warpSize), warpSize - 1}, st.slots)
	st.regs = slices.Grow(st.regs[:0], size)[:size]
	f.Routine, f.regs, f.pc = &st.routine, st.regs, 1
	return w.strand, in
}

// Group is lanes that are about to run the value at an Index of a Block's sequence, with its
// phis assigned. In a caller's frame, the first group is at the call.
type Group struct {
	Mask  uint32
	Block *ir.Block
	Index int
	// Entered says that this run of the block has been counted in Runs.
	Entered bool
}

// Frame is one call in a warp that is to be adopted.
type Frame struct {
	Func *ir.Func
	// Groups may be in any order, but for a caller's first.
	Groups []Group
	// Read gives the lanes of a value, or of an element of a vector load. Asked for
	// one that is dead, it may leave them as they are. The kernel's parameters are
	// never asked for.
	Read func(v *ir.Value, element int, into *trace.Lanes)
}

// Warp is the state of a warp that is to be adopted. One that waits at a barrier
// has a group that is about to run it.
type Warp struct {
	// Frames starts with the kernel's. It is empty if the warp has not started or is Done.
	Frames []Frame
	Done   bool
	// Arrived says that the first group has ended its step at the barrier.
	Arrived bool
	// Cycles is the cost of the steps that it has ended.
	Cycles int64
}

// Adopt runs the rest of the current block, given the state of each warp. The
// warp with the number first goes on first.
func (w *Worker) Adopt(warps []Warp, first int) {
	for i, wp := range w.warps {
		if w.reset(wp); warps[i].Done || len(warps[i].Frames) > 0 {
			wp.live = 0
		}
		wp.cycles = warps[i].Cycles
		for depth, from := range warps[i].Frames {
			w.adoptFrame(&wp.first, from, depth < len(warps[i].Frames)-1)
		}
		if wp.first.top != nil {
			wp.strands = append(wp.strands, &wp.first)
			w.unwind(&wp.first)
			wp.first.pickUp(warps[i].Arrived)
		}
	}
	if w.runWarp(w.warps[first]); !w.halted {
		w.proceed()
	}
}

// pickUp readies an adopted strand to go on in the middle of a step, or to wait at the end of one.
func (s *strand) pickUp(arrived bool) {
	f := s.top
	if arrived {
		f.pc, s.state = f.pc+1, atBarrier
		return
	}
	for at := f.pc; f.code[at].kind != kindEnter && (f.code[at-1].kind == kindEnter || !EndsStep(f.code[at-1].Op)); at-- {
		s.behind++
	}
}

func (w *Worker) adoptFrame(s *strand, from Frame, calling bool) {
	f := w.push(s, w.Routine(from.Func), 0)
	var groups []group
	for i, g := range from.Groups {
		at := group{f.starts[g.Block.ID] + 1 + int32(g.Index), g.Mask}
		s.live |= g.Mask
		groups = append(groups, at)
		if calling && i == 0 {
			f.group = group{at.pc + 1, at.mask}
			continue
		}
		if !g.Entered && f.code[at.pc-1].kind == kindEnter {
			at.pc--
		}
		if at.mask != 0 {
			f.wait(at)
		}
	}

	// Where lives share a uniform slot, the one at the earliest group has it now.
	slices.SortFunc(groups, func(a, b group) int { return int(b.pc - a.pc) })
	var lanes trace.Lanes
	for _, g := range groups {
		for i := range f.lives {
			l := &f.lives[i]
			if l.value.Op == ir.OpParam && len(s.frames) == 1 {
				f.regs[l.slot.at] = w.Params[l.value.Imm]
			} else if l.covers(g.pc) && g.mask != 0 {
				for e := range Elements(l.value) {
					from.Read(l.value, e, &lanes)
					assign(f.regs, l.slot.element(e), lanes[:], slot{spread: warpSize - 1}, g.mask)
				}
			}
		}
	}
}
