package sanitize

import (
	"maps"
	"math/bits"
	"slices"
	"sync"

	"warpbook/engine/internal/run/memory"
)

// grid finds the races between blocks that nothing can order.
//
// Bitmaps say what the blocks before this one did to each granule. They cannot
// say who did it, so the first few overlaps at a site are looked up in a journal
// of the earliest and the latest footprints.
type grid struct {
	launch *Launch
	lock   sync.Mutex
	// waiting holds the batches that came early, by their first block.
	waiting      map[int64]*batch
	waitingMarks int
	next         int64

	buffers map[memory.ID]*bitmaps
	last    *bitmaps

	earliest, latest           []*batch
	earliestMarks, latestMarks int

	inquiries map[question]*inquiry
	lookups   int
	races     races
	// worker ran the batch that is being committed.
	worker *Worker
}

const (
	batchMarks = 1 << 10
	// maxWaitingMarks bounds the footprints that wait for a slow block.
	maxWaitingMarks = 1 << 19
	// journalMarks is the size of each half of the journal.
	journalMarks = 1 << 16
	// The journal is searched so many times for one question, and in all.
	maxTries, maxLookups = 16, 512
)

// batch holds the footprints of the blocks from first up to end.
type batch struct {
	first, end int64
	marks      []mark
	worker     *Worker
}

var batches = sync.Pool{New: func() any { return new(batch) }}

// bitmaps holds a plane for each role in one buffer, and one of changed granules.
type bitmaps struct {
	id     memory.ID
	strips uint64
	roles  role
	planes [roleCount + 1]plane
}

const changedPlane = roleCount

type plane struct {
	pages []*[planePage]uint64
	// site is one that has marked the plane. The others are on its line, unless mixed.
	site  uint32
	mixed bool
}

const planePage = 512

// question is whether a site races with a role in other blocks. Stores that both
// changed a value are asked about apart, as they nearly always do.
type question struct {
	site        uint32
	rival       role
	bothChanged bool
}

type inquiry struct {
	tries  int
	answer *race
}

func newGrid(l *Launch) *grid {
	return &grid{launch: l, waiting: map[int64]*batch{}, buffers: map[memory.ID]*bitmaps{}, inquiries: map[question]*inquiry{}}
}

// send queues the footprint of a block.
func (w *Worker) send(block int64, marks []mark) {
	if w.outgoing != nil && w.outgoing.end != block {
		w.submit()
	}
	if w.outgoing == nil {
		w.outgoing = batches.Get().(*batch)
		*w.outgoing = batch{first: block, marks: w.outgoing.marks[:0], worker: w}
	}
	w.outgoing.end, w.outgoing.marks = block+1, append(w.outgoing.marks, marks...)
	if len(w.outgoing.marks) >= batchMarks {
		w.submit()
	}
}

func (w *Worker) submit() {
	if w.outgoing == nil {
		return
	}
	g := w.launch.grid
	g.lock.Lock()
	defer g.lock.Unlock()
	g.waiting[w.outgoing.first] = w.outgoing
	g.waitingMarks += len(w.outgoing.marks)
	w.outgoing = nil
	for g.waiting[g.next] != nil {
		g.commit(g.next)
	}
	if g.waitingMarks > maxWaitingMarks {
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
	for _, b := range slices.Concat(g.earliest, g.latest) {
		batches.Put(b)
	}
	return g.races.list
}

// commit tests and records each block of a waiting batch.
func (g *grid) commit(first int64) {
	b := g.waiting[first]
	delete(g.waiting, first)
	g.waitingMarks -= len(b.marks)
	g.next, g.worker = max(g.next, b.end), b.worker
	for start, end := 0, 0; start < len(b.marks); start = end {
		for end = start; end < len(b.marks) && b.marks[end].block == b.marks[start].block; end++ {
			g.test(b.marks[:end+1], start)
		}
		for i := start; i < end; i++ {
			g.record(&b.marks[i])
		}
	}
	if g.earliestMarks < journalMarks {
		g.earliest, g.earliestMarks = append(g.earliest, b), g.earliestMarks+len(b.marks)
		return
	}
	g.latest, g.latestMarks = append(g.latest, b), g.latestMarks+len(b.marks)
	for g.latestMarks-len(g.latest[0].marks) >= journalMarks {
		g.latestMarks -= len(g.latest[0].marks)
		batches.Put(g.latest[0])
		g.latest = g.latest[1:]
	}
}

// locate returns the bitmaps that a mark falls in, and its place in them. The
// heap has none, as its blocks are many and pass from thread to thread.
func (g *grid) locate(m *mark) (b *bitmaps, strip uint64, ok bool) {
	if id := memory.ID(m.strip >> memory.OffsetBits); g.last == nil || g.last.id != id {
		if g.last = g.buffers[id]; g.last == nil {
			r := g.launch.config.Space.Find(id.Base())
			if r == nil || r.Kind == memory.DeviceHeap {
				return nil, 0, false
			}
			g.last = &bitmaps{id: id, strips: uint64(r.Size)>>g.launch.globalGrain/stripGranules + 1}
			g.buffers[id] = g.last
		}
	}
	return g.last, m.strip & memory.OffsetMask / stripGranules, true
}

func (r role) plane() int { return bits.TrailingZeros8(uint8(r)) % (roleCount + 1) }

func (p *plane) get(strip uint64) uint64 {
	if i := strip / planePage; i < uint64(len(p.pages)) && p.pages[i] != nil {
		return p.pages[i][strip%planePage]
	}
	return 0
}

func (b *bitmaps) set(plane int, strip, granules uint64) {
	p := &b.planes[plane]
	if p.pages == nil {
		p.pages = make([]*[planePage]uint64, b.strips/planePage+1)
	}
	page := &p.pages[strip/planePage]
	if *page == nil {
		*page = new([planePage]uint64)
	}
	(*page)[strip%planePage] |= granules
}

func (g *grid) record(m *mark) {
	b, strip, ok := g.locate(m)
	if !ok {
		return
	}
	r := g.launch.roles[m.site]
	if p := &b.planes[r.plane()]; b.roles&r == 0 {
		b.roles, p.site = b.roles|r, m.site
	} else if p.site != m.site && !p.mixed {
		p.mixed = g.launch.lineOfSite(p.site) != g.launch.lineOfSite(m.site)
		p.site = m.site
	}
	b.set(r.plane(), strip, m.granules)
	if m.changed != 0 {
		b.set(changedPlane, strip, m.changed)
	}
}

// test looks for races of the last of marks, whose block starts at start.
func (g *grid) test(marks []mark, start int) {
	m := &marks[len(marks)-1]
	b, strip, ok := g.locate(m)
	if !ok {
		return
	}
	r := g.launch.roles[m.site]
	for rivals := r.rivals() & b.roles; rivals != 0; rivals &= rivals - 1 {
		q := question{site: m.site, rival: rivals & -rivals}
		overlap := b.planes[q.rival.plane()].get(strip) & m.granules
		if overlap != 0 && r&writes != 0 && q.rival&writes != 0 {
			changed := b.planes[changedPlane].get(strip)
			if q.bothChanged = overlap&changed&m.changed != 0; q.bothChanged {
				overlap &= changed & m.changed
			}
			overlap &= changed | m.changed
		}
		if overlap != 0 {
			g.inquire(q, marks, start, overlap)
		}
	}
}

// inquire decides whether the last of marks races where it overlaps earlier blocks.
func (g *grid) inquire(q question, marks []mark, start int, overlap uint64) {
	in := g.inquiries[q]
	if in == nil {
		in = new(inquiry)
		g.inquiries[q] = in
	}
	if in.answer == nil && in.tries < maxTries && g.lookups < maxLookups {
		in.tries++
		g.lookups++
		in.answer = g.lookUp(q, marks, start, overlap)
	}
	if in.answer != nil {
		in.answer.count += int64(max(1, bits.OnesCount64(overlap)/int(max(marks[len(marks)-1].width, 1))))
	}
}

// lookUp returns the race behind an overlap, or nil if it is harmless.
func (g *grid) lookUp(q question, marks []mark, start int, overlap uint64) *race {
	m := &marks[len(marks)-1]
	if overlap &^= g.readBack(marks); overlap == 0 {
		return nil
	}
	raceAt := func(granules uint64, other func(granule int) side) *race {
		granule, grain := bits.TrailingZeros64(granules), g.launch.globalGrain
		return g.races.add(other(granule), side{m.site, m.threadAt(granule)}, addressOf(m.strip+uint64(granule), grain), max(m.width, 1)<<grain)
	}
	explained := false
	for _, b := range slices.Concat(g.earliest, g.latest, []*batch{{marks: marks[:start], worker: g.worker}}) {
		for i := range b.marks {
			other := &b.marks[i]
			if other.strip != m.strip || other.granules&overlap == 0 || g.launch.roles[other.site] != q.rival {
				continue
			}
			explained = true
			if racing := overlap & g.disputed(m, other, b.worker == g.worker) &^ g.readBack(b.marks[:i+1]); racing != 0 {
				return raceAt(racing, func(granule int) side { return side{other.site, other.threadAt(granule)} })
			}
		}
	}
	if explained || g.launch.roles[m.site]&writes != 0 && q.rival&writes != 0 && !q.bothChanged {
		return nil
	}
	p := &g.last.planes[q.rival.plane()]
	r := raceAt(overlap, func(int) side { return side{p.site, Thread{unknownBlock, unknownThread}} })
	r.vague = p.mixed
	return r
}

// readBack returns the granules that the last of marks reads after its own block
// stored them. Such a read races only if the stores do.
func (g *grid) readBack(marks []mark) (granules uint64) {
	m := &marks[len(marks)-1]
	if g.launch.roles[m.site]&reads == 0 {
		return 0
	}
	for i := len(marks) - 2; i >= 0 && marks[i].block == m.block; i-- {
		if marks[i].strip == m.strip && g.launch.roles[marks[i].site]&writes != 0 {
			granules |= marks[i].granules
		}
	}
	return granules
}

// disputed returns the granules on which two marks with rival roles race.
//
// Blocks that run at once may both see the old value, and so both seem to change
// it. Unless they ran in turn, two stores therefore race only if their samples differ too.
func (g *grid) disputed(a, b *mark, inTurn bool) uint64 {
	both := a.granules & b.granules
	lowest := a.granules & -a.granules
	switch {
	case g.launch.roles[a.site]&writes == 0 || g.launch.roles[b.site]&writes == 0:
		return both
	case a.sample == b.sample && !inTurn:
		return 0
	case a.sample != b.sample && a.leads && b.leads && a.width == b.width && lowest == b.granules&-b.granules:
		return lowest | a.changed&b.changed
	}
	return a.changed & b.changed
}
