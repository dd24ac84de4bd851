package emu

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/source"
)

// The messages here begin with a verb. Whoever reports one says who did it, and where.

func finding(kind diag.Kind, help, format string, args ...any) *diag.Finding {
	return &diag.Finding{Kind: kind, Message: fmt.Sprintf(format, args...), Help: help, Count: 1}
}

func withNote(f *diag.Finding, pos source.Pos, format string, args ...any) *diag.Finding {
	if pos.Valid() {
		f.Notes = append(f.Notes, diag.Note{Pos: pos, Message: fmt.Sprintf(format, args...)})
	}
	return f
}

func misaligned(o memory.Object, a memory.Access, offset, align int64) *diag.Finding {
	verb := "reads"
	if a.Write {
		verb = "writes"
	}
	// The optimiser may have narrowed the access to the part that is used.
	f := finding(diag.Misaligned,
		"a GPU moves a value only at a multiple of its size: pad the data to that, or move it with memcpy",
		"%s %s at offset %d of %v, which is not a multiple of %d", verb, diag.Count(max(a.Bytes, align), "byte"), offset, o, align)
	f.Notes = o.Origin()
	return f
}

func atomicOnLocal(o memory.Object) *diag.Finding {
	f := finding(diag.InvalidPointer, "each thread has its own copy of a local variable: make it __shared__, or put it in device memory",
		"applies an atomic to %v, but a GPU has atomics only for global and shared memory", o)
	f.Notes = o.Origin()
	return f
}

// outOfBounds returns the finding of a check_bounds, or nil if it holds.
func outOfBounds(check *ir.Value, argument uint64, side memory.Side) *diag.Finding {
	offset := int64(signExtend(argument, int64(check.Args[0].Type.Bits()/8)))
	if offset >= 0 && offset <= check.LastOffset() {
		return nil
	}
	if check.Var.CountsCalls {
		return finding(diag.StackOverflow, "check that the recursion reaches its base case: a GPU runs this one as a loop, which may never end",
			"is %d calls deep in %s", offset, check.Var.Name)
	}
	f := memory.Variable(check.Var).Overrun(memory.Access{Side: side, Bytes: int64(check.Size)}, offset*max(check.Imm, 1))
	f.Message = "accesses" + strings.TrimPrefix(f.Message, "reads")
	return f
}

// explain words the finding for a mark whose value is used at a place.
func (m *mark) explain(use source.Pos) *diag.Finding {
	var f *diag.Finding
	switch {
	case !m.named():
		f = finding(diag.Uninitialized, "keep every lane in the shuffle, giving spare ones a neutral value, or ignore what comes from absent lanes",
			"shuffles from lane %d, which takes no part, so the value is undefined", m.offset)
	case m.variable != nil:
		f = unsetVariable(m.variable)
	default:
		f = m.object().Unset(m.offset, m.bytes)
	}
	if f.Pos = m.pos; use.Line() != m.pos.Line() {
		f = withNote(f, use, "the value is used here")
	}
	return f
}

// object describes what was read, if that is named.
func (o *origin) object() memory.Object {
	switch {
	case o.region != nil:
		return o.region.Object()
	case o.variable != nil:
		return memory.Variable(o.variable)
	}
	object := o.window.object()
	if o.copiedBy != nil {
		object.Carried = o.copiedBy.carried()
	}
	return object
}

// carried returns the first read that the values can be traced to, in this launch or an earlier one.
func (o *origin) carried() *memory.Carried {
	object := o.object()
	return cmp.Or(object.Carried, &memory.Carried{Pos: o.pos, From: object.String()})
}

// unsetVariable words the read of a variable that is kept in registers, where no offset is known.
func unsetVariable(v *ir.Var) *diag.Finding {
	o := memory.Variable(v)
	f := o.Unset(0, v.Size)
	if o.Type.Path(0) != "" {
		f.Message = fmt.Sprintf("reads a part of %v that nothing has set", o)
	}
	return f
}

func badCall(call *ir.Value, address uint64) *diag.Finding {
	const help = "a kernel can call only the addresses of __device__ functions taken in device code, and virtual functions only of objects made there"
	switch {
	case call.Op == ir.OpCall:
		return finding(diag.InvalidPointer, "define it", "calls %s, which has no definition", call.Func.Name)
	case address == 0:
		return finding(diag.InvalidPointer, "make the pointer point at a function first", "calls through a null pointer")
	}
	return finding(diag.InvalidPointer, help, "calls through a pointer (%#x) to no function of this type on this side", address)
}

func badFree(r *memory.Region, address uint64) *diag.Finding {
	const help = "in a kernel, free only what malloc or new gave to a kernel, and only once"
	switch {
	case r == nil:
		return finding(diag.InvalidPointer, help, "frees %#x, which malloc never returned", address)
	case r.Freed:
		return withNote(finding(diag.InvalidPointer, help, "frees %v a second time", r.Object()), r.FreedAt, "it is first freed here")
	case r.Kind == memory.DeviceHeap:
		return finding(diag.InvalidPointer, help, "frees a pointer into the middle of %v", r.Object())
	}
	return finding(diag.InvalidPointer, help, "frees %v, which is not from the device's heap", r.Object())
}

func stackOverflow(callee *ir.Func, depth int, limit int64) *diag.Finding {
	return finding(diag.StackOverflow,
		"check that the recursion reaches its base case; if it is meant to go this deep, raise cudaLimitStackSize with cudaDeviceSetLimit, or use a loop",
		"overflows its stack of %d bytes by calling %s, %s deep", limit, callee.Name, diag.Count(int64(depth), "call"))
}

func hostStackOverflow(callee *ir.Func, depth int) *diag.Finding {
	const allocate = "allocate large arrays with malloc, new or std::vector"
	for _, v := range callee.Locals {
		if v.Size > memory.StackBytes/2 {
			return finding(diag.StackOverflow, allocate, "overflows the stack with %v, of %s", memory.Variable(v), diag.Count(v.Size, "byte"))
		}
	}
	return finding(diag.StackOverflow, "check that any recursion reaches its base case, and "+allocate,
		"overflows the stack by calling %s, %s deep", callee.Name, diag.Count(int64(depth), "call"))
}

func failedAssertion(condition, function string) *diag.Finding {
	return finding(diag.Assert, "", "fails the assertion `%s` in %s", condition, function)
}

func trapped(op ir.Op) *diag.Finding {
	f := finding(diag.Assert, "", "stops at a trap")
	if op == ir.OpUnreachable {
		f = finding(diag.Assert, "check for a function that ends without returning its value", "reaches a place that the program says cannot be reached")
	}
	f.Trap = true
	return f
}

func divisionByZero() *diag.Finding {
	f := finding(diag.Assert, "test the divisor first", "divides an integer by zero")
	f.Division = true
	return f
}

var meetingNames = map[ir.Op]string{
	ir.OpSyncWarp: "__syncwarp", ir.OpShuffle: "a shuffle", ir.OpBallot: "a vote", ir.OpMatch: "a match", ir.OpReduce: "a warp reduction",
}

const maskHelp = "the mask must name exactly the lanes that make the call; compute it before they part, with __ballot_sync(0xffffffff, condition)"

func absentFromMask(op ir.Op, lane int, mask uint32) *diag.Finding {
	return finding(diag.Barrier, maskHelp, "calls %s with the mask %#08x, which leaves out its own lane, %d", meetingNames[op], mask, lane)
}

func differentMasks(op ir.Op, mask uint32, other int, otherMask uint32) *diag.Finding {
	return finding(diag.Barrier, maskHelp, "calls %s with the mask %#08x, but lane %d, which that names, gives %#08x", meetingNames[op], mask, other, otherMask)
}

// missedMeeting words the deadlock of a strand whose partners wait elsewhere.
func (w *Worker) missedMeeting(s *strand) *diag.Finding {
	absent := s.awaited() &^ s.top.mask
	f := finding(diag.Barrier, maskHelp, "waits for ever in %s: its mask names lane %d, which never makes the call",
		meetingNames[s.current().Op], trace.First(absent))
	for _, other := range s.strands {
		if other.top.mask&absent&-absent != 0 {
			f.Other = other.pos()
			f = withNote(f, f.Other, "lane %d waits here instead", trace.First(absent))
		}
	}
	return f
}

func skippedMeeting(op ir.Op, lane int, store source.Pos) *diag.Finding {
	f := finding(diag.Barrier, maskHelp, "calls %s with a mask that names lane %d, which went past without calling it", meetingNames[op], lane)
	return withNote(f, store, "lane %d goes on here", lane)
}

const barrierHelp = "all threads of a block must reach the same __syncthreads(): move it out of the branch, or out of the loop that some leave early"

// divergentBarrier words the running strand's wait at another barrier than other's.
func (w *Worker) divergentBarrier(other *strand) *diag.Finding {
	var elsewhere int64
	for _, wp := range w.warps {
		for _, s := range wp.strands {
			if !s.waitsWith(w.strand) {
				elsewhere += int64(bits.OnesCount32(s.top.mask))
			}
		}
	}
	f := finding(diag.Barrier, barrierHelp, "waits at this barrier, and %s of its block at another", diag.Count(elsewhere, "thread"))
	if f.Other = other.pos(); f.Other == w.strand.pos() {
		f.Message = strings.TrimSuffix(f.Message, "at another") + "have come to it by another call, or in another round of a loop"
		return f
	}
	return withNote(f, f.Other, "%s waits here", w.Name(w.thread(other, other.top.mask)))
}

// skippedBarrier words the running strand's wait at a barrier, if any threads have ended without it.
func (w *Worker) skippedBarrier() *diag.Finding {
	absent, first := w.Block[0]*w.Block[1]*w.Block[2], -1
	for _, wp := range w.warps {
		present := wp.live | wp.excused
		if absent -= bits.OnesCount32(present); first < 0 && present != trace.AllLanes {
			first = wp.number*warpSize + trace.First(^present)
		}
	}
	if absent == 0 {
		return nil
	}
	return finding(diag.Barrier, barrierHelp, "waits at this barrier, which %s of its block went past without calling, starting with %s",
		diag.Count(int64(absent), "thread"), w.ThreadName(first))
}

// endlessSpin words the deadlock of the running strand, which polls memory that nothing will change.
func (w *Worker) endlessSpin() *diag.Finding {
	f := finding(diag.Barrier, "check that every lock is released and every flag is set, by a thread that is not itself waiting",
		"spins for ever: every thread that is left is waiting too")
	switch f.Pos = w.strand.polledAt; {
	case w.Sample:
		f.Help = "a sampled launch runs only some blocks, so blocks cannot wait for one another; run without --sample"
	case w.Total > w.resident():
		f.Message += fmt.Sprintf(", and %s has room for only %d of the %d blocks at once", w.Device.Name, w.resident(), w.Total)
		f.Help = "blocks that wait for one another must all fit on the GPU together: launch fewer, or split the kernel in two"
	}
	return f
}
