package sanitize

import (
	"slices"
	"sync"

	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

const (
	// maxPending is how many events of an interval are held back for one verdict.
	maxPending = 1 << 15
	// maxVerdicts bounds the racy intervals that a worker remembers.
	maxVerdicts = 1 << 12
	// maxStencilPatches bounds the footprints that a worker remembers.
	maxStencilPatches = 1 << 14
)

// Worker watches the blocks that one goroutine runs.
type Worker struct {
	*scratch
	launch *Launch
	races  races
	// overlapped says that some interval had a race, or would with other values.
	overlapped bool
	// racy holds, by fingerprint, the races that an interval had.
	racy map[uint64][]tally
	// stencils holds footprints by fingerprint.
	stencils       map[uint64]*stencil
	stencilPatches int
	twins          twins
}

// scratch is what a worker hands on to later launches, so that small ones allocate little.
type scratch struct {
	// clean holds fingerprints of intervals without a race.
	clean [1 << 9][4]uint64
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

// Close must follow the end of the worker's last block.
func (w *Worker) Close() {
	for _, b := range w.spare {
		if b.footprint.batch != nil {
			w.launch.grid.submit(&b.footprint)
		}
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
	pending     events
	straight    bool
	spareShared bool
	// The roles seen in the open interval.
	sharedRoles role
	globalRoles bufferRoles

	shadow  shadow
	screen  screen
	widened []trace.Event
	order   order
	// tallies and byValue describe the interval last put to the shadow: its races,
	// and whether the values that it stored mattered.
	tallies   []tally
	byValue   bool
	exemplary bool
	// begun says that some of its events have been read.
	begun bool

	footprint footprint
}

// bufferRoles holds roles by buffer. Buffers may share a place.
type bufferRoles [16]role

func (b *bufferRoles) at(address uint64) *role {
	id, _ := memory.Split(address)
	return &b[id%memory.ID(len(b))]
}

func (b *bufferRoles) contested() bool { return slices.ContainsFunc(b[:], role.contested) }

// Begin starts on the block with a linear index. Several may be open at once.
func (w *Worker) Begin(index int64) *Block {
	if len(w.spare) == 0 {
		w.spare = append(w.spare, new(Block))
	}
	b := w.spare[len(w.spare)-1]
	w.spare = w.spare[:len(w.spare)-1]
	b.launch, b.worker, b.index, b.exemplary, b.begun = w.launch, w, index, false, false
	if w.launch.Serial() {
		b.resetShadow() // It may hold the last interval of another launch.
		b.order.begin(w.launch.history)
	} else if w.launch.grid != nil {
		w.launch.grid.begin(&b.footprint, index)
	}
	return b
}

// Read takes the block's next events. The log is the caller's to reset.
func (b *Block) Read(log *trace.Log) {
	b.begun = true
	if b.read(log, false); b.launch.grid != nil {
		b.footprint.shed(b.launch)
	}
}

// End takes the last events of a block that has finished or been aborted.
func (b *Block) End(log *trace.Log) {
	switch {
	case b.launch.grid == nil:
		if b.read(log, true); b.launch.Serial() {
			b.straight, b.spareShared = false, false
			b.resetShadow()
		}
	case !b.begun && b.worker.twins.misses < maxMisses:
		b.endWhole(log)
	default:
		b.read(log, true)
		b.footprint.close(b.worker, b.index)
	}
	b.worker.spare = append(b.worker.spare, b)
}

func stretch(log *trace.Log, from, to int) events {
	return events{log.Events[from:to], log.Offsets, log.Stored[from:to]}
}

func (b *Block) read(log *trace.Log, last bool) {
	switch {
	case b.launch.idle:
		return
	case b.launch.Serial():
		b.readInTurn(log, last)
		return
	}
	// The intervals from start up to end lie wholly in this log.
	start, end := 0, len(log.Events)
	for !last && end > 0 && log.Events[end-1].Kind != trace.Barrier {
		end--
	}
	if (last || end > 0) && (b.straight || len(b.pending.list) > 0) {
		start, _ = b.readInterval(log, 0)
	}
	if start < end {
		b.readIntervals(log, start, end)
	}
	if end < len(log.Events) {
		if _, relevant := b.survey(log, end); relevant {
			b.hold(stretch(log, end, len(log.Events)))
		}
	}
}

// readInTurn reads a log of a Serial launch. Its shared memory can be spared the
// shadow in an interval that lies wholly in the log and would be clean in any order.
func (b *Block) readInTurn(log *trace.Log, last bool) {
	for start := 0; start < len(log.Events); {
		end, _ := b.survey(log, start)
		whole := !b.straight && (last || end < len(log.Events))
		b.globalRoles = bufferRoles{}
		b.spareShared = whole && b.sharedRoles&signals == 0 && (!b.sharedRoles.contested() || b.clears(stretch(log, start, end)))
		b.replay(stretch(log, start, min(end+1, len(log.Events))))
		start, b.straight, b.sharedRoles = end+1, !last && end == len(log.Events), 0
	}
}

// readIntervals judges some whole intervals. If they leave no footprint, a repeat
// of them all is known at once.
func (b *Block) readIntervals(log *trace.Log, start, end int) {
	var fingerprint uint64
	var clean bool
	if b.launch.grid == nil && !b.exemplary {
		if fingerprint, clean = hashWatched(log.Events[start:end], b.launch.roles, b.launch.seed); clean && b.worker.isClean(fingerprint) {
			return
		}
	}
	for start < end {
		var alwaysClean bool
		start, alwaysClean = b.readInterval(log, start)
		clean = clean && alwaysClean
	}
	if clean {
		b.worker.remember(fingerprint, nil)
	}
}

// readInterval closes the open interval with the events from start up to the next
// barrier or the end of the log. It returns where the next one starts.
func (b *Block) readInterval(log *trace.Log, start int) (next int, alwaysClean bool) {
	end, _ := b.survey(log, start)
	last := stretch(log, start, end)
	alwaysClean = !b.straight
	if b.straight || b.exemplary || b.sharedRoles.contested() || b.globalRoles.contested() {
		if b.straight || len(b.pending.list) > 0 {
			b.hold(last)
			last = b.pending
		}
		alwaysClean = !b.straight && b.judge(last)
		b.audit(last, alwaysClean)
	}
	b.pending.truncate(0, 0)
	b.worker.overlapped = b.worker.overlapped || !alwaysClean
	b.straight, b.sharedRoles, b.globalRoles = false, 0, bufferRoles{}
	return end + 1, alwaysClean
}

// survey notes the roles and the footprint of the events from start up to the
// next barrier. It returns where that is, and whether any of them matter to races.
func (b *Block) survey(log *trace.Log, start int) (end int, relevant bool) {
	for end = start; ; end++ {
		skipped, shared := skipPrivate(log.Events[end:], b.launch.roles)
		end, b.sharedRoles, relevant = end+skipped, b.sharedRoles|shared, relevant || shared != 0
		if end == len(log.Events) || log.Events[end].Kind == trace.Barrier {
			return end, relevant
		}
		e := &log.Events[end]
		if relevant = true; e.Kind > trace.Listed {
			continue
		}
		r := b.launch.roles[e.Site]
		if *b.globalRoles.at(e.Address) |= r; b.launch.grid != nil {
			b.footprint.events.add(e, log.Offsets, b.launch.storedBy(log, end))
		}
	}
}

// skipPrivate counts the events before the first meeting or watched global access,
// and returns the roles of those in shared memory. It calls nothing, to stay in registers.
func skipPrivate(list []trace.Event, roles []role) (n int, shared role) {
	for i := range list {
		e := &list[i]
		if e.Kind > trace.Listed {
			return i, shared
		}
		if r := roles[e.Site]; r != 0 {
			if id, _ := memory.Split(e.Address); inShared(id) {
				shared |= r
			} else if id < memory.FirstWindow {
				return i, shared
			}
		}
	}
	return len(list), shared
}

// hold keeps the events of an interval that goes on in the next log.
func (b *Block) hold(more events) {
	if b.straight {
		b.replay(more)
		return
	}
	for i := range more.list {
		if e := &more.list[i]; e.Kind > trace.Listed || b.launch.roles[e.Site] != 0 {
			b.pending.add(e, more.offsets, &more.stored[i])
		}
	}
	if len(b.pending.list) > maxPending {
		b.straight = true
		b.resetShadow()
		b.replay(b.pending)
		b.pending.truncate(0, 0)
	}
}

func (b *Block) resetShadow() {
	b.shadow.reset()
	b.order.reset()
	b.tallies, b.byValue = b.tallies[:0], false
}
