package emu

import (
	"sync/atomic"

	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// execute runs an instruction that is neither arithmetic nor a transfer of control.
func (w *Worker) execute(in *instr) {
	s, f := w.strand, w.strand.top
	if s.lastStores != nil && (in.Op == ir.OpStore && in.Space != ir.Local || in.Op.Is(ir.Atomic)) {
		s.noteStore(in.Value)
	}
	switch in.Op {
	case ir.OpLoad:
		w.load(in)
	case ir.OpStore:
		w.store(in)
	case ir.OpCopy, ir.OpFill:
		w.copyOrFill(in)
	case ir.OpCheckRead, ir.OpCheckWrite:
		w.checkAccess(in)
	case ir.OpCheckBounds:
		w.checkBounds(in)
	case ir.OpDeclare:
		w.declare(in.Var)
	case ir.OpMaybeUnset:
		w.maybeUnset(in)
	case ir.OpThreadIdx:
		// A lane's index never changes, so the mask does not matter.
		result := in.result.in(f.regs)
		for lane, index := range &w.Threads[s.number][in.Imm] {
			result[lane] = uint64(index)
		}
	case ir.OpBarrier, ir.OpBarrierCount:
		w.endStep(s)
		s.state = atBarrier
	case ir.OpSyncWarp, ir.OpShuffle, ir.OpBallot, ir.OpMatch, ir.OpReduce:
		w.arrive(s, in)
	case ir.OpFence:
		new(atomic.Uint32).Add(1) // orders this core's own accesses
		w.logMeeting(trace.Event{Kind: trace.Fence, Site: in.site, Mask: f.mask, Warp: uint16(s.number)})
	case ir.OpSleep:
		s.poll(0)
		s.cycles += int64(min(f.regs[in.a.of(trace.First(f.mask))], LongestSleep)) * int64(w.Device.ClockMHz) / 1000
	case ir.OpTrap, ir.OpUnreachable:
		w.fail(trapped(in.Op), f.mask)
	case ir.OpAssertFail:
		w.failAssertion(in)
	case ir.OpFree:
		w.free(in)
	default:
		if in.Op.Is(ir.Atomic) {
			w.atomic(in)
			return
		}
		for lane := range trace.Each(in.result.workers(f.mask)) {
			if f.regs[in.result.of(lane)] = w.ask(in, lane); w.halted {
				return
			}
		}
	}
}

// LongestSleep is the nanoseconds at which __nanosleep stops counting.
const LongestSleep = 1e6

// ask runs one lane's part of an operation that asks something of the machine.
func (w *Worker) ask(in *instr, lane int) uint64 {
	s, f := w.strand, w.strand.top
	arg := f.regs[in.a.of(lane)]
	switch in.Op {
	case ir.OpLaneID:
		return uint64(lane)
	case ir.OpBlockDim:
		return uint64(w.Block[in.Imm])
	case ir.OpGridDim:
		return uint64(w.Grid[in.Imm])
	case ir.OpBlockIdx:
		index := w.Index
		for _, n := range w.Grid[:in.Imm] {
			index /= int64(n)
		}
		return uint64(index % int64(w.Grid[in.Imm]))
	case ir.OpSMID:
		return uint64(w.Index % int64(w.Device.SMs))
	case ir.OpDynamicShared:
		return uint64(w.DynamicSharedBytes)
	case ir.OpActiveMask:
		return uint64(f.mask)
	case ir.OpClock:
		return uint64(w.Clock + s.cycles + w.stepCycles(s))
	case ir.OpInSpace:
		return arith.Bit(w.spaceOf(arg) == in.Space)
	case ir.OpPrintf:
		return w.printf(lane, arg, f.regs[in.b.of(lane)])
	case ir.OpMalloc:
		address := w.Space.Malloc(int64(arg), s.pos())
		if w.wrote = true; address != 0 {
			w.burn(int(arg / widestAccess))
		}
		return address
	}
	panic("emu: no definition of " + in.Op.String())
}

func (w *Worker) free(in *instr) {
	f := w.strand.top
	w.wrote = true
	for lane := range trace.Each(f.mask) {
		if address := f.regs[in.a.of(lane)]; address != 0 && !w.Space.Release(address, w.strand.pos()) {
			w.fail(badFree(w.Space.Find(address), address), 1<<lane)
			return
		}
	}
}

func (w *Worker) spaceOf(address uint64) ir.Space {
	if id, _ := memory.Split(address); id < memory.FirstParam && w.Space.Find(address) == nil {
		return ir.Generic
	}
	return trace.SpaceOf(w.Space, address)
}

func (w *Worker) failAssertion(in *instr) {
	f := w.strand.top
	lane := trace.First(f.mask)
	text := laneReader{w: w, lane: lane}
	w.fail(failedAssertion(text.String(f.regs[in.a.of(lane)], -1), text.String(f.regs[in.b.of(lane)], -1)), f.mask)
}
