package timing

import (
	"math/bits"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

// These reduce one recorded access to what it costs.

func (b *builder) request(site int32, w *trace.Warp, a *trace.Access) {
	r := request{site: site, touches: span{from: int32(len(b.touches))}}
	mask, v := a.Mask, a.Value
	if b.sites[site].combined {
		mask &= -mask
	}
	switch a.Space {
	case ir.Shared:
		// Since Maxwell, shared memory has atomics of its own for 32-bit integers.
		const nativeAtomics = 50
		isAtomic, old := v.Op.Is(ir.Atomic), b.device.Capability < nativeAtomics
		if isAtomic && (old || v.Op != ir.OpAtomicCAS && v.Op != ir.OpAtomicExch && v.Type != ir.I32) {
			r.kind = sharedLoop
		}
		takesTurns := isAtomic && (old || !increments(v))
		r.wavefronts = b.patterns.transactions(b.device, w, a, mask, takesTurns)
	case ir.Constant, ir.ParamSpace:
		r.kind = inConstant
		r.wavefronts = b.patterns.transactions(b.device, w, a, mask, false)
		if a.Space == ir.Constant {
			w.Addresses(a, &b.addresses)
			line, _ := intern(b.constants, b.addresses[trace.First(mask)]/constantLineBytes)
			b.touches = append(b.touches, touch{line: line})
		}
	default:
		b.offChip(&r, w, a, mask)
	}
	r.touches.to = int32(len(b.touches))
	b.requests = append(trace.Roomy(b.requests, 1), r)
}

// increments reports whether an atomic adds one, which the hardware does by counting lanes.
func increments(v *ir.Value) bool {
	return v.Op == ir.OpAtomicAdd && v.Type == ir.I32 && v.Args[1].IsConst() && v.Args[1].Int() == 1
}

// offChip fills in a request to global or local memory.
func (b *builder) offChip(r *request, w *trace.Warp, a *trace.Access, mask uint32) {
	v, d := a.Value, b.device
	r.local = a.Space == ir.Local
	switch {
	case v.Op.Is(ir.Atomic) && !r.local:
		r.kind = atomic
		b.hot.requests++
	case a.Write:
		r.kind = store
	default:
		r.kind = load
	}
	// Kepler and Pascal keep global data in L1 only if it is known to be read-only.
	r.bypass = r.local && !d.Cache.LocalInL1 ||
		!r.local && (v.Has(ir.Bypass|ir.Volatile) || (b.bypassL1 || !d.Cache.GlobalInL1) && !v.Has(ir.ReadOnly))
	if d.Cache.L2Bytes == 0 || r.kind == atomic {
		w.Addresses(a, &b.addresses)
	}
	if d.Cache.L2Bytes == 0 {
		cost := trace.CostOf(d, a.Space, mask, int(a.Bytes), false, &b.addresses)
		r.sectors, r.transactions = uint16(cost.Sectors), uint16(cost.Transactions)
	}

	bytes, rows := uint64(a.Bytes), uint64(1)
	if r.local && bytes > wordBytes {
		bytes, rows = wordBytes, bytes/wordBytes
	}
	lines := b.patterns.lines(w, a, mask, bytes)
	r.scattered = lines.scattered(mask)
	wavefronts, tags := lines.steps()
	r.wavefronts, r.tags = uint16(max(wavefronts, int(bytes/wordBytes))*int(rows)), uint16(tags*int(rows))
	for i, number := range lines.numbers[:lines.n] {
		t := lines.touch(i)
		if r.kind == atomic {
			t.passes = b.hot.add(d, &b.addresses, mask, number, r.site, v.Type.IsFloat())
		}
		if r.kind == load && d.Memory.Coalescing == devices.Lines {
			t.sectors = wholeLine
		}
		for row := range rows {
			if r.local {
				t.line, _ = intern(b.locals, number+row)
			} else {
				t.line = b.global(r, number, t.sectors)
			}
			b.touches = append(trace.Roomy(b.touches, 1), t)
		}
	}
	if !r.local {
		b.reaches[r.site].add(lines.extent())
		if r.kind == store {
			b.reaches[r.site].stored += float64(int(bytes) * bits.OnesCount32(mask))
		}
	}
}

// global notes a request's use of a line, and returns the line's index.
func (b *builder) global(r *request, number uint64, sectors sectorSet) int32 {
	index, added := intern(b.globals, number^b.repetition<<56)
	if added {
		b.workload.lines = append(b.workload.lines, globalLine{array: r.site})
	}
	line := &b.workload.lines[index]
	if r.kind == store {
		line.written |= sectors
	} else {
		line.read |= sectors.bursts(b.device)
	}
	return index
}
