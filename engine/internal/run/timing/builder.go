package timing

import (
	"math"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

// A builder turns recorded blocks into a workload. It keeps its memory between launches.
type builder struct {
	workload
	*program
	// These give the index of each line, by its address over its size.
	globals, locals, constants map[uint64]int32
	// repetition counts the times that the block at hand has been added before.
	repetition uint64
	hot        hotSpots
	addresses  trace.Lanes
	patterns   patterns
}

func (b *builder) reset(p *program) {
	b.program, b.hot = p, hotSpots{}
	b.workload = workload{warps: b.warps[:0], spans: b.spans[:0], requests: b.requests[:0], touches: b.touches[:0], lines: b.workload.lines[:0], reaches: b.reaches}
	for _, index := range []*map[uint64]int32{&b.globals, &b.locals, &b.constants} {
		// Clearing takes as long as the map has ever been large.
		if *index == nil || len(*index) > 256 {
			*index = map[uint64]int32{}
		}
		clear(*index)
	}
	b.patterns.reset()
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
				b.spans = append(trace.Roomy(b.spans, 1), s)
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

// eachAccess visits accesses with their sites. It skips a load
// that is only an operand in a constant bank.
func (b *builder) eachAccess(w *trace.Warp, recorded []trace.Access, visit func(site int32, w *trace.Warp, a *trace.Access)) {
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
			visit(site, w, a)
		}
	}
}
