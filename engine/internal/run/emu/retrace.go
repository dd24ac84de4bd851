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

// A landing is the target that a site's access has last fallen in.
type landing struct {
	target
	// physical is where hardware would see its memory.
	physical uint64
}

// Retrace records the accesses among events that generated code has just logged
// for a recorded block. Those that belong in a path were made in the innermost of Calls.
func (w *Worker) Retrace(events []trace.Event) {
	if w.landings == nil {
		w.landings = make([]landing, len(w.Sites.All))
	}
	r, steps, stacked := &w.request, w.StepsWanted(), -1
	for i := range events {
		e := &events[i]
		warp := int(e.Warp)
		wanted := int64(len(w.Path(warp).Steps)) < steps
		if e.Kind > trace.Listed || !wanted && !w.Sample {
			continue
		}
		site, t, threads, first := &w.Sites.All[e.Site], &w.landings[e.Site], &w.Threads[warp], trace.First(e.Mask)
		address := e.AddressOf(w.Log.Offsets, threads, first)
		// A local's place depends on the calls.
		if id, _ := memory.Split(address); t.base != id.Base() || t.space == ir.Local {
			if warp != stacked {
				stacked = warp
				w.stack(warp, e.Mask)
			}
			w.resolve(&t.target, memory.Access{Side: memory.DeviceSide, Address: address}, first)
			t.physical = w.physical(&t.target, site.Write)
		}
		if !wanted || site.Value.Op.Is(ir.Check) {
			continue
		}
		access := trace.Access{Value: site.Value, Mask: e.Mask, Space: t.space, Write: site.Write, Bytes: e.Bytes}
		if e.Kind == trace.Affine && (t.space != ir.Local || e.StepX|e.StepY == 0) {
			origin := t.physical + uint64(t.place(0, int64(e.Address-t.base)))
			w.Path(warp).RecordAffine(access, origin, e.StepX, e.StepY, int32(t.place(1, 0)-t.place(0, 0)), threads)
			continue
		}
		e.Spread(w.Log.Offsets, threads, &r.addresses)
		r.locate(&t.target, t.physical, e.Mask)
		w.Path(warp).Record(access, &r.physical)
	}
}
