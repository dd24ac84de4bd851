package emu

import (
	"sync/atomic"
	"unsafe"

	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// AtomicArithmetic gives the operation by which an atomic combines integers, where there is one.
var AtomicArithmetic = map[ir.Op]ir.Op{
	ir.OpAtomicAdd: ir.OpAdd, ir.OpAtomicAnd: ir.OpAnd, ir.OpAtomicOr: ir.OpOr, ir.OpAtomicXor: ir.OpXor,
	ir.OpAtomicMinS: ir.OpMinS, ir.OpAtomicMinU: ir.OpMinU, ir.OpAtomicMaxS: ir.OpMaxS, ir.OpAtomicMaxU: ir.OpMaxU,
}

// atomicUpdate returns the function from the old value and an atomic's operands to the new value.
func atomicUpdate(v *ir.Value) arith.Func {
	choose := func(first bool, a, b uint64) uint64 { return b ^ (a^b)&-arith.Bit(first) }
	switch keep := sizeMask(int64(v.Size)); {
	case v.Op == ir.OpAtomicInc:
		return func(old, limit, _ uint64) uint64 { return choose(old >= limit, 0, old+1) }
	case v.Op == ir.OpAtomicDec:
		return func(old, limit, _ uint64) uint64 { return choose(old == 0 || old > limit, limit, old-1) }
	case v.Op == ir.OpAtomicExch:
		return func(_, value, _ uint64) uint64 { return value }
	case v.Op == ir.OpAtomicCAS:
		return func(old, expected, value uint64) uint64 { return choose(old == expected&keep, value, old) }
	case v.Type.IsFloat():
		return arith.For(ir.Operation{Op: ir.OpFAdd, Type: v.Type}, v.Type)
	}
	return arith.For(ir.Operation{Op: AtomicArithmetic[v.Op], Type: v.Type}, v.Type)
}

// atomic updates memory for each lane in turn.
func (w *Worker) atomic(in *instr) {
	s, f, r := w.strand, w.strand.top, w.begin(in, true)
	r.align = r.size
	var seen uint64
	for t, lanes := range w.targets {
		if t.space == ir.Local {
			w.fail(atomicOnLocal(t.object()), lanes)
			return
		}
		t.noteStore(r.size)
		if t.region != nil {
			t.region.Widen()
		}
		for lane := range trace.Each(lanes) {
			old := w.update(in, t, lane)
			f.regs[in.result.of(lane)], seen = old, trace.Mix(seen, old^r.addresses[lane])
		}
		w.logAccess(lanes, trace.Stored{})
	}
	if len(f.unset) > 0 {
		f.setShadow(in.result, nil, f.mask)
	}
	if in.polls {
		s.poll(seen)
	}
}

// update runs one lane's atomic, in one step as other cores see it, and returns the old value.
func (w *Worker) update(in *instr, t *target, lane int) uint64 {
	regs, size, offset := w.strand.top.regs, w.request.size, int64(w.request.addresses[lane]-t.base)
	compute := func(old uint64) uint64 {
		if memory.Suspect(old, size) || len(w.strand.top.unset) > 0 || w.holdsMarks(t) {
			w.shadowAtomic(in, t, lane, offset, old)
		}
		next := in.compute(old, regs[in.b.of(lane)], regs[in.c.of(lane)]) & sizeMask(size)
		if memory.Suspect(next, size) && (next != old || in.Op == ir.OpAtomicExch) {
			t.vouch(lane, offset, size)
		}
		w.wrote = w.wrote || next != old
		return next
	}
	if t.region == nil {
		old := t.get(lane, offset, size)
		t.put(lane, offset, size, compute(old))
		return old
	}
	// A region's bytes are aligned, and padded to a multiple of this word.
	start := offset &^ (slotBytes - 1)
	word, shift := (*uint64)(unsafe.Pointer(&t.Data[start : start+slotBytes][0])), 8*(offset-start)
	for {
		whole := atomic.LoadUint64(word)
		old := whole >> shift & sizeMask(size)
		if next := compute(old); next == old || atomic.CompareAndSwapUint64(word, whole, whole^(old^next)<<shift) {
			return old
		}
	}
}
