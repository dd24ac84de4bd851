package sanitize

import (
	"math/bits"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/run/trace"
)

// stripGranules is how many granules of global memory share one word of a bitmap.
const stripGranules = 64

// patch says that a site of a block touched some granules of a strip.
type patch struct {
	// strip is the address of its first granule.
	strip uint64
	// changed holds those of the granules to which a store gave a new value.
	granules, changed uint64
	site              uint32
}

// batch holds the footprints of the blocks from first up to next: the global
// memory that each touched at watched sites.
type batch struct {
	first, next int64
	worker      *Worker
	patches     []patch
	// events is what the patches were made from, and names their threads. Only
	// the last of a very long block are kept.
	events events
	blocks []extent
}

// extent is where a block's patches and events end.
type extent struct {
	block           int64
	patches, events int
}

// last returns the extent of the last whole block.
func (b *batch) last() extent {
	if len(b.blocks) == 0 {
		return extent{}
	}
	return b.blocks[len(b.blocks)-1]
}

func (b *batch) size() int { return len(b.patches) + len(b.events.list) + len(b.events.offsets)/8 }

// footprint makes the patches of one block after another.
type footprint struct {
	// The open block's patches and events are those after the batch's last extent.
	*batch
	// start and offsets are where the block's own patches and offsets begin.
	start, offsets int
	// index is a hash table of the patches, counted from one. Those of earlier blocks mark free slots.
	index []int32
}

const minIndex, maxKeptIndex = 1 << 9, 1 << 13

// fill has the footprint go on in a batch, which it empties.
func (f *footprint) fill(b *batch) {
	b.patches, b.blocks = b.patches[:0], b.blocks[:0]
	b.events.truncate(0, 0)
	if f.batch, f.start, f.offsets = b, 0, 0; f.index == nil || len(f.index) > maxKeptIndex {
		f.index = make([]int32, minIndex)
	}
	clear(f.index)
}

// stencil is the patches of a block, which serve any that acts alike elsewhere.
type stencil struct {
	anchors anchors
	patches []patch
}

func (f *footprint) open() events {
	start := f.last().events
	return events{f.events.list[start:], f.events.offsets, f.events.stored[start:]}
}

// shed turns a long block's events into patches, and forgets them.
func (f *footprint) shed(l *Launch) {
	if open := f.open(); len(open.list) > maxPending {
		f.fold(l, open)
		f.events.truncate(f.last().events, f.offsets)
	}
}

// close ends the footprint of a block.
func (f *footprint) close(w *Worker, block int64) {
	open, start := f.open(), f.start
	switch {
	case len(open.list) == 0 && len(f.patches) == start:
	case len(f.patches) > start:
		f.fold(w.launch, open)
	default:
		f.foldAlike(w, open)
	}
	if len(f.patches) > start {
		f.blocks = append(f.blocks, extent{block, len(f.patches), len(f.events.list)})
	}
	f.next, f.start, f.offsets = block+1, len(f.patches), len(f.events.offsets)
}

// foldAlike is fold for all the events of a block.
func (f *footprint) foldAlike(w *Worker, all events) {
	var at anchors
	stripBytes, fingerprint, start := uint64(stripGranules)<<w.launch.globalGrain, w.launch.seed, len(f.patches)
	for i := range all.list {
		e := &all.list[i]
		fingerprint = mix(fingerprint+uint64(all.stored[i].Changed), hashEvent(e, at.relative(e.Address, stripBytes), all.offsets))
	}
	s := w.stencils[fingerprint]
	if s == nil {
		if f.fold(w.launch, all); w.stencils == nil {
			w.stencils = map[uint64]*stencil{}
		}
		if made := f.patches[start:]; w.stencilPatches+len(made) <= maxStencilPatches {
			w.stencilPatches += len(made)
			w.stencils[fingerprint] = &stencil{at, slices.Clone(made)}
		}
		return
	}
	f.patches = append(f.patches, s.patches...)
	for i := start; i < len(f.patches); i++ {
		f.patches[i].strip += at.distance(&s.anchors, f.patches[i].strip)
	}
}

// fold adds the patches of some accesses.
func (f *footprint) fold(l *Launch, accesses events) {
	var addresses trace.Lanes
	grain := l.globalGrain & 63
	stripBytes := uint64(stripGranules) << grain
	for i := range accesses.list {
		e, changed := &accesses.list[i], accesses.stored[i].Changed
		if address, ok := l.adjacent(e); ok {
			first, at := trace.First(e.Mask), address%stripBytes>>grain
			granules, changed := uint64(e.Mask>>first), uint64(changed&e.Mask>>first)
			f.add(e.Site, address-at<<grain, granules<<at, changed<<at)
			f.add(e.Site, address-at<<grain+stripBytes, granules>>(stripGranules-at), changed>>(stripGranules-at))
			continue
		}
		l.spread(e, accesses.offsets, &addresses)
		for offset := uint64(0); offset < uint64(e.Bytes); offset += 1 << grain {
			var p patch
			for mask := e.Mask; mask != 0; mask &= mask - 1 {
				lane := trace.First(mask)
				address := addresses[lane] + offset
				if strip := address &^ (stripBytes - 1); strip != p.strip {
					f.add(e.Site, p.strip, p.granules, p.changed)
					p = patch{strip: strip}
				}
				at := address >> grain % stripGranules
				p.granules |= 1 << at
				p.changed |= uint64(changed>>lane&1) << at
			}
			f.add(e.Site, p.strip, p.granules, p.changed)
		}
	}
}

// adjacent returns the first address of an access whose lanes have one granule each, in a row.
func (l *Launch) adjacent(e *trace.Event) (address uint64, ok bool) {
	if e.Kind != trace.Affine || e.StepX != int32(e.Bytes) || e.Bytes != 1<<l.globalGrain || l.config.Block[2] > 1 {
		return 0, false
	}
	threads, first, last := &l.config.Threads[e.Warp], trace.First(e.Mask), bits.Len32(e.Mask)-1
	address = e.AddressOf(nil, threads, first)
	return address, e.AddressOf(nil, threads, last%devices.WarpSize)-address == uint64(last-first)*uint64(e.Bytes)
}

// add marks granules of a strip, in the one patch that the block has for it and the site.
func (f *footprint) add(site uint32, strip, granules, changed uint64) {
	if granules == 0 {
		return
	}
	slot := f.find(strip, site)
	if int(*slot) > f.start {
		p := &f.patches[*slot-1]
		p.granules, p.changed = p.granules|granules, p.changed|changed
		return
	}
	f.patches = append(f.patches, patch{strip, granules, changed, site})
	if *slot = int32(len(f.patches)); 2*(len(f.patches)-f.start) > len(f.index) {
		f.index = make([]int32, 4*len(f.index))
		for i := f.start; i < len(f.patches); i++ {
			*f.find(f.patches[i].strip, f.patches[i].site) = int32(i + 1)
		}
	}
}

// find returns the slot of the index that has a patch, or the free one that would.
func (f *footprint) find(strip uint64, site uint32) *int32 {
	for i := int(mix(strip, uint64(site))); ; i++ {
		slot := &f.index[i&(len(f.index)-1)]
		if int(*slot) <= f.start || f.patches[*slot-1].strip == strip && f.patches[*slot-1].site == site {
			return slot
		}
	}
}
