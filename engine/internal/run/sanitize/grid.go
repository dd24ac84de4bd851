package sanitize

import (
	"maps"
	"math/bits"
	"slices"
	"sync"
	atomic64 "sync/atomic"

	"warpbook/engine/internal/run/memory"
)

// grid finds the races between blocks that nothing can order.
//
// Bitmaps say what the blocks before this one did to each granule. They cannot
// say who did it, so the first few overlaps at a site are looked up in a journal
// of the earliest and the latest footprints (journal.go).
type grid struct {
	launch *Launch
	lock   sync.Mutex
	// waiting holds the batches that came early, by their first block.
	waiting     map[int64]*batch
	waitingSize int
	next        int64
	ended       atomic64.Int64

	buffers map[memory.ID]*bitmaps
	last    *bitmaps
	// roles holds those that the launch watches.
	roles role
	// strips holds the words of each patch of the block in hand, or nil if it is not watched.
	strips []*strip
	// overlapped says that some blocks had a race, or would with other values.
	overlapped bool
	journal
}

// Sizes of batches, counted in patches and events.
const (
	fullBatch = 1 << 10
	// maxWaiting bounds the footprints that wait for a slow block.
	maxWaiting = 1 << 19
)

var batches = sync.Pool{New: func() any { return new(batch) }}

// bitmaps says what has been done to each granule of one buffer. A strip has a word for each
// role that the launch watches, side by side, and before them one for the granules that have changed.
type bitmaps struct {
	id memory.ID
	// pages is nil for a buffer that is not watched.
	pages [][]uint64
	// marked is by role.
	marked [roleCount]marker
}

// strip is the words of one. Those beyond the launch's roles are the next strip's.
type strip [roleCount + 1]uint64

// marker is the first site to have marked granules in a role, and the only one unless mixed.
type marker struct {
	site        uint32
	used, mixed bool
}

const pageStrips = 512

func newGrid(l *Launch) *grid {
	return &grid{launch: l, waiting: map[int64]*batch{}, buffers: map[memory.ID]*bitmaps{}, last: &bitmaps{}}
}

// begin readies a footprint for a block.
func (g *grid) begin(f *footprint, block int64) {
	var patches, events, offsets int
	if f.batch != nil && (f.next != block || f.size() >= fullBatch) {
		patches, events, offsets = len(f.patches), len(f.events.list), len(f.events.offsets)
		g.submit(f)
	}
	if f.batch == nil {
		// The next batch is likely to be as large, and growing it would touch twice the memory.
		f.fill(batches.Get().(*batch))
		f.first, f.patches = block, slices.Grow(f.patches, patches)
		f.events.reserve(events, offsets)
	}
	f.begun = g.ended.Load()
}

// submit takes a footprint's batch, and commits those whose turn has come.
func (g *grid) submit(f *footprint) {
	g.lock.Lock()
	defer g.lock.Unlock()
	g.waiting[f.first] = f.batch
	g.waitingSize += f.size()
	f.batch = nil
	for g.waiting[g.next] != nil {
		g.commit(g.next)
	}
	if g.waitingSize > maxWaiting {
		g.commitAll()
	}
}

func (g *grid) commitAll() {
	for _, first := range slices.Sorted(maps.Keys(g.waiting)) {
		g.commit(first)
	}
}

func (g *grid) finish() []*race {
	g.commitAll()
	g.release()
	return g.races.list
}

// commit tests and records each block of a waiting batch.
func (g *grid) commit(first int64) {
	b := g.waiting[first]
	delete(g.waiting, first)
	g.waitingSize -= b.size()
	g.next = max(g.next, b.next)
	g.enter(b)
	for i := range b.blocks {
		block := entry{b, i}
		g.record(block.patches(), g.test(block))
	}
}

// maxHeapBuffers bounds the blocks of the heap that are watched, as they may be very many.
const maxHeapBuffers = 256

// turnTo finds a buffer's bitmaps.
func (g *grid) turnTo(id memory.ID) {
	if g.last.id == id {
		return
	}
	if g.last = g.buffers[id]; g.last != nil {
		return
	}
	g.last = &bitmaps{id: id}
	if r := g.launch.config.Space.Find(id.Base()); r != nil && (r.Kind != memory.DeviceHeap || len(g.buffers) < maxHeapBuffers) {
		g.last.pages = make([][]uint64, len(r.Contents().Data)>>g.launch.globalGrain/stripGranules/pageStrips+1)
		g.buffers[id] = g.last
	}
}

func (r role) number() int { return bits.TrailingZeros8(uint8(r)) % roleCount }

// wordOf returns which of a strip's words is that of a role.
func (g *grid) wordOf(r role) uint8 {
	return uint8(1+bits.OnesCount8(uint8(g.roles&(r-1)))) % (roleCount + 1)
}

// alikeFirst counts the patches at the start of a list that have one site and one buffer.
func alikeFirst(patches []patch) (n int) {
	site, id := patches[0].site, patches[0].strip>>memory.OffsetBits
	for n < len(patches) && patches[n].site == site && patches[n].strip>>memory.OffsetBits == id {
		n++
	}
	return n
}

// test looks for the overlaps of a block with those before it. It returns the words of each patch's strip.
func (g *grid) test(block entry) []*strip {
	patches, words, shift := block.patches(), uint64(1+bits.OnesCount8(uint8(g.roles))), (g.launch.globalGrain+stripBits)&63
	g.strips = slices.Grow(g.strips[:0], len(patches))[:len(patches)]
	strips := g.strips
	for i := 0; i < len(patches); {
		start, end, rivals := i, i+alikeFirst(patches[i:]), g.launch.roles[patches[i].site].rivals()&g.roles
		g.turnTo(memory.ID(patches[i].strip >> memory.OffsetBits))
		if g.last.pages == nil {
			clear(strips[i:end])
			i = end
		}
		for pages := g.last.pages; i < end; i++ {
			number := patches[i].strip & memory.OffsetMask >> shift
			page := &pages[number/pageStrips]
			if *page == nil {
				*page = make([]uint64, pageStrips*words+roleCount)
			}
			strips[i] = (*strip)((*page)[number%pageStrips*words:])
		}
		// With nothing else in this loop, the processor fetches many strips at once.
		var overlaps uint64
		for rest := rivals; rest != 0 && g.last.pages != nil; rest &= rest - 1 {
			word := g.wordOf(rest & -rest)
			for j := start; j < end; j++ {
				overlaps |= strips[j][word] & patches[j].granules
			}
		}
		for j := start; overlaps != 0 && j < end; j++ {
			for rest := rivals; rest != 0; rest &= rest - 1 {
				g.overlap(block, j, rest&-rest, strips[j])
			}
		}
	}
	return strips
}

// overlap looks into the granules of a block's patch, if any, that earlier blocks have touched in a rival role.
func (g *grid) overlap(block entry, index int, rival role, earlier *strip) {
	p := &block.patches()[index]
	granules, changed := earlier[g.wordOf(rival)]&p.granules, earlier[0]
	if granules == 0 {
		return
	}
	q := question{site: p.site, rival: rival}
	if g.overlapped = true; g.launch.roles[p.site]&writes != 0 && rival&writes != 0 {
		if q.bothChanged = granules&changed&p.changed != 0; q.bothChanged {
			granules &= changed & p.changed
		}
		granules &= changed | p.changed
	}
	if granules != 0 && !g.launch.reused(p.strip) {
		g.inquire(q, block, index, granules)
	}
}

// record marks the patches of a block in their strips.
func (g *grid) record(patches []patch, strips []*strip) {
	for i := 0; i < len(patches); {
		end, site := i+alikeFirst(patches[i:]), patches[i].site
		r := g.launch.roles[site]
		g.turnTo(memory.ID(patches[i].strip >> memory.OffsetBits))
		if m := &g.last.marked[r.number()]; !m.used {
			*m = marker{site: site, used: true}
		} else if m.site != site {
			m.mixed = true
		}
		for own := g.wordOf(r); i < end; i++ {
			if s := strips[i]; s != nil {
				s[0] |= patches[i].changed
				s[own] |= patches[i].granules
			}
		}
	}
}
