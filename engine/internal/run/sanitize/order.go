package sanitize

import (
	"math"

	"warpbook/devices"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// order knows which earlier accesses each thread of a block must come after.
// Time counts events: those of an interval, or in a Serial launch all of them.
type order struct {
	history *history
	clock   uint32
	// The times of the last barrier, and of the last barrier, meeting or fence.
	barrierTime, syncTime uint32
	warps                 []meetings

	// What all threads had learned and fenced by the last barrier, and each since.
	block   knowledge
	threads []knowledge
	// sharedFlags holds what has been released at each shared address.
	sharedFlags map[uint64]*release
}

// meetings is the vector clocks of a warp's lanes.
type meetings struct {
	// all is when the whole warp last met. If some of it has met since, each lane
	// comes after what each other lane did before lanes[lane][other].
	all   uint32
	lanes *[devices.WarpSize][devices.WarpSize]uint32
}

type knowledge struct {
	// learned has been acquired. fenced is released by the next atomic or volatile store.
	learned, fenced *release
	// newest is the last part of learned, which a spinning thread reads again and again.
	newest *release
}

func (o *order) reset() { *o = order{warps: o.warps[:0], threads: o.threads[:0]} }

func (o *order) begin(h *history) {
	o.reset()
	o.history = h
}

func (o *order) now() uint32 { return o.clock }

// tick moves on to the next event, and reports false if nothing more can be known.
func (o *order) tick() bool {
	if h := o.history; h != nil {
		o.clock = h.tick()
	} else if o.clock < math.MaxUint32 {
		o.clock++
	}
	return o.clock < math.MaxUint32
}

// quietSince reports whether nothing has ordered any threads since a time.
func (o *order) quietSince(time uint32) bool { return time > o.syncTime }

// grown returns the element of a list at an index, which it extends with zeros if need be.
func grown[T any](list *[]T, index int) *T {
	if more := index + 1 - len(*list); more > 0 {
		*list = append(*list, make([]T, more)...)
	}
	return &(*list)[index]
}

func (o *order) barrier() {
	o.barrierTime, o.syncTime = o.clock, o.clock
	o.block = o.pool(o.block, o.threads)
	o.warps, o.threads = o.warps[:0], o.threads[:0]
}

// pool returns what some threads know between them.
func (o *order) pool(sum knowledge, threads []knowledge) knowledge {
	var last knowledge
	for _, k := range threads {
		if k.learned != last.learned {
			sum.learned = o.history.join(k.learned, sum.learned)
		}
		if k.fenced != last.fenced {
			sum.fenced = o.history.join(k.fenced, sum.fenced)
		}
		last = k
	}
	return sum
}

// lanes returns what the lanes of a warp know.
func (o *order) lanes(warp int) []knowledge {
	grown(&o.threads, (warp+1)*devices.WarpSize-1)
	return o.threads[warp*devices.WarpSize:][:devices.WarpSize]
}

func (o *order) poolLanes(warp int, mask uint32) knowledge {
	var chosen [devices.WarpSize]knowledge
	for lane := range trace.Each(mask) {
		chosen[lane] = o.lanes(warp)[lane]
	}
	return o.pool(knowledge{}, chosen[:])
}

// meet records a __syncwarp.
func (o *order) meet(warp int, mask uint32) {
	o.syncTime = o.clock
	if len(o.threads) > warp*devices.WarpSize {
		pooled := o.poolLanes(warp, mask)
		for lane := range trace.Each(mask) {
			o.lanes(warp)[lane] = pooled
		}
	}
	m := grown(&o.warps, warp)
	if mask == trace.AllLanes {
		*m = meetings{all: o.clock}
		return
	}
	joint := m.joint(mask, o.clock)
	if m.lanes == nil {
		m.lanes = new([devices.WarpSize][devices.WarpSize]uint32)
	}
	for lane := range trace.Each(mask) {
		m.lanes[lane] = joint
	}
}

// joint returns the vector clock of some lanes taken together.
func (m *meetings) joint(mask, now uint32) (clock [devices.WarpSize]uint32) {
	for lane := range clock {
		clock[lane] = m.all
	}
	for lane := range trace.Each(mask) {
		clock[lane] = now
		for other := 0; m.lanes != nil && other < len(clock); other++ {
			clock[other] = max(clock[other], m.lanes[lane][other])
		}
	}
	return clock
}

// before returns those lanes of an access that a vector clock comes after.
func before(s *stamp, clock *[devices.WarpSize]uint32) (lanes uint32) {
	for lane := range trace.Each(s.lanes) {
		if s.time < clock[lane] {
			lanes |= 1 << lane
		}
	}
	return lanes
}

// met returns those lanes of an earlier access that a comes after within its
// block: by being the same thread, or through barriers and meetings.
func (o *order) met(earlier *stamp, a *access) uint32 {
	switch warp := a.warp(); {
	case earlier.block != a.block:
		return 0
	case earlier.time < o.barrierTime:
		return earlier.lanes
	case earlier.warp() != warp:
		return 0
	case warp < len(o.warps) && earlier.time < o.warps[warp].all:
		return earlier.lanes
	case warp < len(o.warps) && o.warps[warp].lanes != nil:
		return earlier.lanes&a.lanes | before(earlier, &o.warps[warp].lanes[a.lane])
	}
	return earlier.lanes & a.lanes
}

// learned returns those lanes of an earlier access that a comes after through fences.
func (o *order) learned(earlier *stamp, a *access) uint32 {
	var own *release
	if a.thread() < len(o.threads) {
		own = o.threads[a.thread()].learned
	}
	return o.history.covers([2]*release{own, o.block.learned}, earlier, a.block)
}

// fence records a fence of some lanes, which is wide if other blocks can rely on it.
func (o *order) fence(block uint32, warp int, mask uint32, wide bool) {
	o.syncTime = o.clock
	pooled := o.poolLanes(warp, mask)
	r := o.history.link(o.history.join(pooled.learned, o.block.learned), pooled.fenced)
	r.fence = &fence{block, o.barrierTime, warp, wide, grown(&o.warps, warp).joint(mask, o.clock)}
	for lane := range trace.Each(mask) {
		o.lanes(warp)[lane].fenced = r
	}
}

// signal records a thread's atomic or volatile access. A read acquires what was
// released at its address, whether or not a fence follows, as it does in practice.
// It returns the role of the access: a volatile store that releases is an atomic.
func (o *order) signal(thread int, address uint64, r role) role {
	flags := o.history.flags
	if id, _ := memory.Split(address); inShared(id) {
		if o.sharedFlags == nil {
			o.sharedFlags = map[uint64]*release{}
		}
		flags = o.sharedFlags
	}
	k, released := grown(&o.threads, thread), flags[address]
	if r != volatileWrite && released != nil && released != k.newest {
		k.learned, k.newest = o.history.join(released, k.learned), released
	}
	if r&reads != 0 || k.fenced == nil && o.block.fenced == nil {
		return r
	}
	o.syncTime = o.clock
	flags[address] = o.history.join(k.fenced, o.history.join(o.block.fenced, released))
	return atomic
}
