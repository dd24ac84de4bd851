package emu

import (
	"sync"
	"time"

	"warpbook/engine/diag"
	"warpbook/engine/internal/run/sanitize"
	"warpbook/engine/internal/run/trace"
)

// Worker runs blocks of a launch on one goroutine:
//
//	for w.Next() {
//		w.Run()
//	}
type Worker struct {
	*Launch
	*block
	// Log takes the current block's events.
	Log *trace.Log
	// Runs counts the runs of each of Kernel.Blocks.
	Runs []trace.Runs
	// Calls holds the routines below the kernel that are active at a Step, outermost first.
	Calls []*Routine

	// next and end bound the places in the queue that this worker has claimed.
	queue     *queue
	next, end int64
	// open says that the current block has begun, and has neither ended nor been parked.
	open bool
	// parked holds the blocks that wait for others, the longest waiting first.
	parked      []*block
	spareBlocks []*block
	spareFrames framePool
	// unreported counts the blocks that have ended since the launch was last told.
	unreported int64
	// progressed says that something has happened since the worker last compared
	// notes with the others, and stuckSince is the epoch in which it last had none.
	progressed bool
	stuckSince int64
	leads      bool

	strand      *strand
	fuel, tanks int
	halted      bool
	// wrote says that the current turn may have changed memory.
	wrote bool

	counter *trace.Counter
	races   *sanitize.Worker
	survey  *sanitize.Survey
	harvest

	// These are scratch space.
	request request
	shadow  shadow
	target  target
	carrier frame
	meeting meeting
	stepper stepper
	staged  []uint64
	text    []byte
}

var logs = sync.Pool{New: func() any { return new(trace.NewLog()) }}

// newWorker returns a worker, which must be closed. One that leads tells of progress.
func (l *Launch) newWorker(q *queue, leads bool) *Worker {
	w, _ := l.idle.Get().(*Worker)
	if w == nil {
		w = &Worker{block: new(block), Runs: make([]trace.Runs, len(l.Blocks)), spareFrames: make(framePool, len(l.Routines))}
	}
	w.Launch, w.Log, w.queue, w.leads, w.Index = l, logs.Get().(*trace.Log), q, leads, 0
	w.next, w.end, w.fuel, w.tanks, w.stuckSince, w.halted = 0, 0, tank, 0, -1, false
	w.fit(w.block)
	if l.Trace != nil {
		w.counter = trace.NewCounter(l.Device, l.Space, l.Sites, l.Threads)
	}
	if l.watch != nil {
		w.races = l.watch.NewWorker()
	}
	return w
}

// close hands the launch what the worker has found, and reports what gather does.
func (w *Worker) close() (recorded bool) {
	l := w.Launch
	if recorded = l.gather(w); w.races != nil {
		w.races.Close()
	}
	w.Log.Reset()
	logs.Put(w.Log)
	clear(w.Runs)
	w.Launch, w.Log, w.counter, w.races, w.harvest, w.Calls = nil, nil, nil, nil, harvest{}, nil
	w.queue, w.spareBlocks, w.strand, w.survey = nil, nil, nil, nil
	l.idle.Put(w)
	return recorded
}

// Next ends the current block and begins another, whose Index it sets. It returns
// false once the launch has none left for this worker. On the way it runs the
// blocks that only this package can: those that are parked.
func (w *Worker) Next() bool {
	for {
		if w.open {
			w.endBlock()
		}
		if len(w.parked) > 0 {
			w.revisit()
		}
		index, ok := w.claim()
		switch {
		case ok:
			w.beginBlock(index)
			return true
		case len(w.parked) == 0:
			return false
		default:
			w.awaitOthers()
		}
	}
}

func (w *Worker) report() {
	w.done.Add(w.unreported)
	w.unreported = 0
}

func (w *Worker) beginBlock(index int64) {
	w.Index, w.open, w.halted, w.progressed, w.stalls, w.futile, w.unsetShared = index, true, false, true, 0, 0, nil
	if len(w.Shared.Data) > 0 {
		w.Shared.Clear()
	}
	w.beginWatch()
	if w.Trace != nil || w.recorded {
		w.beginPaths()
	}
}

func (w *Worker) endBlock() {
	if w.counter != nil {
		w.counter.Read(w.Log)
	}
	w.surveyLog()
	w.endWatch()
	w.Log.Reset()
	w.open, w.progressed = false, true
	w.unreported++
}

// Run runs the block that Next has begun.
func (w *Worker) Run() {
	for _, wp := range w.warps {
		w.reset(wp)
	}
	w.proceed()
}

// RunAll runs blocks until the launch has none left for this worker.
func (w *Worker) RunAll() {
	for w.Next() {
		w.Run()
	}
}

// Stopped reports whether the current block should be given up, because the
// launch is interrupted or an earlier block has failed.
func (w *Worker) Stopped() bool {
	w.tellProgress()
	return w.halted || w.ctx.Err() != nil || w.Index > w.lastBlock.Load()
}

func (w *Worker) tellProgress() {
	const interval = 200 * time.Millisecond
	if w.Progress == nil || !w.leads {
		return
	}
	if now := time.Now(); now.After(w.nextProgress) {
		if w.report(); !w.nextProgress.IsZero() {
			w.Progress(w.Func.Name, w.done.Load(), w.Total)
		}
		w.nextProgress = now.Add(interval)
	}
}

// halt gives up the current block.
func (w *Worker) halt() {
	if s := w.strand; s != nil && s.top != nil {
		if s.state = halted; w.ctx.Err() != nil {
			w.noteInterrupt(s.pos(), w.thread(s, s.top.mask))
		}
	}
	w.halted = true
}

func (w *Worker) thread(s *strand, lanes uint32) sanitize.Thread {
	return sanitize.Thread{Block: w.Index, Index: s.number*warpSize + trace.First(lanes)}
}

// attribute completes a finding whose message begins with a verb.
func (w *Worker) attribute(f *diag.Finding, lanes uint32) sighting {
	by := w.thread(w.strand, lanes)
	f.Kernel, f.Message, f.Count = w.Func.Name, w.Name(by)+" "+f.Message, max(f.Count, 1)
	if !f.Pos.Valid() {
		f.Pos = w.strand.pos()
	}
	return sighting{finding: f, by: by}
}

// fail aborts the launch for a mistake of some lanes of the running strand.
func (w *Worker) fail(f *diag.Finding, lanes uint32) {
	if !w.halted {
		w.blameDetours(lanes)
		w.noteFault(w.attribute(f, lanes))
	}
	w.strand.state, w.halted = halted, true
}
