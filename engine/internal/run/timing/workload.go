package timing

import (
	"math"
	"math/bits"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

const (
	sectorBytes       = 32
	lineBytes         = 128
	sectorsPerLine    = lineBytes / sectorBytes
	wordBytes         = 4
	constantLineBytes = 64
)

// A workload is the blocks of one SM, with each access reduced to what it costs
// and the lines that it touches.
type workload struct {
	// warps holds those of each block in turn.
	warps    []warpWork
	spans    []span
	requests []request
	touches  []touch
	// lines describes the global lines, which touches refer to by index.
	lines []globalLine
	// localLines is for each warp.
	localLines, constantLines int
	// contention is the cycles that an atomic request adds, on average, to the busiest atomic unit.
	contention float64
	ops        float64
	arrays     []array
	// footprint estimates the bytes of L2 that the whole launch passes through.
	footprint float64
}

// span is a range of ops, or of another of a workload's slices.
type span struct{ from, to int32 }

type warpWork struct{ spans, requests span }

type request struct {
	site int32
	kind requestKind
	// wavefronts is its steps in the banks, and tags those in the tags of L1.
	wavefronts, tags uint16
	// sectors and transactions are by the board's coalescing rule, where it has no cache.
	sectors, transactions uint16
	local, bypass         bool
	// scattered says that the lanes follow no pattern.
	scattered bool
	touches   span
}

type requestKind uint8

const (
	inShared requestKind = iota
	// sharedLoop is an atomic that retries a compare-and-swap until each lane has won.
	sharedLoop
	inConstant
	load
	store
	atomic
)

// A touch is a request's part in one line.
type touch struct {
	line    int32
	sectors sectorSet
	// partial counts the sectors that a store leaves some bytes of.
	partial uint8
	// passes is the turns that an atomic takes.
	passes uint8
}

type sectorSet uint8

const wholeLine sectorSet = 1<<sectorsPerLine - 1

func (s sectorSet) count() int { return bits.OnesCount8(uint8(s)) }

// bursts returns the sectors that DRAM fetches along with s.
func (s sectorSet) bursts(d *devices.Device) sectorSet {
	if d.Timing.DRAM.BurstBytes <= sectorBytes {
		return s
	}
	return s | s&0b0101<<1 | s&0b1010>>1
}

type globalLine struct {
	// Until the arrays are found, array is the first site to touch the line.
	array         int32
	read, written sectorSet
}

// A builder turns recorded blocks into a workload. It keeps its memory between launches.
type builder struct {
	workload
	*program
	// These give the index of each line, by its address over its size.
	globals, locals, constants map[uint64]int32
	reaches                    []reach
	// repetition counts the times that the block at hand has been added before.
	repetition uint64
	hot        hotSpots
	addresses  trace.Lanes
}

func (b *builder) reset(p *program) {
	b.program, b.hot = p, hotSpots{}
	b.workload = workload{warps: b.warps[:0], spans: b.spans[:0], requests: b.requests[:0], touches: b.touches[:0], lines: b.workload.lines[:0]}
	for _, index := range []*map[uint64]int32{&b.globals, &b.locals, &b.constants} {
		// Clearing takes as long as the map has ever been large.
		if *index == nil || len(*index) > 256 {
			*index = map[uint64]int32{}
		}
		clear(*index)
	}
	b.reaches = zeroed(b.reaches, len(p.sites))
}

// zeroed returns n zero elements, in the memory of s if they fit.
func zeroed[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }

func intern(index map[uint64]int32, key uint64) (i int32, added bool) {
	i, known := index[key]
	if !known {
		i = int32(len(index))
		index[key] = i
	}
	return i, !known
}

// add appends the first part of each of a block's warps.
func (b *builder) add(block path, part float64) {
	// Warps are cut at one length, so that those which meet at barriers end together.
	limit := math.Inf(1)
	if part < 1 {
		limit = part * block.longest
	}
	for i := range block.Warps {
		w, work := &block.Warps[i], warpWork{span{from: int32(len(b.spans))}, span{from: int32(len(b.requests))}}
		ops, cut := 0.0, false
		b.walk(w, func(s span) bool {
			if last := len(b.spans) - 1; last >= int(work.spans.from) && b.spans[last].to == s.from {
				b.spans[last].to = s.to
			} else if s.to > s.from {
				b.spans = append(b.spans, s)
			}
			ops += float64(s.to - s.from)
			cut = ops > limit
			return !cut
		})
		work.spans.to = int32(len(b.spans))
		recorded := w.Accesses
		if cut {
			recorded = recorded[:b.accessesIn(work.spans, recorded)]
		}
		b.eachAccess(w, recorded, b.request)
		work.requests.to = int32(len(b.requests))
		b.warps, b.workload.ops = append(b.warps, work), b.workload.ops+ops
	}
	b.endBlock(true)
}

// accessesIn returns how many of a warp's accesses some spans of ops make.
func (b *builder) accessesIn(spans span, recorded []trace.Access) (n int) {
	for _, s := range b.spans[spans.from:spans.to] {
		for _, o := range b.program.ops[s.from:s.to] {
			if o.kind != accesses {
				continue
			}
			for n < len(recorded) && recorded[n].Value != b.sites[o.site].value && b.sitesLack(recorded[n].Value) {
				n++
			}
			if n < len(recorded) && recorded[n].Value == b.sites[o.site].value {
				n++
			}
		}
	}
	return n
}

func (p *program) sitesLack(v *ir.Value) bool {
	_, found := p.siteOf[v]
	return !found
}

// eachAccess visits accesses with their addresses in b.addresses. It skips a load
// that is only an operand in a constant bank.
func (b *builder) eachAccess(w *trace.Warp, recorded []trace.Access, visit func(site int32, a *trace.Access)) {
	site := int32(-1)
	for i := range recorded {
		a := &recorded[i]
		// Most accesses follow the one before them in the code.
		if site++; int(site) == len(b.sites) || b.sites[site].value != a.Value {
			var found bool
			if site, found = b.siteOf[a.Value]; !found {
				site = -1
				continue
			}
		}
		if a.Mask != 0 {
			w.Addresses(a, &b.addresses)
			visit(site, a)
		}
	}
}

func (b *builder) request(site int32, a *trace.Access) {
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
		r.wavefronts = uint16(trace.CostOf(b.device, ir.Shared, mask, int(a.Bytes), takesTurns, &b.addresses).Transactions)
	case ir.Constant, ir.ParamSpace:
		r.kind = inConstant
		r.wavefronts = uint16(trace.CostOf(b.device, a.Space, mask, int(a.Bytes), false, &b.addresses).Transactions)
		if a.Space == ir.Constant {
			line, _ := intern(b.constants, b.addresses[trace.First(mask)]/constantLineBytes)
			b.touches = append(b.touches, touch{line: line})
		}
	default:
		b.offChip(&r, a, mask)
	}
	r.touches.to = int32(len(b.touches))
	b.requests = append(b.requests, r)
}

// increments reports whether an atomic adds one, which the hardware does by counting lanes.
func increments(v *ir.Value) bool {
	return v.Op == ir.OpAtomicAdd && v.Type == ir.I32 && v.Args[1].IsConst() && v.Args[1].Int() == 1
}

// offChip fills in a request to global or local memory.
func (b *builder) offChip(r *request, a *trace.Access, mask uint32) {
	v, d := a.Value, b.device
	r.local, r.scattered = a.Space == ir.Local, scattered(&b.addresses, mask)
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
	if d.Cache.L2Bytes == 0 {
		cost := trace.CostOf(d, a.Space, mask, int(a.Bytes), false, &b.addresses)
		r.sectors, r.transactions = uint16(cost.Sectors), uint16(cost.Transactions)
	}

	bytes, rows := uint64(a.Bytes), uint64(1)
	if r.local && bytes > wordBytes {
		bytes, rows = wordBytes, bytes/wordBytes
	}
	var lines lineList
	lines.gather(&b.addresses, mask, bytes)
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
			b.touches = append(b.touches, t)
		}
	}
	if !r.local {
		b.reaches[r.site].add(&b.addresses, mask, bytes, r.kind == store)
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
