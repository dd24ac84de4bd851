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
	var targets [4]target
	for i := range events {
		e := &events[i]
		warp := int(e.Warp)
		wanted := int64(len(w.Path(warp).Steps)) < w.StepsWanted()
		if e.Kind > trace.Listed || !wanted && !w.Sample {
			continue
		}
		if warp != stacked {
			w.stack(warp, e.Mask)
			stacked, targets = warp, [4]target{}
		}
		site, threads, first := &w.Sites.All[e.Site], &w.Threads[warp], trace.First(e.Mask)
		address := w.Log.Address(e, threads, first)
		id, _ := memory.Split(address)
		if !wanted && id >= memory.FirstWindow {
			continue
		}
		r.value, r.mask, r.write, r.size, r.count = site.Value, e.Mask, site.Write, int64(e.Bytes), 1
		t := &targets[id%memory.ID(len(targets))]
		if t.base != id.Base() {
			w.resolve(t, memory.Access{Side: memory.DeviceSide, Address: address}, first)
		}
		if e.Kind == trace.Listed || t.space == ir.Local && e.StepX|e.StepY != 0 {
			e.Spread(w.Log.Offsets, threads, &r.addresses)
			w.locate(t, e.Mask)
			w.recordAccess()
			continue
		}
		origin := w.physical(t) + uint64(t.place(0, int64(e.Address-t.base)))
		if wanted && !site.Value.Op.Is(ir.Check) {
			access := trace.Access{Value: site.Value, Mask: e.Mask, Space: t.space, Write: site.Write, Bytes: e.Bytes}
			w.Path(warp).RecordAffine(access, origin, e.StepX, e.StepY, int32(t.place(1, 0)-t.place(0, 0)), threads)
		}
	}
}
