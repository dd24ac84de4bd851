package sanitize

import (
	"container/heap"
	"math"

	"warpbook/devices"
)

// history is the order that fences and atomics have given a Serial launch.
//
// Vector clocks would grow with the number of threads. Here what a thread knows
// is a node of a graph, so joining is constant work, and a question is a search
// that ends at the time asked about. The answer nearly always lies a step away.
type history struct {
	// shadow is that of global memory.
	shadow shadow
	// flags holds what has been released at each global address.
	flags map[uint64]*release
	clock uint32
	nodes int
	// credit bounds the steps of all searches by a multiple of the events. A
	// question that it cannot pay for is answered with "ordered".
	credit int
	search search
}

const (
	firstCredit    = 1 << 22
	creditPerEvent = 256
	// maxNodes bounds the graph. A launch that needs more is watched no further.
	maxNodes = 1 << 20
	// glanceDepth is how far back a search looks before it starts in earnest.
	glanceDepth = 3
)

// release stands for all that a fence, if it has one, and its parents come after.
type release struct {
	parents [2]*release
	fence   *fence
	// time is later than all of that.
	time uint32
	// visitor is the last search to have met it.
	visitor uint32
}

type fence struct {
	block, barrierTime uint32
	warp               int
	wide               bool
	clock              [devices.WarpSize]uint32
}

func newHistory() *history { return &history{flags: map[uint64]*release{}, credit: firstCredit} }

func (h *history) tick() uint32 {
	if h.nodes > maxNodes || h.clock == math.MaxUint32 {
		return math.MaxUint32
	}
	h.credit += creditPerEvent
	h.clock++
	return h.clock
}

func (h *history) link(a, b *release) *release {
	h.nodes++
	return &release{parents: [2]*release{a, b}, time: h.clock}
}

// join returns a node for both of two, the newer first. Either may be nil.
func (h *history) join(a, b *release) *release {
	switch {
	case a == nil || a == b || b != nil && (b.parents[0] == a || b.parents[1] == a):
		return b
	case b == nil || a.parents[0] == b || a.parents[1] == b:
		return a
	}
	r := h.link(a, b)
	r.time = max(a.time, b.time)
	return r
}

// covers returns those lanes of an access that the fence comes after.
func (f *fence) covers(s *stamp) uint32 {
	switch {
	case f.block != s.block:
		return 0
	case s.time < f.barrierTime:
		return s.lanes
	case f.warp == s.warp():
		return before(s, &f.clock)
	}
	return 0
}

// glance returns those lanes of an access that the nearest fences of r come after.
func (r *release) glance(s *stamp, asker uint32, depth int) (lanes uint32) {
	if r == nil || r.time < s.time {
		return 0
	}
	if f := r.fence; f != nil && (f.wide || f.block == asker) {
		lanes = f.covers(s)
	}
	for i := 0; i < len(r.parents) && depth > 0 && lanes != s.lanes; i++ {
		lanes |= r.parents[i].glance(s, asker, depth-1)
	}
	return lanes
}

// covers returns those lanes of an access that a thread of the block asker comes
// after, if it has learned roots.
func (h *history) covers(roots [2]*release, s *stamp, asker uint32) (lanes uint32) {
	if roots == [2]*release{} {
		return 0
	}
	if roots != h.search.roots {
		if lanes = roots[0].glance(s, asker, glanceDepth) | roots[1].glance(s, asker, glanceDepth); lanes == s.lanes {
			return lanes
		}
		h.search.start(roots)
	}
	for ; h.credit > 0 && h.search.advance(s.time); h.credit-- {
	}
	// The fences are newest first, and a wide one passes on those before it in its block.
	wide := s.block == asker
	for _, f := range h.search.fences[s.block] {
		if wide = wide || f.wide; wide {
			lanes |= f.covers(s)
		}
		if h.credit--; lanes == s.lanes || h.credit <= 0 {
			break
		}
	}
	if h.credit <= 0 {
		return s.lanes
	}
	return lanes
}

// search walks back from its roots, newest node first. It is kept, because the
// threads of a block ask many questions of the same roots.
type search struct {
	roots    [2]*release
	number   uint32
	frontier newestFirst
	// fences holds those met so far, by block.
	fences map[uint32][]*fence
}

func (s *search) start(roots [2]*release) {
	*s = search{roots, s.number + 1, s.frontier[:0], map[uint32][]*fence{}}
	s.reach(roots)
}

func (s *search) reach(nodes [2]*release) {
	for _, r := range nodes {
		if r != nil && r.visitor != s.number {
			r.visitor = s.number
			heap.Push(&s.frontier, r)
		}
	}
}

// advance takes one step, unless all nodes after a time have been met.
func (s *search) advance(time uint32) bool {
	if len(s.frontier) == 0 || s.frontier[0].time < time {
		return false
	}
	r := heap.Pop(&s.frontier).(*release)
	if f := r.fence; f != nil {
		s.fences[f.block] = append(s.fences[f.block], f)
	}
	s.reach(r.parents)
	return true
}

type newestFirst []*release

func (q newestFirst) Len() int           { return len(q) }
func (q newestFirst) Less(i, j int) bool { return q[i].time > q[j].time }
func (q newestFirst) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *newestFirst) Push(r any)        { *q = append(*q, r.(*release)) }

func (q *newestFirst) Pop() any {
	r := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return r
}
