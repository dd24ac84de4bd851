package sanitize

import (
	"cmp"
	"math/bits"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/run/trace"
)

// journal keeps the earliest and the latest batches, which between them nearly
// always hold the other side of the first overlap at a site.
type journal struct {
	earliest, latest         []*batch
	earliestSize, latestSize int

	inquiries map[question]*inquiry
	lookups   int
	races     races
}

const (
	// The sizes of the two halves, in patches and events. The second is reused, and had better stay in the cache.
	maxEarliest, maxLatest = 1 << 16, 1 << 13
	// The journal is searched so many times for one question, and in all.
	maxTries, maxLookups = 16, 512
	// maxSuspects is how many overlapping patches one search examines.
	maxSuspects = 8
)

// question is whether a site races with a role in other blocks. Stores that both
// changed a value are asked about apart, as they nearly always do.
type question struct {
	site        uint32
	rival       role
	bothChanged bool
}

type inquiry struct {
	// doubts counts the stores that differed unless they were made at the same instant.
	tries, doubts int
	answer        *race
}

// entry is one block of a batch.
type entry struct {
	batch *batch
	index int
}

func (e entry) bounds() (from, to extent) {
	if e.index > 0 {
		from = e.batch.blocks[e.index-1]
	}
	return from, e.batch.blocks[e.index]
}

func (e entry) patches() []patch {
	from, to := e.bounds()
	return e.batch.patches[from.patches:to.patches]
}

func (j *journal) enter(b *batch) {
	if j.earliestSize < maxEarliest {
		j.earliest, j.earliestSize = append(j.earliest, b), j.earliestSize+b.size()+1
		return
	}
	for j.latestSize >= maxLatest+b.size() {
		j.latestSize -= j.latest[0].size() + 1
		batches.Put(j.latest[0])
		j.latest = j.latest[1:]
	}
	j.latest, j.latestSize = append(j.latest, b), j.latestSize+b.size()+1
}

func (j *journal) release() {
	for _, b := range slices.Concat(j.earliest, j.latest) {
		batches.Put(b)
	}
}

// before yields the blocks of the journal up to one of its last batch.
func (j *journal) before(last entry) func(yield func(entry) bool) {
	return func(yield func(entry) bool) {
		for _, b := range slices.Concat(j.earliest, j.latest) {
			for i := range b.blocks {
				if e := (entry{b, i}); e == last || !yield(e) {
					return
				}
			}
		}
	}
}

// inquire decides whether a patch of a block races where it overlaps earlier blocks.
func (g *grid) inquire(q question, block entry, index int, overlap uint64) {
	in := g.inquiries[q]
	if in == nil {
		if in = new(inquiry); g.inquiries == nil {
			g.inquiries = map[question]*inquiry{}
		}
		g.inquiries[q] = in
	}
	if in.answer == nil && in.tries < maxTries && g.lookups < maxLookups {
		in.tries++
		g.lookups++
		in.answer = g.lookUp(q, in, block, index, overlap)
	}
	if in.answer != nil {
		in.answer.count += max(1, int64(bits.OnesCount64(overlap)<<g.launch.globalGrain)/int64(in.answer.bytes))
	}
}

// lookUp returns the race behind an overlap, or nil if it is harmless.
func (g *grid) lookUp(q question, in *inquiry, block entry, index int, overlap uint64) *race {
	l, p := g.launch, &block.patches()[index]
	if overlap &^= l.readBack(block.patches()[:index+1]); overlap == 0 {
		return nil
	}
	stores, suspects := l.roles[p.site]&writes != 0 && q.rival&writes != 0, 0
	for earlier := range g.before(block) {
		patches := earlier.patches()
		for i := range patches {
			other := &patches[i]
			if other.strip != p.strip || other.granules&overlap == 0 || l.roles[other.site] != q.rival {
				continue
			}
			if suspects++; suspects > maxSuspects {
				return nil
			}
			racing := overlap & other.granules &^ l.readBack(patches[:i+1])
			if racing == 0 {
				continue
			}
			racing = cmp.Or(racing&p.changed&other.changed, racing)
			here, there := l.witness(block, p, racing), l.witness(earlier, other, racing)
			if !stores || in.differ(here, there) {
				return g.races.add(there.side, here.side, here.address, here.bytes)
			}
		}
	}
	if suspects > 0 || stores && !q.bothChanged {
		return nil
	}
	here, rival := l.witness(block, p, overlap), g.last.marked[q.rival.number()]
	r := g.races.add(side{rival.site, Thread{unknownBlock, unknownThread}}, here.side, here.address, here.bytes)
	r.vague = rival.mixed
	return r
}

// readBack returns the granules that the last of a block's patches reads after
// the block has stored them. Such a read races only if the stores do.
func (l *Launch) readBack(patches []patch) (granules uint64) {
	last := &patches[len(patches)-1]
	for i := 0; i < len(patches) && l.roles[last.site]&reads != 0; i++ {
		if patches[i].strip == last.strip && l.roles[patches[i].site]&writes != 0 {
			granules |= patches[i].granules
		}
	}
	return granules
}

// witness is the access behind a granule of a patch.
type witness struct {
	side
	address uint64
	bytes   uint8
	// sample is that of a store's event, and is this very value if it leads.
	sample  uint32
	leads   bool
	changed bool
	block   extent
}

// witness finds the last access of a block to the lowest of some granules of its patch.
func (l *Launch) witness(block entry, p *patch, granules uint64) witness {
	from, to := block.bounds()
	all, address := &block.batch.events, p.strip+uint64(bits.TrailingZeros64(granules))<<l.globalGrain
	w := witness{side: side{p.site, Thread{to.block, unknownThread}}, address: address, bytes: 1 << l.globalGrain, changed: p.changed&granules&-granules != 0, block: to}
	for i := to.events - 1; i >= from.events; i-- {
		e := &all.list[i]
		for mask := e.Mask; mask != 0 && e.Site == p.site; mask &= mask - 1 {
			lane := trace.First(mask)
			if start := e.AddressOf(all.offsets, &l.config.Threads[e.Warp], lane); address-start < uint64(e.Bytes) {
				w.Index, w.bytes = int(e.Warp)*devices.WarpSize+lane, e.Bytes
				w.sample, w.leads = all.stored[i].Sample, mask == e.Mask && start == address
				return w
			}
		}
	}
	return w
}

// maxDoubts is more often than stores of two cores meet by chance.
const maxDoubts = 8

// differ reports whether two stores are known to be of different values.
//
// They are if the later one changed memory. Blocks that run at once may both see the
// old value, but that is too rare to explain stores that look different again and again.
func (in *inquiry) differ(a, b witness) bool {
	switch {
	case a.block.ended <= b.block.begun && b.changed, b.block.ended <= a.block.begun && a.changed:
		return true
	case a.sample == b.sample:
		return false
	case a.leads && b.leads && a.bytes == b.bytes:
		return true
	case a.changed && b.changed:
		in.doubts++
	}
	return in.doubts >= maxDoubts
}
