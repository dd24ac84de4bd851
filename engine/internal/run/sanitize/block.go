package sanitize

import (
	"math/bits"
	"sync"

	"warpbook/devices"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

const (
	// maxPending is how many events of an interval are held back for one verdict.
	maxPending = 1 << 15
	// maxVerdicts bounds the racy intervals that a worker remembers.
	maxVerdicts = 1 << 12
	// maxBuffers is how many buffers of an interval may move from block to block.
	maxBuffers = 16
)

// Worker watches the blocks that one goroutine runs.
type Worker struct {
	*scratch
	launch *Launch
	races  races
	// racy holds, by fingerprint, the races that an interval had.
	racy map[uint64][]tally
	// outgoing holds the footprints that the grid has yet to see.
	outgoing *batch
}

// scratch is what a worker hands on to later launches, so that small ones allocate little.
type scratch struct {
	// clean holds fingerprints of intervals without a race.
	clean [1 << 11]uint64
	spare []*Block
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// NewWorker returns a worker. It may be called from any goroutine.
func (l *Launch) NewWorker() *Worker {
	w := &Worker{scratch: scratches.Get().(*scratch), launch: l}
	l.lock.Lock()
	defer l.lock.Unlock()
	l.workers = append(l.workers, w)
	return w
}

func (w *Worker) close() {
	for _, b := range w.spare {
		b.launch, b.worker = nil, nil
	}
	scratches.Put(w.scratch)
}

// Block watches one block.
type Block struct {
	launch *Launch
	worker *Worker
	index  int64

	// pending holds the events of the open interval that earlier logs brought,
	// unless it has grown so long that they go straight to the shadow.
	pending  events
	straight bool
	// The roles seen in the open interval.
	sharedRoles, globalRoles role

	shadow shadow
	screen screen
	order  order
	// tallies and byValue describe the interval last put to the shadow: its races,
	// and whether the values that it stored mattered.
	tallies []tally
	byValue bool

	footprint footprint
}

// events is a stretch of a log.
type events struct {
	list    []trace.Event
	offsets []int32
	stored  []trace.Stored
}

// Begin starts on the block with a linear index. Several may be open at once.
func (w *Worker) Begin(index int64) *Block {
	if len(w.spare) == 0 {
		w.spare = append(w.spare, new(Block))
	}
	b := w.spare[len(w.spare)-1]
	w.spare = w.spare[:len(w.spare)-1]
	b.launch, b.worker, b.index = w.launch, w, index
	if w.launch.Serial() {
		b.order.begin(w.launch.history)
	}
	return b
}

func inShared(id memory.ID) bool { return id-memory.FirstShared < memory.FirstLocal-memory.FirstShared }

// Read takes the block's next events. The log is the caller's to reset.
func (b *Block) Read(log *trace.Log) {
	l := b.launch
	stretch := func(from, to int) events { return events{log.Events[from:to], log.Offsets, log.Stored[from:to]} }
	switch {
	case l.idle:
		return
	case l.Serial():
		b.replay(stretch(0, len(log.Events)))
		return
	}
	start := 0
	for start < len(log.Events) {
		end := b.survey(log, start)
		if end == len(log.Events) {
			b.hold(stretch(start, end))
		} else {
			b.closeInterval(stretch(start, end))
		}
		start = end + 1
	}
}

// survey notes the roles and the footprint of the events from start up to the
// next barrier, and returns where that is.
func (b *Block) survey(log *trace.Log, start int) int {
	roles, list := b.launch.roles, log.Events
	shared := b.sharedRoles
	i := start
	for ; i < len(list); i++ {
		e := &list[i]
		if e.Kind > trace.Listed {
			if e.Kind == trace.Barrier {
				break
			}
			continue
		}
		r := roles[e.Site]
		if r == 0 {
			continue
		}
		if id, _ := memory.Split(e.Address); inShared(id) {
			shared |= r
		} else if id < memory.FirstWindow {
			b.globalRoles |= r
			if b.launch.grid != nil {
				b.addToFootprint(e, log.Offsets, &log.Stored[i])
			}
		}
	}
	b.sharedRoles = shared
	return i
}

// hold keeps the events of an interval that goes on in the next log.
func (b *Block) hold(more events) {
	if b.straight {
		b.replay(more)
		return
	}
	p := &b.pending
	for i := range more.list {
		e := &more.list[i]
		if e.Kind <= trace.Listed && b.launch.roles[e.Site] == 0 {
			continue
		}
		p.list, p.stored = append(p.list, *e), append(p.stored, more.stored[i])
		if e.Kind == trace.Listed {
			p.list[len(p.list)-1].StepX = int32(len(p.offsets))
			p.offsets = append(p.offsets, more.offsets[e.StepX:][:devices.WarpSize]...)
		}
	}
	if len(p.list) > maxPending {
		b.straight = true
		b.resetShadow()
		b.replay(*p)
		p.reset()
	}
}

func (p *events) reset() { p.list, p.offsets, p.stored = p.list[:0], p.offsets[:0], p.stored[:0] }

// closeInterval judges the open interval, which ends with the events of last.
func (b *Block) closeInterval(last events) {
	if b.straight || b.sharedRoles.contested() || b.globalRoles.contested() {
		if b.straight || len(b.pending.list) > 0 {
			b.hold(last)
			last = b.pending
		}
		if !b.straight {
			b.judge(last)
		}
	}
	b.pending.reset()
	b.straight, b.sharedRoles, b.globalRoles = false, 0, 0
}

// End says that the block has finished or been aborted, and its log has been read.
func (b *Block) End() {
	if b.launch.Serial() {
		b.resetShadow()
	} else {
		b.closeInterval(events{})
	}
	if b.launch.grid != nil {
		b.worker.send(b.index, b.footprint.marks)
		b.footprint.reset()
	}
	b.worker.spare = append(b.worker.spare, b)
}

func (b *Block) resetShadow() {
	b.shadow.reset()
	b.order.reset()
	b.tallies, b.byValue = b.tallies[:0], false
}

// judge finds the races within a whole interval.
func (b *Block) judge(interval events) {
	w := b.worker
	shape := b.fingerprint(interval)
	if w.recall(shape) {
		return
	}
	if !b.suspect(interval) {
		w.remember(shape, nil)
		return
	}
	withValues := shape
	for i := range interval.list {
		if e := &interval.list[i]; e.Kind <= trace.Listed && b.launch.roles[e.Site]&writes != 0 && b.matters(e) {
			withValues = mix(withValues, uint64(interval.stored[i].Changed)<<32|uint64(interval.stored[i].Lost))
		}
	}
	if w.recall(withValues) {
		return
	}
	b.resetShadow()
	b.replay(interval)
	if b.byValue {
		shape = withValues
	}
	w.remember(shape, b.tallies)
}

// matters reports whether an access of the open interval has a rival in its space.
func (b *Block) matters(e *trace.Event) bool {
	id, _ := memory.Split(e.Address)
	rivals := b.launch.roles[e.Site].rivals()
	return inShared(id) && rivals&b.sharedRoles != 0 || id < memory.FirstWindow && rivals&b.globalRoles != 0
}

// mix hashes two words.
func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	return high ^ low
}

// fingerprint hashes what an interval's races depend on, but for the values that
// it stores. An address in a buffer counts from the first one in that buffer.
func (b *Block) fingerprint(interval events) uint64 {
	var starts [maxBuffers]uint64
	hash := b.launch.seed
	for i := range interval.list {
		e := &interval.list[i]
		address, steps := e.Address, uint64(uint32(e.StepX))<<32|uint64(uint32(e.StepY))
		if e.Kind <= trace.Listed && !b.matters(e) {
			continue
		}
		if id, _ := memory.Split(address); id < memory.FirstWindow {
			start := &starts[id%maxBuffers]
			if *start == 0 {
				*start = address
			}
			if owner, _ := memory.Split(*start); owner == id {
				address += id.Base() - *start
			}
		}
		if e.Kind == trace.Listed {
			steps = hashOffsets(interval.offsets[e.StepX:][:devices.WarpSize])
		}
		who := mix(uint64(e.Site)<<32|uint64(e.Mask), uint64(e.Warp)<<16|uint64(e.Kind)<<8|uint64(e.Bytes))
		hash = mix(hash, mix(address, steps)+who)
	}
	return hash
}

func hashOffsets(offsets []int32) (hash uint64) {
	pair := func(o []int32) uint64 { return uint64(uint32(o[0])) | uint64(uint32(o[1]))<<32 }
	for ; len(offsets) >= 4; offsets = offsets[4:] {
		hash = bits.RotateLeft64(hash, 23)*5 + mix(pair(offsets), pair(offsets[2:]))
	}
	return hash
}

// recall repeats the verdict on an interval like an earlier one, if there is one.
func (w *Worker) recall(fingerprint uint64) bool {
	if w.clean[fingerprint%uint64(len(w.clean))] == fingerprint {
		return true
	}
	tallies, known := w.racy[fingerprint]
	for _, t := range tallies {
		t.race.count += t.count
	}
	return known
}

func (w *Worker) remember(fingerprint uint64, tallies []tally) {
	switch {
	case len(tallies) == 0:
		w.clean[fingerprint%uint64(len(w.clean))] = fingerprint
	case len(w.racy) < maxVerdicts:
		if w.racy == nil {
			w.racy = map[uint64][]tally{}
		}
		w.racy[fingerprint] = append([]tally(nil), tallies...)
	}
}
