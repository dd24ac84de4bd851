package native

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"warpbook/devices"
	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/translate"
	"warpbook/engine/internal/run/trace"
)

// A runner runs blocks for one worker.
type runner struct {
	core
	idle   *sync.Pool
	worker *emu.Worker
	// frames holds that of each warp, and one more.
	frames []byte
	// shared and local are the memories of the first warp that the code has been told of.
	shared, local *byte
	windows       []memory.Entry
	// next is the index of the block after the last that ran.
	next          int64
	args, results []trace.Lanes
}

// hire returns a runner for a worker, which must retire it.
func (p *program) hire(w *emu.Worker) *runner {
	r, _ := p.idle.Get().(*runner)
	if r == nil {
		r = &runner{core: p.newCore(), idle: &p.idle, worker: w, frames: aligned((len(w.Threads) + 1) * p.FrameBytes), results: make([]trace.Lanes, 4)}
		r.resetFrames()
	}
	r.begin(w)
	return r
}

// retire hands the worker what the code has counted.
func (r *runner) retire() {
	w := r.worker
	for number, cell := range r.Runs {
		runs := (*trace.Runs)(unsafe.Pointer(r.word(cell)))
		w.Runs[number].Warps += runs.Warps
		w.Runs[number].Threads += runs.Threads
		*runs = trace.Runs{}
	}
	for _, tally := range r.Tallies {
		var cost trace.Cost
		requests, runs := r.word(tally.Cell), r.word(tally.Cell+8)
		cost.Add(tally.PerRequest, int64(*requests))
		cost.Add(tally.PerRun, int64(*runs))
		w.Count(tally.Site, tally.Space, cost)
		*requests, *runs = 0, 0
	}
	r.worker, r.shared, r.local = nil, nil, nil
	r.idle.Put(r)
}

// forgetPlace must be called if anything else has run the worker's last block.
func (r *runner) forgetPlace() { r.next = -1 }

func (r *runner) warp(i int) *translate.Warp {
	return (*translate.Warp)(unsafe.Pointer(&r.frames[i*r.FrameBytes]))
}

// resetFrames makes every warp start afresh.
func (r *runner) resetFrames() {
	w := r.worker
	clear(r.frames)
	for i, threads := range w.Threads {
		lanes := min(w.Block[0]*w.Block[1]*w.Block[2]-i*devices.WarpSize, devices.WarpSize)
		*r.warp(i) = translate.Warp{
			Resume: r.address(r.Start), Next: addressOf(r.warp(i + 1)), Number: uint64(i), Lanes: 1<<lanes - 1, Threads: threads,
			First: [3]uint64{uint64(threads[0][0]), uint64(threads[1][0]), uint64(threads[2][0])},
		}
	}
	r.context.FirstWarp = addressOf(r.warp(0))
	r.forgetPlace()
	r.aim(r.Release, &r.frames[len(w.Threads)*r.FrameBytes])
}

// begin tells the code of a launch.
func (r *runner) begin(w *emu.Worker) {
	c, log := r.context, w.Log
	r.worker, c.Clock = w, w.Clock
	c.GridDim, c.DynamicShared = [3]uint64{uint64(w.Grid[0]), uint64(w.Grid[1]), uint64(w.Grid[2])}, uint64(w.DynamicSharedBytes)
	c.Regions, c.Events, c.Offsets = tableOf(w.Space.Table(memory.DeviceSide)), cursorOf(log.Events), cursorOf(log.Offsets)
	c.StoredBias = addressOf(log.Stored) - c.Events.Start/2
	for i, param := range w.Func.Params {
		switch value := w.Params[i]; param.Value.Type {
		case ir.Ptr:
			_, offset := memory.Split(value)
			*r.word(r.Params[i]) = uint64(offset)
		case ir.F32, ir.F64:
			if param.Value.Type == ir.F32 {
				value |= value << 32
			}
			for at := translate.Cell(0); at < lir.MaxVectorBytes; at += 8 {
				*r.word(r.Params[i] + at) = value
			}
		default:
			*r.word(r.Params[i]) = value
		}
	}
}

func cursorOf[T any](s []T) translate.Cursor {
	start, size := addressOf(unsafe.SliceData(s)), unsafe.Sizeof(s[0])
	return translate.Cursor{Start: start, Next: start + uintptr(len(s))*size, End: start + uintptr(cap(s))*size}
}

// runBlock runs the block that the worker has begun.
func (r *runner) runBlock() (wrapped *ir.Value) {
	w := r.worker
	if r.place(); w.Recorded() {
		for i := range w.Threads {
			r.warp(i).Steps = w.StepsWanted()
		}
	}
	for {
		x := r.context.BlockIdx[0]
		site, logged := r.resumeLogging()
		w.Skip(int64(r.context.BlockIdx[0] - x))
		r.next = w.Index + 1
		if site.Reason != translate.Refuel && site.Reason != translate.Drain {
			r.context.Following = 0 // Go may be about to vouch for shared memory.
		}
		if site.Reason == translate.Finished && !w.Recorded() {
			return nil
		}
		at := r.frameOffset(r.frames)
		number, stop := at/r.FrameBytes, r.stop(site, &r.frames[at])
		if w.Calls = stop.Calls(w.Kernel, w.Calls[:0]); w.Recorded() {
			w.Retrace(logged)
		}
		// Go's part may take far longer than the fuel that it is charged.
		if (site.Reason == translate.Step || site.Reason == translate.Drain) && w.Stopped() {
			*r.word(lir.StateFuel) = 0
		}
		switch site.Reason {
		case translate.Finished:
			r.endPaths()
			return nil
		case translate.Path:
			w.Path(number).Step(stop.Step())
			continue
		case translate.Step:
			if r.step(number, stop) {
				continue
			}
		case translate.Refuel:
			*r.word(lir.StateFuel) = tank
			if !w.Stopped() {
				continue
			}
		case translate.Drain:
			w.Drain()
			continue
		case translate.Vouch:
			r.vouch(site.Value)
			continue
		case translate.Doubt:
			doubt(w.Local(number), site.Local, stop.Mask())
			continue
		case translate.Distrust:
			wrapped = site.Value
		}
		r.handOver(number, stop)
		return wrapped
	}
}

// place tells the code which block it runs, and where that has its memory.
func (r *runner) place() {
	w, c := r.worker, r.context
	shared, local := unsafe.SliceData(w.Shared.Data), r.local
	if w.LocalBytes > 0 {
		local = &w.Local(0).Data[0]
	}
	if r.next < 0 || shared != r.shared || local != r.local {
		r.shared, r.local, c.Shared, r.windows = shared, local, addressOf(shared), r.windows[:0]
		for _, window := range w.SharedWindows {
			size := uint64(window.Size)
			r.windows = append(r.windows, memory.Entry{Data: unsafe.Pointer(unsafe.SliceData(w.Shared.Data[window.Offset:])), Readable: size, Writable: size, Wide: size})
		}
		c.SharedWindows, c.SharedBytes = tableOf(r.windows), uint64(len(w.Shared.Data))
		for i := range w.Threads {
			r.noteLocal(i)
		}
		r.refreshViews()
	}
	if c.BlockIdx[0]++; w.Index != r.next || c.BlockIdx[0] == c.GridDim[0] {
		rest := uint64(w.Index) / c.GridDim[0]
		c.BlockIdx = [3]uint64{uint64(w.Index) % c.GridDim[0], rest % c.GridDim[1], rest / c.GridDim[1]}
	}
	*r.word(lir.StateFuel), c.Following = tank, min(w.Following(), int64(c.GridDim[0]-c.BlockIdx[0]-1))
	if w.Uses(ir.OpSMID) {
		c.SMID, c.Following = uint64(w.Index%int64(w.Device.SMs)), 0
	}
}

// refreshViews brings the code's idea of each allocation up to date.
func (r *runner) refreshViews() {
	w := r.worker
	table := w.Space.Table(memory.DeviceSide)
	for _, view := range r.Views {
		address := view.Address
		if view.Param != nil {
			address = w.Params[view.Param.Imm]
		}
		id, _ := memory.Split(address)
		e := &memory.Entry{}
		switch {
		case int(id) < len(table):
			e = &table[id]
		case id >= memory.FirstShared && int(id-memory.FirstShared) < len(r.windows):
			e = &r.windows[id-memory.FirstShared]
		case id >= memory.FirstParam && int(id-memory.FirstParam) < len(w.ParamWindows):
			window := w.ParamWindows[id-memory.FirstParam]
			e.Data, e.Readable = unsafe.Pointer(unsafe.SliceData(w.ParamBytes.Data[window.Offset:])), uint64(window.Size)
		}
		// Another core may be publishing the entry, which sets its limits last.
		for _, limit := range view.Limits {
			*r.word(limit.Cell) = uint64(max(int64(atomic.LoadUint64(limit.Use.Of(e)))-limit.Span+1, 0))
		}
		*r.word(view.Base), *r.word(view.Data) = id.Base(), uint64(uintptr(atomic.LoadPointer(&e.Data)))
	}
}

// resumeLogging is resume, and also returns the events that the code has logged.
func (r *runner) resumeLogging() (*translate.Site, []trace.Event) {
	c, log := r.context, r.worker.Log
	c.Events.Next, c.Offsets.Next = cursorOf(log.Events).Next, cursorOf(log.Offsets).Next
	site, before := r.resume(), len(log.Events)
	log.Events = log.Events[:(c.Events.Next-c.Events.Start)/unsafe.Sizeof(log.Events[0])]
	log.Offsets = log.Offsets[:(c.Offsets.Next-c.Offsets.Start)/unsafe.Sizeof(log.Offsets[0])]
	return site, log.Events[before:]
}

// endPaths notes the steps that the paths of a recorded block omit.
func (r *runner) endPaths() {
	for i := range r.worker.Threads {
		r.worker.Path(i).Omitted, r.warp(i).Steps = max(-r.warp(i).Steps, 0), 0
	}
}

// step has emu run one operation, and reports whether the code can go on.
func (r *runner) step(warp int, stop translate.Stop) bool {
	w, v, mask := r.worker, stop.Value, stop.Mask()
	r.args = slices.Grow(r.args[:0], len(v.Args))[:len(v.Args)]
	for i := range r.args {
		stop.Arg(i, r.args[i][:])
	}
	if !w.Step(warp, v, mask, r.args, r.results[:stop.Results()]) {
		return false
	}
	for e := range stop.Results() {
		stop.Deliver(e, mask, r.results[e][:])
	}
	if v.Op.Is(ir.Reads | ir.Writes) {
		r.refreshViews()
		r.noteLocal(warp)
	}
	return true
}

func (r *runner) noteLocal(warp int) {
	local := r.worker.Local(warp)
	r.warp(warp).Local, r.warp(warp).Vouched = addressOf(unsafe.SliceData(local.Data)), arith.Bit(local.AnyVouched())
}

func doubt(local *memory.Contents, v emu.Window, lanes uint32) {
	for offset := v.Offset; offset < v.Offset+v.Size; offset += 4 {
		for lane := range trace.Each(lanes) {
			local.Doubt(trace.LocalAddress(offset, lane), 4)
		}
	}
}

func (r *runner) vouch(v *ir.Value) {
	w, address := r.worker, memory.Get(r.context.Results[0][:], 8)
	id, offset := memory.Split(address)
	if region := w.Space.Find(address); region != nil {
		region.Contents().Vouch(offset, int64(v.Size))
	} else {
		w.Shared.Vouch(w.SharedWindows[id-memory.FirstShared].Offset+offset, int64(v.Size))
	}
}

// handOver has emu finish the block, in which one warp has stopped, or else all wait at barriers.
func (r *runner) handOver(running int, stop translate.Stop) {
	w := r.worker
	if w.Recorded() {
		r.endPaths()
	}
	if !w.Halted() {
		warps := make([]emu.Warp, len(w.Threads))
		for i := range warps {
			if warps[i].Cycles = r.warp(i).Cycles; i > running {
				warps[i].Cycles = r.context.Released
			}
			switch barrier := r.warp(i).Site; {
			case i == running:
				warps[i].Frames = stop.Frames(false)
			case i > running && r.context.Fresh != 0:
			case barrier == 0:
				warps[i].Done = true
			default:
				warps[i].Frames = r.stop(r.Sites[barrier], &r.frames[i*r.FrameBytes]).Frames(i > running)
				warps[i].Arrived = i < running
			}
		}
		w.Adopt(warps, running%len(warps))
	}
	r.resetFrames()
}
