package emu

import (
	"slices"

	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// Drain has the log read, and empties it.
func (w *Worker) Drain() {
	if len(w.Log.Events) == 0 {
		return
	}
	if w.counter != nil {
		w.counter.Read(w.Log)
	}
	if w.block.races != nil {
		w.block.races.Read(w.Log)
	}
	w.surveyLog()
	w.Log.Reset()
}

// logMeeting logs an event that orders accesses, which matters only to races.
func (w *Worker) logMeeting(e trace.Event) {
	if w.block.races == nil {
		return
	}
	if w.Log.Full() {
		w.Drain()
	}
	w.Log.Events = append(w.Log.Events, e)
}

// logAccess logs the part of the current request that lies in one target.
func (w *Worker) logAccess(lanes uint32, stored trace.Stored) {
	r, number := &w.request, w.strand.number
	for w.Logged[r.site] && lanes != 0 {
		if w.Log.Full() {
			w.Drain()
		}
		w.Log.Stored[len(w.Log.Events)] = stored
		e, threads := trace.Event{Site: r.site, Mask: lanes, Warp: uint16(number), Bytes: uint8(r.bytes())}, &w.Threads[number]
		// Where the warp is one row of its block, a line in the lane is one in threadIdx.x.
		if xs := &threads[0]; r.linear && (r.step == 0 || xs[warpSize-1]-xs[0] == warpSize-1) {
			e.Address, e.StepX = r.addresses[0]-uint64(int64(r.step)*int64(xs[0])), r.step
			w.Log.Events = append(w.Log.Events, e)
			return
		}
		lanes = w.Log.Append(e, &r.addresses, threads)
	}
}

func (l *Launch) beginRecord() {
	if l.Sample {
		l.Total, l.all.listed = int64(len(l.Trace.Blocks)), l.Trace.Blocks
	}
	l.record = &trace.Launch{Ran: l.Total, Runs: map[*ir.Block]trace.Runs{}, Traffic: map[*ir.Value]*trace.Traffic{}}
	for _, index := range l.Trace.Blocks {
		l.record.Blocks = append(l.record.Blocks, trace.NewBlock(index, len(l.Threads)))
	}
	l.touched = map[*memory.Region]bool{}
}

// unsetSampled leaves unset the regions that a sample has written only some of.
func (l *Launch) unsetSampled() {
	partial := l.Total < int64(l.Grid[0])*int64(l.Grid[1])*int64(l.Grid[2])
	for region, wrote := range l.touched {
		if partial && wrote {
			region.Contents().Clear()
			region.Sampled = true
		}
	}
}

// endPaths returns the record with its footprint, once all recorded blocks have been gathered.
func (l *Launch) endPaths() *trace.Launch {
	// Other blocks may use other regions, but hardly any that the launch does not name.
	for region := range l.named {
		l.touched[region] = false
	}
	l.record.Footprint = 0
	for region := range l.touched {
		l.record.Footprint += region.Size
	}
	return l.record
}

// beginPaths tells the warps of the current block where to record their paths, if anywhere.
func (w *Worker) beginPaths() {
	place, wanted := 0, false
	if w.Trace != nil {
		place, wanted = slices.BinarySearch(w.Trace.Blocks, w.Index)
	}
	if !wanted && !w.recorded {
		return
	}
	if w.recorded = wanted; wanted {
		w.paths++
	}
	for i, wp := range w.warps {
		if wp.path = nil; wanted {
			wp.path = &w.record.Blocks[place].Warps[i]
		}
	}
}

// recording reports whether the step that a strand is in will be part of its path.
func (w *Worker) recording(s *strand) bool {
	return s.path != nil && (w.Trace.MaxSteps == 0 || len(s.path.Steps) < w.Trace.MaxSteps)
}

// endStep accounts for what a strand has run since it last took or gave up control.
func (w *Worker) endStep(s *strand) {
	if w.timed {
		s.cycles += w.stepCycles(s)
	}
	if s.path == nil {
		return
	}
	if f, last := s.top, s.current(); w.recording(s) {
		s.path.Step(trace.Step{Block: last.Block, From: f.code[s.from].index, To: last.index + 1, Mask: f.mask})
	} else {
		s.path.Omitted++
	}
}

// Cycles returns what running some values adds to a warp's clock.
func (l *Launch) Cycles(values ...*ir.Value) (sum int64) {
	for _, v := range values {
		switch {
		case v.Op.Is(ir.Check):
		case l.Trace != nil && l.Trace.Cycles != nil:
			sum += l.Trace.Cycles(v)
		default:
			sum++
		}
	}
	return sum
}

// stepCycles returns the cost of a strand's step so far.
func (w *Worker) stepCycles(s *strand) int64 {
	r := s.top.Routine
	sums := w.costs[r]
	if sums == nil {
		sums = make([]int64, len(r.code)+1)
		for pc := range r.code {
			if sums[pc+1] = sums[pc]; r.code[pc].kind != kindEnter {
				sums[pc+1] += w.Cycles(r.code[pc].Value)
			}
		}
		if w.costs == nil {
			w.costs = map[*Routine][]int64{}
		}
		w.costs[r] = sums
	}
	return sums[s.top.pc] - sums[s.from]
}

// locate notes where hardware would see some lanes, which lie in a target at a physical address.
func (r *request) locate(t *target, physical uint64, lanes uint32) {
	if lanes&r.mask&-r.mask != 0 {
		r.space = t.space
	}
	for lane := range trace.Each(lanes) {
		r.physical[lane] = physical + uint64(t.place(lane, int64(r.addresses[lane]-t.base)))
	}
}

// physical returns where hardware would see a target's memory, and notes that it is used.
func (w *Worker) physical(t *target, write bool) uint64 {
	if t.region == nil {
		return 0
	}
	if wrote, known := w.touched[t.region]; !known || write && !wrote {
		if w.touched == nil {
			w.touched = map[*memory.Region]bool{}
		}
		w.touched[t.region] = write
	}
	return t.region.Physical
}

func (w *Worker) recordAccess() {
	if r, s := &w.request, w.strand; w.recording(s) && !r.value.Op.Is(ir.Check) {
		s.path.Record(trace.Access{Value: r.value, Mask: r.mask, Space: r.space, Write: r.write, Bytes: uint8(r.bytes())}, &r.physical)
	}
}
