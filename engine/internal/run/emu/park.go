package emu

import (
	"runtime"
	"slices"
)

// A block that waits for another is parked, and its worker starts further ones, up to as many
// as the board holds at once. It is a deadlock if no worker can start a block, and a round
// of all that are parked changes nothing.

// proceed gives the current block a turn, and parks it if it has not then ended.
func (w *Worker) proceed() {
	if w.wrote = false; w.turn() {
		return
	}
	// Taking a digest costs more than a short spin does.
	const patience = 4
	if w.stalls++; w.stalls < patience {
		w.progressed = true
	} else if digest := w.sumUp(); digest != w.digest || w.wrote {
		w.digest, w.progressed = digest, true
	}
	w.Drain()
	w.parked, w.open = append(w.parked, w.block), false
	if n := len(w.spareBlocks); n > 0 {
		w.block, w.spareBlocks = w.spareBlocks[n-1], w.spareBlocks[:n-1]
	} else {
		w.block = new(block)
		w.fit(w.block)
	}
}

// unpark makes the block that has waited longest the current one.
func (w *Worker) unpark() {
	w.spareBlocks = append(w.spareBlocks, w.block)
	w.block, w.parked, w.open, w.halted = w.parked[0], w.parked[1:], true, false
}

func (w *Worker) revisit() {
	// What the block waits for may never come, once any has failed.
	if w.unpark(); w.Stopped() || w.failed() {
		w.strand = w.spinner()
		w.halt()
	} else {
		w.proceed()
	}
	if w.open {
		w.endBlock()
	}
}

// awaitOthers gives each parked block a turn, when no other can start. If the
// turns change nothing on any worker, they never will.
func (w *Worker) awaitOthers() {
	epoch := w.currentEpoch()
	for range len(w.parked) {
		w.revisit()
	}
	w.report()
	if w.compareNotes(w, epoch) {
		slices.SortFunc(w.parked, func(a, b *block) int { return int(a.Index - b.Index) })
		w.unpark()
		w.strand = w.spinner()
		w.fail(w.endlessSpin(), w.strand.top.mask)
	}
	runtime.Gosched()
}

func (l *Launch) currentEpoch() int64 {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.epoch
}

// compareNotes takes the result of a worker's round of its parked blocks, which
// began in the given epoch, and reports whether all workers are stuck for good.
func (l *Launch) compareNotes(w *Worker, epoch int64) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch {
	case w.progressed:
		w.progressed, l.stuck = false, 0
		l.epoch++
	case epoch == l.epoch && w.stuckSince != epoch:
		w.stuckSince = epoch
		l.stuck++
	}
	return l.stuck == l.workers && len(w.parked) > 0
}
