package emu

import (
	"math"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// Generated code records a path by stopping at the end of each step that is
// wanted. The accesses of that step are then taken from the log.

// EndsStep reports whether a step of a path always ends with op.
func EndsStep(op ir.Op) bool {
	return op.Is(ir.Ends) || op == ir.OpCall || op == ir.OpCallIndirect || op == ir.OpBarrier || op == ir.OpBarrierCount
}

// Recorded reports whether the paths of the current block are wanted.
func (w *Worker) Recorded() bool { return w.recorded }

// StepsWanted returns how many steps a warp of a recorded block is to report.
func (w *Worker) StepsWanted() int64 {
	if w.Trace.MaxSteps == 0 {
		return math.MaxInt64
	}
	return int64(w.Trace.MaxSteps)
}

// Path returns that of a warp of a recorded block.
func (w *Worker) Path(warp int) *trace.Warp { return w.warps[warp].path }

// Retrace records the accesses among events that generated code has just logged
// for a recorded block. Those that belong in a path were made in the innermost of Calls.
func (w *Worker) Retrace(events []trace.Event) {
	r, stacked := &w.request, -1
	var seen memory.ID
	var t target
	for i := range events {
		e := &events[i]
		warp := int(e.Warp)
		wanted := int64(len(w.Path(warp).Steps)) < w.StepsWanted()
		if e.Kind > trace.Listed || !wanted && !w.Sample {
			continue
		}
		if warp != stacked {
			w.stack(warp, e.Mask)
			stacked, seen = warp, 0
		}
		site := &w.Sites.All[e.Site]
		r.value, r.mask, r.write, r.size, r.count = site.Value, e.Mask, site.Write, int64(e.Bytes), 1
		e.Spread(w.Log.Offsets, &w.Threads[warp], &r.addresses)
		first := trace.First(e.Mask)
		id, _ := memory.Split(r.addresses[first])
		if !wanted && id >= memory.FirstWindow {
			continue
		}
		if id != seen {
			w.resolve(&t, memory.Access{Side: memory.DeviceSide, Address: r.addresses[first]}, first)
			seen = id
		}
		w.locate(&t, e.Mask)
		w.recordAccess()
	}
}
