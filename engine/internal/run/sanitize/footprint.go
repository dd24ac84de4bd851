package sanitize

import (
	"math/bits"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/run/trace"
)

// stripGranules is how many granules of global memory share one word of a bitmap.
const stripBits, stripGranules = 6, 1 << 6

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
	// begun and ended count the blocks that had ended at those times.
	begun, ended int64
}

// last returns the extent of the last whole block.
func (b *batch) last() extent {
	if len(b.blocks) == 0 {
		return extent{}
	}
	return b.blocks[len(b.blocks)-1]
}

// offsetsPerEvent is how many take the room of an event or a patch.
const offsetsPerEvent = 8

func (b *batch) size() int {
	return len(b.patches) + len(b.events.list) + len(b.events.offsets)/offsetsPerEvent
}

// footprint makes the patches of one block after another.
type footprint struct {
	// The open block's patches and events are those after the batch's last extent.
	*batch
	// start and offsets are where the block's own patches and offsets begin.
	start, offsets int
	begun          int64
	// index is a hash table of the patches, counted from one. Those of earlier blocks mark free slots.
	index   []int32
	anchors []uint64
	// scatters says that each lane of the last access made a patch, so that there is little to merge.
	scatters bool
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
	// anchors holds, by site, the strip from which its patches count.
	anchors []uint64
	patches []patch
}

func (f *footprint) open() events {
	start := f.last().events
	return events{f.events.list[start:], f.events.offsets, f.events.stored[start:]}
}

// shed turns a long block's events into patches, and forgets them.
func (f *footprint) shed(l *Launch) {
	if open := f.open(); len(open.list)+(len(open.offsets)-f.offsets)/offsetsPerEvent > maxPending/2 {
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
	f.finish(w.launch, block)
}

// finish ends a footprint that has all its patches.
func (f *footprint) finish(l *Launch, block int64) {
	if len(f.patches) > f.start {
		f.blocks = append(f.blocks, extent{block, len(f.patches), len(f.events.list), f.begun, l.grid.ended.Add(1)})
	}
	f.next, f.start, f.offsets = block+1, len(f.patches), len(f.events.offsets)
}

// foldAlike is fold for all the events of a block. Each site's may lie anywhere, if they are arranged as in an earlier block.
func (f *footprint) foldAlike(w *Worker, all events) {
	stripBytes, fingerprint, start := uint64(stripGranules)<<w.launch.globalGrain, w.launch.seed, len(f.patches)
	f.anchors = slices.Grow(f.anchors[:0], len(w.launch.roles))[:len(w.launch.roles)]
	clear(f.anchors)
	for i := range all.list {
		e := &all.list[i]
		anchor := &f.anchors[e.Site]
		if *anchor == 0 {
			*anchor = e.Address &^ (stripBytes - 1)
		}
		fingerprint = bits.RotateLeft64(fingerprint, 23)*5 + trace.Mix(uint64(all.stored[i].Changed), hashEvent(e, e.Address-*anchor, all.offsets))
	}
	s := w.stencils[fingerprint]
	if s == nil {
		if f.fold(w.launch, all); w.stencils == nil {
			w.stencils = map[uint64]*stencil{}
		}
		if made := f.patches[start:]; w.stencilPatches+len(made)+len(f.anchors) <= maxStencilPatches {
			w.stencilPatches += len(made) + len(f.anchors)
			w.stencils[fingerprint] = &stencil{slices.Clone(f.anchors), slices.Clone(made)}
		}
		return
	}
	f.patches = append(f.patches, s.patches...)
	for i := start; i < len(f.patches); i++ {
		p := &f.patches[i]
		p.strip += f.anchors[p.site] - s.anchors[p.site]
	}
}

// maxScattered is the most events of a block whose patches may go unmerged.
const maxScattered = 256

// fold adds the patches of some accesses.
func (f *footprint) fold(l *Launch, accesses events) {
	f.scatters = false
	for i := range accesses.list {
		e, changed, before := &accesses.list[i], accesses.stored[i].Changed, len(f.patches)
		switch single, listed := e.Bytes == 1<<l.globalGrain, e.Kind == trace.Listed; {
		case single && !listed && (e.StepX == 0 || e.StepX == int32(e.Bytes)):
			f.foldRows(l, e, changed)
		case single && listed && f.scatters:
			f.scatter(l, e, changed, (*trace.Offsets)(accesses.offsets[e.StepX:]))
		case !single || !listed || !f.foldStrip(l, e, changed, (*trace.Offsets)(accesses.offsets[e.StepX:])):
			f.foldLanes(l, e, changed, accesses.offsets)
		}
		f.scatters = len(f.patches)-before >= devices.WarpSize && len(accesses.list) <= maxScattered
	}
}

// foldRows adds an access whose lanes, in each row of the block, have one granule or else one each, side by side.
func (f *footprint) foldRows(l *Launch, e *trace.Event, changed uint32) {
	threads, grain := &l.config.Threads[e.Warp], l.globalGrain&63
	stripBytes := uint64(stripGranules) << grain
	for mask := e.Mask; mask != 0; {
		first := trace.First(mask)
		row := mask >> first & (1<<min(l.config.Block[0]-int(threads[0][first]), devices.WarpSize) - 1)
		address, granules, changed := e.AddressOf(nil, threads, first), uint64(row), uint64(row&(changed>>first))
		if mask &^= row << first; e.StepX == 0 {
			granules, changed = 1, min(changed, 1)
		}
		at := address >> grain % stripGranules
		f.add(e.Site, address-at<<grain, granules<<at, changed<<at)
		f.add(e.Site, address-at<<grain+stripBytes, granules>>(stripGranules-at), changed>>(stripGranules-at))
	}
}

// foldStrip adds an access whose lanes have one granule each, unless they lie in several strips.
func (f *footprint) foldStrip(l *Launch, e *trace.Event, changed uint32, offsets *trace.Offsets) bool {
	grain := l.globalGrain & 31
	start := uint32(e.Address) % (stripGranules << grain)
	// An idle lane's offset is that of the first lane.
	var granules, changes uint64
	var beyond uint32
	for _, offset := range offsets {
		at := (start + uint32(offset)) >> grain
		granules, beyond = granules|1<<(at%stripGranules), beyond|at
	}
	if beyond >= stripGranules {
		return false
	}
	if changed &= e.Mask; changed == e.Mask {
		changes, changed = granules, 0
	}
	for lane := range trace.Each(changed) {
		changes |= 1 << ((start + uint32(offsets[lane])) >> grain)
	}
	f.add(e.Site, e.Address-uint64(start), granules, changes)
	return true
}

// scatter adds an access whose lanes have one granule each, without merging any but neighbours.
func (f *footprint) scatter(l *Launch, e *trace.Event, changed uint32, offsets *trace.Offsets) {
	grain, n := l.globalGrain&31, len(f.patches)
	patches, within, last := trace.Roomy(f.patches, devices.WarpSize)[:n+devices.WarpSize], uint64(stripGranules)<<grain-1, uint64(0)
	for mask := e.Mask; mask != 0; mask &= mask - 1 {
		lane := trace.First(mask)
		address := e.Address + uint64(offsets[lane])
		if address&^within != last {
			last = address &^ within
			patches[n] = patch{strip: last, site: e.Site}
			n++
		}
		p, at := &patches[n-1], address>>grain%stripGranules
		p.granules |= 1 << at
		p.changed |= uint64(changed>>lane&1) << at
	}
	f.patches = patches[:n]
}

// foldLanes adds any access.
func (f *footprint) foldLanes(l *Launch, e *trace.Event, changed uint32, offsets []int32) {
	var addresses trace.Lanes
	l.spread(e, offsets, &addresses)
	grain := l.globalGrain & 63
	stripBytes := uint64(stripGranules) << grain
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

// add marks granules of a strip.
func (f *footprint) add(site uint32, strip, granules, changed uint64) {
	if f.scatters && granules != 0 {
		f.patches = append(f.patches, patch{strip, granules, changed, site})
	} else if granules != 0 {
		f.merge(site, strip, granules, changed)
	}
}

// merge marks them in the one patch that the block has for the strip and the site.
func (f *footprint) merge(site uint32, strip, granules, changed uint64) {
	slot := f.find(strip, site)
	if int(*slot) > f.start {
		p := &f.patches[*slot-1]
		p.granules, p.changed = p.granules|granules, p.changed|changed
		return
	}
	f.patches = append(trace.Roomy(f.patches, 1), patch{strip, granules, changed, site})
	if *slot = int32(len(f.patches)); 2*(len(f.patches)-f.start) > len(f.index) {
		f.index = make([]int32, 2*len(f.index))
		for i := f.start; i < len(f.patches); i++ {
			*f.find(f.patches[i].strip, f.patches[i].site) = int32(i + 1)
		}
	}
}

// find returns the slot of the index that has a patch, or the free one that would.
func (f *footprint) find(strip uint64, site uint32) *int32 {
	for i := int(trace.Mix(strip, uint64(site))); ; i++ {
		slot := &f.index[i&(len(f.index)-1)]
		if int(*slot) <= f.start || f.patches[*slot-1].strip == strip && f.patches[*slot-1].site == site {
			return slot
		}
	}
}
