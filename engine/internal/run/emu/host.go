package emu

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/source"
)

// Host runs host code, on one goroutine.
type Host struct {
	*Image
	Space *memory.Space
	// BoundsOnly leaves out the check for unset values.
	BoundsOnly bool
	// External runs a function that has no body, called at a place in the user's source.
	External func(f *ir.Func, args []uint64, pos source.Pos) (uint64, error)
	// Report takes every finding. A fatal one is then also returned as an error.
	Report func(*diag.Finding)
	// Caller, if set, gives the innermost call in the user's own source while
	// generated code is running.
	Caller func() source.Pos
	// Tanks counts the tanks of fuel that have run out, on either tier.
	Tanks int64

	lent        map[*ir.Var]bool
	routines    map[*ir.Func]*Routine
	spareFrames framePool
	frames      []*frame
	// stackBytes counts the stack that calls take beside their locals.
	stackBytes int64
	// args is a stack of the arguments of operations in progress.
	args []uint64
}

// Routine returns the decoded form of a function.
func (h *Host) Routine(f *ir.Func) *Routine {
	r := h.routines[f]
	if r == nil {
		if h.routines == nil {
			h.routines = map[*ir.Func]*Routine{}
		}
		r = decode(f, true, h.Leaf)
		r.number, h.routines[f], h.spareFrames = len(h.routines), r, append(h.spareFrames, nil)
		h.judgeReads(r)
	}
	return r
}

// hostCallBytes is the least stack that a call takes beside its locals, and
// reentryBytes stands for the frames of a library function that calls back.
const hostCallBytes, reentryBytes = 32, 1024

// Call runs a function, and may be used from within External. An error is a fatal
// *diag.Finding, External's own, or wraps ctx's.
func (h *Host) Call(ctx context.Context, f *ir.Func, args ...uint64) (result uint64, err error) {
	if len(f.Blocks) == 0 {
		return h.External(f, args, h.pos(source.Pos{}))
	}
	floor := len(h.frames)
	h.stackBytes += reentryBytes
	if err = h.enter(h.Routine(f), args); err == nil {
		result, err = h.run(ctx, floor)
	}
	for len(h.frames) > floor {
		h.leave()
	}
	h.stackBytes -= reentryBytes
	return result, err
}

// cost returns the stack that a call of r takes beside its locals. Its registers
// count for a part, so that endless recursion takes bounded memory here.
func (r *Routine) cost() int64 { return hostCallBytes + int64(len(r.template)-warpSize)/4 }

func (h *Host) enter(r *Routine, args []uint64) error {
	if h.stackBytes > memory.StackBytes/2 {
		return h.Overflow(r.Func, h.calling(), len(h.frames))
	}
	f := h.spareFrames.take(r)
	for i, v := range r.Func.Locals {
		address, ok := h.Space.Push(v)
		if !ok {
			h.Space.Pop(i)
			return h.Overflow(r.Func, h.calling(), len(h.frames))
		}
		f.regs[r.localAddresses[i].at] = address
	}
	for i, param := range r.params[:min(len(r.params), len(args))] {
		f.regs[param.at] = args[i] & r.Func.Params[i].Value.Type.Mask()
	}
	f.pc, h.frames, h.stackBytes = 0, append(h.frames, f), h.stackBytes+r.cost()
	return nil
}

func (h *Host) leave() {
	f := h.frames[len(h.frames)-1]
	h.Space.Pop(len(f.Func.Locals))
	h.spareFrames.put(f)
	h.frames, h.stackBytes = h.frames[:len(h.frames)-1], h.stackBytes-f.cost()
}

// calling returns the place of the innermost frame's current instruction, if there is one.
func (h *Host) calling() source.Pos {
	if len(h.frames) == 0 {
		return source.Pos{}
	}
	f := h.frames[len(h.frames)-1]
	return f.code[max(f.pc-1, 0)].Pos
}

// pos returns the innermost place in the user's own source, given the innermost of all.
func (h *Host) pos(inner source.Pos) source.Pos {
	if h.Caller != nil && (!inner.Valid() || inner.InSystemHeader()) {
		return h.Caller()
	}
	return userPos(h.frames, inner)
}

// Overflow reports that a call at a place finds the stack full, and returns the finding.
func (h *Host) Overflow(callee *ir.Func, at source.Pos, depth int) error {
	if !at.Valid() {
		at = callee.Pos
	}
	return h.report(hostStackOverflow(callee, depth), at)
}

// Interrupted returns the error for code at a place, whose context is done.
func (h *Host) Interrupted(ctx context.Context, at source.Pos) error {
	if at = h.pos(at); !at.Valid() {
		return fmt.Errorf("interrupted in host code: %w", ctx.Err())
	}
	return fmt.Errorf("interrupted in host code at %v: %w", at, ctx.Err())
}

// report takes a finding, which may be nil, and returns it if it is fatal.
func (h *Host) report(f *diag.Finding, at source.Pos) error {
	if f == nil {
		return nil
	}
	f.Pos, f.Message = h.pos(at), "host code "+f.Message
	if h.Report(f); f.Fatal() {
		return f
	}
	return nil
}

// run executes until the frames above floor have returned.
func (h *Host) run(ctx context.Context, floor int) (uint64, error) {
	for {
		f := h.frames[len(h.frames)-1]
		if ctx.Err() != nil {
			return 0, h.Interrupted(ctx, f.code[f.pc].Pos)
		}
		in := f.runSimple(h.Space.Table(memory.HostSide))
		if in == nil {
			h.Tanks++
			continue
		}
		if in.kind == kindReturn {
			result := f.regs[in.a.at]
			if h.leave(); len(h.frames) == floor {
				return result, nil
			}
			caller := h.frames[len(h.frames)-1]
			call := &caller.code[caller.pc-1]
			caller.regs[call.result.at] = result & call.Type.Mask()
			continue
		}

		base := len(h.args)
		for _, arg := range in.args {
			h.args = append(h.args, f.regs[arg.at])
		}
		err := h.perform(f, in, h.args[base:])
		if h.args = h.args[:base]; err != nil {
			return 0, err
		}
	}
}

// perform runs an instruction that runSimple has left.
func (h *Host) perform(f *frame, in *instr, args []uint64) error {
	if in.kind == kindCall {
		callee, rest := in.Func, args
		if in.Op == ir.OpCallIndirect {
			callee, rest = h.Func(args[0]), args[1:]
		}
		if callee != nil && len(callee.Blocks) > 0 {
			if in.callee == nil || in.callee.Func != callee {
				in.callee = h.Routine(callee)
			}
			return h.enter(in.callee, rest)
		}
	}
	if in.Op == ir.OpDeclare {
		if i := slices.Index(f.Func.Locals, in.Var); i >= 0 && f.localAddresses[i].at != 0 {
			h.Space.Find(f.regs[f.localAddresses[i].at]).Contents().Clear()
		}
		return nil
	}
	for e := range Elements(in.Value) {
		result, err := h.step(in, e, args)
		if err != nil {
			return err
		}
		f.regs[in.result.element(e).at] = result
	}
	return nil
}

// runSimple executes what needs no help, and returns the first instruction that
// does. If a tank of fuel ends first, it returns nil.
func (f *frame) runSimple(table []memory.Entry) *instr {
	code, regs := f.code, f.regs
	for pc, fuel := f.pc, tank; fuel > 0; {
		in := &code[pc]
		pc++
		switch in.kind {
		case kindScalar:
			// Loops are mostly counting and indexing, which are worth a call less.
			switch a, b := regs[in.a.at], regs[in.b.at]; in.loop {
			case loopAdd:
				regs[in.result.at] = (a + b) & in.Type.Mask()
			case loopIndexS32:
				regs[in.result.at] = a + uint64(int32(b))*uint64(in.Imm)
			case loopLtS32:
				regs[in.result.at] = arith.Bit(int32(a) < int32(b))
			default:
				regs[in.result.at] = in.compute(a, b, regs[in.c.at])
			}
			continue
		case kindMove:
			regs[in.result.at] = regs[in.a.at]
			continue
		case kindLoad:
			if data := hostBytes(table, regs[in.a.at]+uint64(in.Imm), in, false); data != nil {
				if len(data) == wordBytes && in.Flags == 0 {
					if word := binary.LittleEndian.Uint32(data); word != memory.PatternWord {
						regs[in.result.at] = uint64(word)
						continue
					}
				}
				if value := memory.Get(data, int64(in.Size)); !memory.Suspect(value, int64(in.Size)) {
					regs[in.result.at] = in.extend(value)
					continue
				}
			}
		case kindStore:
			value := regs[in.b.at]
			if data := hostBytes(table, regs[in.a.at]+uint64(in.Imm), in, true); data != nil && !memory.Suspect(value, int64(in.Size)) {
				memory.Put(data, int64(in.Size), value)
				continue
			}
		case kindJump, kindBranch:
			e := &in.edges[0]
			if in.kind == kindBranch && regs[in.a.at] == 0 {
				e = &in.edges[1]
			}
			if e.assign(regs); e.to < pc {
				fuel -= int(pc - e.to)
			}
			pc, f.pc = e.to, e.to
			continue
		}
		f.pc = pc
		return in
	}
	return nil
}

// assign gives an edge's phis their values, which are all uniform.
func (e *edge) assign(regs []uint64) {
	if !e.tangled {
		for _, m := range e.moves {
			regs[m.to.at] = regs[m.from.at]
		}
		return
	}
	staged := make([]uint64, 0, warpSize)
	for _, m := range e.moves {
		staged = append(staged, regs[m.from.at])
	}
	for i, m := range e.moves {
		regs[m.to.at] = staged[i]
	}
}

// hostBytes returns the bytes of a scalar access that the table allows, or nil.
func hostBytes(table []memory.Entry, address uint64, in *instr, write bool) []byte {
	id, offset := address>>memory.OffsetBits, address&memory.OffsetMask
	if id >= uint64(len(table)) || in.Count > 1 {
		return nil
	}
	limit := table[id].Readable
	if write {
		limit = table[id].Writable
	}
	if offset+uint64(in.Size) > limit {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Add(table[id].Data, offset)), in.Size)
}

// extend turns the bytes that a load has read into its result.
func (in *instr) extend(value uint64) uint64 {
	if in.Has(ir.Signed) {
		return signExtend(value, int64(in.Size)) & in.Type.Mask()
	}
	return value
}
