package emu

import (
	"slices"
	"sync/atomic"

	"warpbook/engine/internal/base/ir"
)

// Workers take blocks from a queue, in rising order. So the first mistake that a worker
// meets is in the lowest of its blocks, and findings do not depend on how many there are.
//
// The timing model's replay takes one core, and needs only the recorded blocks. So if no
// block can tell when another runs, those have a queue of their own. The other cores take
// that first, and one of them then replays while the first core is still busy with the rest.

// A queue hands out blocks by their places in it.
type queue struct {
	claimed atomic.Int64
	length  int64
	// listed holds the index of the block at each place. Without it, that is the place itself.
	listed []int64
}

func (q *queue) indexAt(place int64) int64 {
	if q.listed != nil {
		return q.listed[place]
	}
	return place
}

// claimRun hands out the next places: many at first, to keep workers apart in
// memory, and fewer towards the end, so that they finish together.
func (q *queue) claimRun() (first, end int64) {
	const share, longest = 32, 1024
	n := min(max((q.length-q.claimed.Load())/share, 1), longest)
	end = q.claimed.Add(n)
	return min(end-n, q.length), min(end, q.length)
}

// lastIndex returns that of the last block that is to run.
func (l *Launch) lastIndex() int64 { return l.all.indexAt(l.Total - 1) }

// Divide chooses how many cores are to run the launch, up to most. Each must then call Work.
func (l *Launch) Divide(most int) (cores int) {
	if cores = int(max(min(int64(most), l.Total), 1)); l.watch != nil && l.watch.OneWorker() {
		cores = 1
	}
	l.workers = cores
	if cores == 1 || l.Trace == nil || l.Trace.Recorded == nil || l.polls || l.Uses(ir.OpMalloc, ir.OpFree) {
		return cores
	}
	// One worker takes all the blocks that follow garbage from the first, so that what they count is always the same.
	listed := slices.Clone(l.Trace.Blocks)
	for index := range l.followedBlocks() {
		listed = append(listed, index)
	}
	slices.Sort(listed)
	// The overlap pays only if most blocks are left behind.
	const fewest = 4
	if listed = slices.Compact(listed); l.Total >= fewest*int64(len(listed)) {
		l.ahead.listed, l.ahead.length, l.workers = listed, int64(len(listed)), 2*cores
		l.ahead.claimed.Store(l.followedBlocks())
	}
	return cores
}

// Work does the share of a core, numbered from zero. It gives run a worker for each queue in turn.
// Progress is told on the first core.
func (l *Launch) Work(core int, run func(*Worker)) {
	queues := []*queue{&l.all, &l.ahead}
	if l.ahead.length == 0 {
		queues = queues[:1]
	} else if core > 0 {
		slices.Reverse(queues)
	}
	for _, q := range queues {
		w := l.newWorker(q, core == 0)
		if q == &l.ahead && core == 1 {
			w.end = l.followedBlocks()
		}
		run(w)
		if recorded := w.close(); recorded && !l.failed() && l.ctx.Err() == nil {
			l.Trace.Recorded(l.endPaths())
		}
	}
}

// claim takes the next block, unless the board would have no room for it yet.
func (w *Worker) claim() (index int64, ok bool) {
	for ; ; w.next++ {
		if w.next == w.end {
			w.report()
			w.tellProgress()
			w.next, w.end = w.queue.claimRun()
		}
		if w.next == w.end {
			return 0, false
		}
		index = w.queue.indexAt(w.next)
		if _, taken := slices.BinarySearch(w.ahead.listed, index); !taken || w.queue == &w.ahead {
			break
		}
	}
	if index > w.lastBlock.Load() || w.ctx.Err() != nil {
		return 0, false
	}
	if len(w.parked) > 0 {
		if w.report(); w.next >= w.done.Load()+w.resident() {
			return 0, false
		}
	}
	w.next++
	return index, true
}
