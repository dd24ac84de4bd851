package native

import (
	"context"
	"slices"
	"unsafe"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/translate"
	"warpbook/engine/source"
)

// Host runs host code, on one goroutine.
type Host struct {
	*code
	emu *emu.Host
	// threads has one for each depth of calls from Go, of which active are in progress.
	threads []*thread
	active  int
}

// A thread is one call from Go. Its stack holds no pointers into itself, so it can be moved to grow.
type thread struct {
	core
	stack []byte
	// locals counts the variables that its frames have pushed.
	locals int
	args   []uint64
}

const (
	firstStackBytes = 4 << 10
	// maxStackBytes is more than the usual 8 MiB, since frames are larger here.
	maxStackBytes = 64 << 20
	// maxThreads bounds the calls that are nested by way of Go.
	maxThreads = 4 << 10
)

// NewHost translates a program's host code, or returns nil if it is left to emu.
func NewHost(host *emu.Host, tier Tier) *Host {
	c := tier.generate(func(unit *lir.Unit, target lir.Target) *translate.Program { return translate.Host(host, unit, target) })
	if c == nil {
		return nil
	}
	h := &Host{code: c, emu: host}
	host.Caller = h.caller
	return h
}

func (h *Host) newThread() *thread {
	t := &thread{core: h.newCore()}
	for i, f := range h.emu.Module.Funcs {
		if entry, ok := h.Entries[f]; ok {
			*t.word(h.Code + translate.Cell(8*i)) = uint64(h.address(entry))
		}
	}
	for _, view := range h.Views {
		*t.word(view.Data) = uint64(h.data(view.Address))
	}
	t.grow(firstStackBytes)
	return t
}

func (h *Host) data(address uint64) uintptr {
	return uintptr(h.emu.Space.Table(memory.HostSide)[address>>memory.OffsetBits].Data)
}

// grow makes room for frames to start in the first n bytes. Two more must fit
// beyond, since a frame is entered before it is checked.
func (t *thread) grow(n int) {
	stack := aligned(n + 2*t.FrameBytes)
	copy(stack, t.stack)
	t.stack, t.context.StackLimit = stack, addressOf(&stack[n])
}

// Call runs a function as emu.Host.Call does.
func (h *Host) Call(ctx context.Context, f *ir.Func, args ...uint64) (uint64, error) {
	entry, ok := h.Entries[f]
	switch {
	case !ok:
		return h.emu.Call(ctx, f, args...)
	case h.active == maxThreads:
		return 0, h.emu.Overflow(f, h.caller(), h.active)
	case h.active == len(h.threads):
		h.threads = append(h.threads, h.newThread())
	}
	t := h.threads[h.active]
	copy(t.context.Arguments[:], args)
	t.context.Arguments[translate.MaxArguments-1] = uint64(h.address(entry))
	t.aim(h.Start, &t.stack[0])
	h.active++
	err := h.run(ctx, t)
	h.active--
	t.endLeases()
	h.emu.Space.Pop(t.locals)
	t.locals = 0
	return t.context.Arguments[0] & f.Result.Mask(), err
}

func (h *Host) run(ctx context.Context, t *thread) (err error) {
	space := h.emu.Space
	for err == nil {
		t.context.Regions = tableOf(space.Table(memory.HostSide))
		site := t.resume()
		at := t.frameOffset(t.stack)
		if site.Reason == translate.Pop || site.Reason == translate.Step && (site.Value.Op == ir.OpCall || site.Value.Op == ir.OpCallIndirect) {
			t.endLeases()
		}
		switch site.Reason {
		case translate.Finished:
			return nil
		case translate.Step:
			err = h.step(t, t.stop(site, &t.stack[at]))
		case translate.Refuel:
			h.emu.Tanks++
			*t.word(lir.StateFuel) = tank
		case translate.Push:
			err = h.push(t, site.Func, t.localsAt(at, site.Func))
		case translate.Pop:
			space.Pop(len(site.Func.Locals))
			t.locals -= len(site.Func.Locals)
		case translate.Declare:
			space.Find(t.localsAt(at, site.Func)[slices.Index(site.Func.Locals, site.Value.Var)].Address).Contents().Clear()
		case translate.Overflow:
			if at >= maxStackBytes {
				return h.overflow(t, site.Func)
			}
			t.grow(min(4*at, maxStackBytes))
			*t.word(lir.StateFrame) = uint64(addressOf(&t.stack[at]))
		}
		// One exit, as for a large copy or variable, may take longer than a tank of fuel.
		if err == nil && ctx.Err() != nil {
			err = h.emu.Interrupted(ctx, placeOf(site))
		}
	}
	return err
}

// endLeases must come before anything that could free a region or change its limits.
func (t *thread) endLeases() {
	for t.context.Leased != 0 {
		lease := (*translate.Lease)(unsafe.Pointer(t.word(translate.Cell(t.context.Leased))))
		lease.Count, t.context.Leased = 0, lease.Previous
	}
}

func placeOf(site *translate.Site) source.Pos {
	if site.Value == nil {
		return site.Func.Pos
	}
	return site.Value.Pos
}

func (t *thread) localsAt(frame int, f *ir.Func) []translate.Local {
	return unsafe.Slice((*translate.Local)(unsafe.Pointer(&t.stack[frame+lir.HeaderBytes])), len(f.Locals))
}

func (h *Host) push(t *thread, f *ir.Func, locals []translate.Local) error {
	for i, v := range f.Locals {
		address, ok := h.emu.Space.Push(v)
		if !ok {
			return h.overflow(t, f)
		}
		locals[i] = translate.Local{Address: address, Data: h.data(address)}
		t.locals++
	}
	return nil
}

func (h *Host) overflow(t *thread, callee *ir.Func) error {
	var at source.Pos
	depth := 0
	for call := range t.calls {
		if depth++; depth == 1 {
			at = call.Pos
		}
	}
	return h.emu.Overflow(callee, at, depth+1)
}

func (h *Host) step(t *thread, stop translate.Stop) error {
	n := len(stop.Value.Args)
	t.args = slices.Grow(t.args[:0], n)[:n]
	stop.HostArgs(t.args)
	for e := range max(stop.Results(), 1) {
		result, err := h.emu.Step(stop.Routine(), stop.Value, e, t.args)
		if err != nil {
			return err
		}
		if e < stop.Results() {
			stop.Deliver(e, 1, []uint64{result})
		}
	}
	return nil
}

// calls yields those in progress, from the innermost out.
func (t *thread) calls(yield func(*ir.Value) bool) {
	for at := t.frameOffset(t.stack); at > 0; {
		site := t.Sites[memory.Get(t.stack[at+lir.CallSiteOffset:], 8)]
		if site.Value == nil || !yield(site.Value) {
			return
		}
		at -= site.FrameBytes()
	}
}

// caller returns the innermost call in the user's own source.
func (h *Host) caller() (pos source.Pos) {
	for _, t := range slices.Backward(h.threads[:h.active]) {
		inUse := func(v *ir.Value) bool {
			if v != nil {
				pos = v.Pos
			}
			return pos.Valid() && !pos.InSystemHeader()
		}
		if inUse(t.Sites[*t.word(lir.StateSite)].Value) {
			return pos
		}
		for call := range t.calls {
			if inUse(call) {
				return pos
			}
		}
	}
	return pos
}
