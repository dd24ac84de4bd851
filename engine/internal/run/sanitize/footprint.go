package sanitize

import (
	"cmp"
	"math/bits"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// stripGranules is how many granules of global memory share one word of a bitmap.
const stripGranules = 64

// mark says that a site of a block touched some granules of a strip.
type mark struct {
	// strip is the number of its first granule.
	strip uint64
	// changed holds those of the granules to which a store gave a new value.
	granules, changed uint64
	block, site       uint32
	// sample is that of a store, whose first lane has the lowest granule if leads is set.
	sample uint32
	// thread has the lowest granule, and the next threads the next width granules
	// each. A width of zero says that the threads are not known.
	thread uint16
	width  uint8
	leads  bool
}

// threadAt returns the thread that touched a granule, or unknownThread.
func (m *mark) threadAt(granule int) Thread {
	if m.width == 0 {
		return Thread{int64(m.block), unknownThread}
	}
	return Thread{int64(m.block), int(m.thread) + (granule-bits.TrailingZeros64(m.granules))/int(m.width)}
}

// footprint is the global memory that a block has touched at watched sites.
type footprint struct {
	marks []mark
	// recent holds, by a hash of strip and site, the index of a mark that may have them.
	recent [256]int32
	// compacted is how many marks were left when they were last merged.
	compacted int
}

// maxLooseMarks is how many marks a block may gather before they are merged.
const maxLooseMarks = 1 << 16

func (f *footprint) reset() { f.marks, f.compacted = f.marks[:0], 0 }

// addToFootprint marks an access, one run of lanes with adjacent addresses at a time.
func (b *Block) addToFootprint(e *trace.Event, offsets []int32, stored *trace.Stored) {
	l := b.launch
	threads, grain, bytes := &l.config.Threads[e.Warp], l.globalGrain&63, uint64(e.Bytes)
	m := mark{block: uint32(b.index), site: e.Site, width: uint8(max(bytes>>grain, 1)), leads: true}
	var changed uint32
	if l.roles[e.Site]&writes != 0 {
		changed, m.sample = stored.Changed, stored.Sample
	}
	previous := ^uint64(0)
	for mask := e.Mask; mask != 0; {
		lane, lanes := trace.First(mask), 1
		address := e.AddressOf(offsets, threads, lane)
		if e.Kind == trace.Affine && e.StepX == int32(bytes) {
			lanes = min(bits.TrailingZeros32(^(mask >> lane)), l.config.Block[0]-int(threads[0][lane]))
			// Lanes whose stores differ in this way are marked apart, unless each has one granule.
			if differing := (changed>>lane ^ -(changed >> lane & 1)); m.width > 1 && differing != 0 {
				lanes = min(lanes, bits.TrailingZeros32(differing))
			}
		}
		mask &^= uint32(uint64(1)<<lanes-1) << lane
		if address == previous && changed>>lane&1 == 0 && lanes == 1 {
			continue
		}
		previous = address
		pattern := uint64(changed >> lane)
		if m.width > 1 {
			pattern = -(pattern & 1)
		}
		m.thread = e.Warp*devices.WarpSize + uint16(lane)
		b.footprint.addRun(&m, granuleOf(address, grain), uint64(lanes)*uint64(m.width), pattern)
	}
}

// addRun marks n granules from first. Bit i of changed is for the granule first+i,
// unless all its bits are alike.
func (f *footprint) addRun(m *mark, first, n, changed uint64) {
	for n > 0 {
		at := first % stripGranules
		taken := min(n, stripGranules-at)
		m.strip, m.granules = first-at, ^uint64(0)>>((stripGranules-taken)&63)<<at
		m.changed = changed << at & m.granules
		f.add(m)
		first, n, changed = first+taken, n-taken, uint64(int64(changed)>>taken)
		m.thread, m.leads = m.thread+uint16(uint8(taken)/m.width), false
	}
}

// add appends a mark, unless an earlier one has it or goes on into it.
func (f *footprint) add(m *mark) {
	recent := &f.recent[uint8(m.strip/stripGranules+uint64(m.site)*37)]
	if int(*recent) < len(f.marks) {
		if old := &f.marks[*recent]; old.strip == m.strip && old.site == m.site {
			apart := bits.TrailingZeros64(m.granules) - bits.TrailingZeros64(old.granules)
			if m.granules&^old.granules == 0 || apart > 0 && apart == (int(m.thread)-int(old.thread))*int(old.width) {
				old.granules |= m.granules
				old.changed |= m.changed
				return
			}
		}
	}
	if len(f.marks) >= 2*f.compacted+maxLooseMarks {
		f.compact()
	}
	*recent = int32(len(f.marks))
	f.marks = append(f.marks, *m)
}

// compact leaves one mark for each strip and site, at the price of their threads.
func (f *footprint) compact() {
	slices.SortFunc(f.marks, func(a, b mark) int { return cmp.Or(cmp.Compare(a.strip, b.strip), cmp.Compare(a.site, b.site)) })
	kept := f.marks[:1]
	for _, m := range f.marks[1:] {
		if last := &kept[len(kept)-1]; last.strip == m.strip && last.site == m.site {
			last.granules, last.changed, last.width, last.leads = last.granules|m.granules, last.changed|m.changed, 0, false
		} else {
			kept = append(kept, m)
		}
	}
	f.marks, f.compacted = kept, len(kept)
}

// addressOf is the inverse of granuleOf.
func addressOf(granule uint64, grain uint8) uint64 {
	return granule&^memory.OffsetMask | granule&memory.OffsetMask<<grain
}
