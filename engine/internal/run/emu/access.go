package emu

import (
	"encoding/binary"
	"math/bits"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// request is an access by the lanes of one warp.
type request struct {
	value *ir.Value
	site  uint32
	mask  uint32
	write bool
	// Each lane touches count elements of size bytes.
	size, count, align int64
	addresses          trace.Lanes
	// linear says that each address lies step bytes after the one before.
	linear bool
	step   int32

	// space and physical are for the path.
	space    ir.Space
	physical trace.Lanes
}

func (r *request) bytes() int64 { return r.size * r.count }

// begin makes an access instruction the worker's request.
func (w *Worker) begin(in *instr, write bool) *request {
	r, f := &w.request, w.strand.top
	r.value, r.site, r.mask, r.write = in.Value, in.site, f.mask, write
	r.size, r.count, r.align = int64(in.Size), int64(in.Count), max(int64(in.Align), 1)
	pointers, offset := in.a.in(f.regs), uint64(in.Imm)
	if in.a.uniform() {
		broadcast(&r.addresses, pointers[0]+offset)
		r.linear, r.step = true, 0
		return r
	}
	r.step = int32(pointers[1] - pointers[0])
	next, step, strays := pointers[0], uint64(r.step), uint64(0)
	for lane, pointer := range pointers {
		r.addresses[lane], strays, next = pointer+offset, strays|(pointer^next), next+step
	}
	r.linear = strays == 0
	return r
}

// targets checks the request, and yields each target with the lanes that lie in
// it. It stops at a mistake, which fails the launch.
func (w *Worker) targets(yield func(*target, uint32) bool) {
	r, t := &w.request, &w.target
	for rest := r.mask; rest != 0; {
		first := trace.First(rest)
		access := memory.Access{Side: memory.DeviceSide, Address: r.addresses[first], Bytes: r.bytes(), Write: r.write}
		if !w.resolve(t, access, first) {
			return
		}
		lanes := rest & r.within(t)
		if lanes>>first&1 == 0 {
			w.fail(misaligned(t.object(), access, int64(access.Address-t.base), r.align), 1<<first)
			return
		}
		if w.recorded {
			r.locate(t, w.physical(t, r.write), lanes)
		}
		if !yield(t, lanes) {
			return
		}
		rest &^= lanes
	}
	if w.recorded {
		w.recordAccess()
	}
}

// within returns lanes whose accesses are aligned and inside a target, among
// them all such lanes of the request.
func (r *request) within(t *target) (lanes uint32) {
	base, last, odd := t.base, uint64(t.size-r.bytes()), uint64(r.align-1)
	if r.linear {
		first, final := r.addresses[trace.First(r.mask)]-base, r.addresses[(bits.Len32(r.mask)-1)&(warpSize-1)]-base
		if max(first, final) <= last && (first|uint64(r.step))&odd == 0 {
			return r.mask
		}
	} else if r.mask == trace.AllLanes {
		// An offset below zero or above last sets the top bit.
		var low, high uint64
		for _, address := range &r.addresses {
			low, high = low|(address-base), high|(last-(address-base))
		}
		if low&odd == 0 && int64(low|high) >= 0 {
			return r.mask
		}
	}
	for lane := range trace.Each(r.mask) {
		if offset := r.addresses[lane] - base; offset <= last && offset&odd == 0 {
			lanes |= 1 << lane
		}
	}
	return lanes
}

// row returns the bytes of one element of a whole warp's access, if they are
// words side by side. Otherwise it returns nil.
func (r *request) row(t *target, element int64, lanes uint32) *[warpSize * wordBytes]byte {
	if !r.linear || r.size != wordBytes || lanes != trace.AllLanes {
		return nil
	}
	offset := int64(r.addresses[0]-t.base) + element*wordBytes
	if t.space == ir.Local && r.step == 0 && offset%wordBytes == 0 || t.space != ir.Local && r.step == wordBytes {
		return (*[warpSize * wordBytes]byte)(t.Data[t.place(0, offset):])
	}
	return nil
}

// read puts one element of each lane's access into values, and reports whether any could be unset.
// Races in emulated memory are the program's, so Go's detector is kept out of this and put.
//
//go:norace
func (r *request) read(t *target, element int64, lanes uint32, values *trace.Lanes, spread uint32) (suspect bool) {
	data, origin := t.Data, t.base-uint64(element*r.size)
	switch row := r.row(t, element, lanes); {
	case row != nil:
		for lane := range values {
			word := binary.LittleEndian.Uint32(row[lane*wordBytes:])
			if values[lane] = uint64(word); word == memory.PatternWord {
				suspect = true
			}
		}
	case r.linear && r.step == 0 && lanes == trace.AllLanes && t.space != ir.Local:
		value := t.get(0, int64(r.addresses[0]-origin), r.size)
		broadcast(values, value)
		return memory.Suspect(value, r.size)
	case r.size == wordBytes && t.space != ir.Local:
		for origin -= uint64(t.start); lanes != 0; lanes &= lanes - 1 {
			lane := uint32(bits.TrailingZeros32(lanes)) % warpSize
			at := r.addresses[lane] - origin
			word := binary.LittleEndian.Uint32(data[at : at+wordBytes : at+wordBytes])
			if values[lane&spread] = uint64(word); word == memory.PatternWord {
				suspect = true
			}
		}
	default:
		for lane := range trace.Each(lanes) {
			value := t.get(lane, int64(r.addresses[lane]-origin), r.size)
			values[uint32(lane)&spread], suspect = value, suspect || memory.Suspect(value, r.size)
		}
	}
	return suspect
}

// put writes one element of each lane's access, and reports whether any could pass for unset.
//
//go:norace
func (r *request) put(t *target, element int64, lanes uint32, values *trace.Lanes, spread uint32) (suspect bool) {
	data, origin := t.Data, t.base-uint64(element*r.size)
	switch row := r.row(t, element, lanes); {
	case row != nil:
		for lane := range uint32(warpSize) {
			word := uint32(values[lane&spread%warpSize])
			if binary.LittleEndian.PutUint32(row[lane*wordBytes:], word); word == memory.PatternWord {
				suspect = true
			}
		}
	case r.size == wordBytes && t.space != ir.Local:
		for origin -= uint64(t.start); lanes != 0; lanes &= lanes - 1 {
			lane := uint32(bits.TrailingZeros32(lanes)) % warpSize
			at, word := r.addresses[lane]-origin, uint32(values[lane&spread])
			if binary.LittleEndian.PutUint32(data[at:at+wordBytes:at+wordBytes], word); word == memory.PatternWord {
				suspect = true
			}
		}
	default:
		for lane := range trace.Each(lanes) {
			value := values[uint32(lane)&spread]
			t.put(lane, int64(r.addresses[lane]-origin), r.size, value)
			suspect = suspect || memory.Suspect(value, r.size)
		}
	}
	return suspect
}

// differing returns the lanes for which memory does not hold the given elements.
func (r *request) differing(t *target, lanes uint32, regs []uint64, values []slot) (differ uint32) {
	var held trace.Lanes
	keep := sizeMask(r.size)
	for e, value := range values {
		r.read(t, int64(e), lanes, &held, warpSize-1)
		for lane := range trace.Each(lanes) {
			differ |= uint32(min(held[lane]^regs[value.of(lane)]&keep, 1)) << lane
		}
	}
	return differ
}

// rising reports whether the lanes' accesses follow one another, and so cannot overlap.
func (r *request) rising(lanes uint32) bool {
	if r.linear {
		return int64(r.step) >= r.bytes()
	}
	var end uint64
	for lane := range trace.Each(lanes) {
		if r.addresses[lane] < end {
			return false
		}
		end = r.addresses[lane] + uint64(r.bytes())
	}
	return true
}

func sizeMask(size int64) uint64 { return 1<<(8*size) - 1 }

func signExtend(value uint64, size int64) uint64 {
	spare := 64 - 8*size
	return uint64(int64(value<<spare) >> spare)
}

func (w *Worker) load(in *instr) {
	f, r := w.strand.top, w.begin(in, false)
	w.loadInto(f, in.result)
	if !in.Has(ir.Signed|ir.Volatile|ir.Bypass) || w.halted {
		return
	}
	var seen uint64
	for e := range int(r.count) {
		result := in.result.element(e)
		for lanes := result.workers(r.mask); lanes != 0; lanes &= lanes - 1 {
			lane := trace.First(lanes)
			value := &f.regs[result.of(lane)]
			if seen = bits.RotateLeft64(seen, 1) + *value ^ r.addresses[lane]; in.Has(ir.Signed) {
				*value = signExtend(*value, r.size) & in.Type.Mask()
			}
		}
	}
	if in.Has(ir.Volatile|ir.Bypass) && in.Space != ir.Local {
		w.strand.poll(trace.Mix(seen, r.addresses[trace.First(r.mask)]))
	}
}

// loadInto carries out the request, which is to read.
func (w *Worker) loadInto(f *frame, result slot) {
	r := &w.request
	for t, lanes := range w.targets {
		for e := range r.count {
			into, workers := result.element(int(e)), result.workers(lanes)
			suspect := r.read(t, e, workers, into.in(f.regs), into.spread)
			w.doubtful = w.doubtful || suspect && t.space == ir.Shared
			if !w.BoundsOnly && (suspect || len(f.unset) > 0 || w.holdsMarks(t)) {
				w.shadowLoad(f, into, t, e, lanes, suspect)
			}
		}
		w.logAccess(lanes, trace.Stored{})
	}
}

func (w *Worker) store(in *instr) {
	w.begin(in, true)
	w.storeFrom(w.strand.top, in.args[1:])
}

// storeFrom carries out the request, which is to write.
func (w *Worker) storeFrom(f *frame, values []slot) {
	r := &w.request
	w.wrote = true
	for t, lanes := range w.targets {
		var stored trace.Stored
		watched := (w.Watched[r.site] || w.Surveys(r.site)) && t.space != ir.Local
		if watched {
			stored.Changed = r.differing(t, lanes, f.regs, values)
			sample := f.regs[values[0].of(trace.First(lanes))] & sizeMask(r.size)
			stored.Sample = uint32(sample ^ sample>>32)
		}
		t.noteStore(r.size)
		for e, value := range values {
			suspect := r.put(t, int64(e), lanes, value.in(f.regs), value.spread)
			if suspect || len(f.unset) > 0 || w.holdsMarks(t) {
				w.shadowStore(f, value, t, int64(e), lanes)
			}
		}
		if watched && !r.rising(lanes) {
			stored.Lost = r.differing(t, lanes, f.regs, values)
		}
		w.logAccess(lanes, stored)
	}
}

func (w *Worker) checkAccess(in *instr) {
	w.begin(in, in.Op == ir.OpCheckWrite)
	for _, lanes := range w.targets {
		w.logAccess(lanes, trace.Stored{})
	}
}

func (w *Worker) checkBounds(in *instr) {
	f := w.strand.top
	for lane := range trace.Each(in.a.workers(f.mask)) {
		if finding := outOfBounds(in.Value, f.regs[in.a.of(lane)], memory.DeviceSide); finding != nil {
			w.fail(finding, 1<<lane)
			return
		}
	}
}

// copyOrFill moves bytes as a loop of the widest accesses that are known to be aligned.
func (w *Worker) copyOrFill(in *instr) {
	f, r, carrier := w.strand.top, &w.request, &w.carrier
	width := uint64(min(max(in.Align, 1), widestAccess))
	for lane := range trace.Each(f.mask) {
		width = 1 << bits.TrailingZeros64(width|f.regs[in.c.of(lane)])
	}
	r.value, r.size, r.align = in.Value, min(int64(width), slotBytes), int64(width)
	r.count = int64(width) / r.size
	pieces := []slot{{0, warpSize - 1}, {warpSize, warpSize - 1}}[:r.count]
	if carrier.dropShadows(); carrier.regs == nil {
		carrier.regs = make([]uint64, 2*warpSize)
	}
	aim := func(pointers slot, done uint64) {
		for lane := range trace.Each(r.mask) {
			to, from, n, offset := f.regs[in.a.of(lane)], f.regs[in.b.of(lane)], f.regs[in.c.of(lane)], done
			if in.Op == ir.OpCopy && to > from && to-from < min(n, memory.OffsetMask/2) {
				offset = n - width - done
			}
			r.addresses[lane] = f.regs[pointers.of(lane)] + offset
		}
	}
	r.mask, r.linear = f.mask, false
	for done := uint64(0); !w.halted; done += width {
		for lane := range trace.Each(r.mask) {
			if done >= f.regs[in.c.of(lane)] {
				r.mask &^= 1 << lane
			} else if in.Op == ir.OpFill {
				carrier.regs[lane] = f.regs[in.b.of(lane)] & 0xff * 0x0101010101010101
				carrier.regs[warpSize+lane] = carrier.regs[lane]
			}
		}
		if r.site = in.site; r.mask == 0 {
			return
		}
		if in.Op == ir.OpCopy {
			r.write = false
			aim(in.b, done)
			w.loadInto(carrier, pieces[0])
			r.site++
		}
		if r.write = true; !w.halted {
			aim(in.a, done)
			w.storeFrom(carrier, pieces)
		}
		w.burn(4)
	}
}
