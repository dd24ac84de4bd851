package emu

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// framePool keeps frames that are not in use, by routine, with their constants in place.
type framePool [][]*frame

func (p framePool) take(r *Routine) *frame {
	spare := p[r.number]
	if len(spare) == 0 {
		return &frame{Routine: r, regs: slices.Clone(r.template)}
	}
	p[r.number] = spare[:len(spare)-1]
	return spare[len(spare)-1]
}

func (p framePool) put(f *frame) {
	if f.waiting = f.waiting[:0]; len(f.unset) > 0 {
		f.dropShadows()
	}
	p[f.number] = append(p[f.number], f)
}

// push gives a strand a frame for a routine, with its locals' addresses.
func (w *Worker) push(s *strand, r *Routine, mask uint32) *frame {
	f := w.spareFrames.take(r)
	f.group = group{0, mask}
	f.stackOn(s.top)
	for i, address := range r.localAddresses {
		f.regs[address.at] = (f.firstID + memory.ID(i)).Base()
	}
	s.frames, s.top = append(s.frames, f), f
	return f
}

// stackOn places f's locals after those of its caller, which may be nil.
func (f *frame) stackOn(caller *frame) {
	f.firstID, f.base = memory.FirstLocal, 0
	if caller != nil {
		f.firstID, f.base = caller.firstID+memory.ID(len(caller.Locals)), caller.base+caller.FrameBytes
	}
}

// StackHolds reports whether a thread has room for some frames, with so many bytes and locals in all.
func (l *Launch) StackHolds(frames int, bytes int64, locals int) bool {
	return max(bytes, int64(frames)*callBytes) <= l.LocalBytes && memory.FirstLocal+memory.ID(locals) <= memory.LastWindow
}

func (w *Worker) call(s *strand, f *frame, in *instr) {
	callee, args := in.callee, in.args
	if in.Op == ir.OpCallIndirect {
		address := f.regs[in.a.of(trace.First(f.mask))]
		callee, args = w.Routine(w.Image.Func(address)), args[1:]
		var others uint32
		for lane := range trace.Each(f.mask) {
			if f.regs[in.a.of(lane)] != address {
				others |= 1 << lane
			}
		}
		if others != 0 {
			f.wait(group{f.pc - 1, others})
			f.mask &^= others
		}
	}
	if callee == nil || len(args) < len(callee.params) {
		w.fail(badCall(in.Value, f.regs[in.a.of(trace.First(f.mask))]), f.mask)
		return
	}
	if !w.StackHolds(len(s.frames)+1, f.base+f.FrameBytes+callee.FrameBytes, int(f.firstID-memory.FirstLocal)+len(f.Locals)+len(callee.Locals)) {
		w.fail(stackOverflow(callee.Func, len(s.frames), w.StackBytes), f.mask)
		return
	}
	next := w.push(s, callee, f.mask)
	w.clearLocals(next)
	for i, param := range callee.params {
		assign(next.regs, param, f.regs, args[i], f.mask)
		if len(f.unset) > 0 {
			next.setShadow(param, f.unset[args[i].at], f.mask)
		}
	}
	w.burn(len(callee.code))
}

func (w *Worker) leave(s *strand, f *frame, in *instr) {
	if n := len(s.frames); n == 1 {
		s.live &^= f.mask
	} else if caller := s.frames[n-2]; len(in.args) > 0 {
		result := caller.code[caller.pc-1].result
		assign(caller.regs, result, f.regs, in.a, f.mask)
		if len(f.unset)+len(caller.unset) > 0 {
			caller.setShadow(result, f.unset[in.a.at], f.mask)
		}
	}
	w.endDetours(f.mask, -1)
	w.unwind(s)
}

// unwind finds the lanes to run next, once those of the top frame have left it.
func (w *Worker) unwind(s *strand) {
	for len(s.top.waiting) == 0 {
		w.spareFrames.put(s.top)
		if s.frames = s.frames[:len(s.frames)-1]; len(s.frames) == 0 {
			s.top, s.state = nil, finished
			return
		}
		if s.top = s.frames[len(s.frames)-1]; s.top.mask != 0 {
			s.top.wait(s.top.group)
		}
	}
	s.top.resume()
}
