package emu

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"warpbook/devices"
	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/sanitize"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/source"
)

// Config describes a launch that fits its device.
type Config struct {
	sanitize.Shape
	Space  *memory.Space
	Device *devices.Device
	// Usage is what a block takes of an SM.
	Usage devices.Usage
	// Args holds the bytes of each parameter.
	Args               [][]byte
	DynamicSharedBytes int
	// StackBytes is what a thread has for recursion.
	StackBytes int64
	// BoundsOnly leaves out the checks for races and unset values.
	BoundsOnly bool
	// Withhold keeps back the findings on results computed from blank buffers, as garbage.go describes.
	Withhold bool
	// Survey asks for the Reach of the launch.
	Survey bool
	// Trace is nil if nothing is to be counted. Sample runs only its Blocks.
	Trace  *trace.Request
	Sample bool
	// Clock is what clock() reads as the kernel starts.
	Clock    int64
	Progress func(kernel string, doneBlocks, totalBlocks int64)
}

// Launch is one run of a kernel, shared by its workers.
type Launch struct {
	*Kernel
	Config
	// Threads is the layout of a block.
	Threads []trace.Threads
	// Params holds the value of each parameter.
	Params []uint64
	// SharedWindows and ParamWindows are by ID, from memory.FirstShared and
	// memory.FirstParam. The latter lie in ParamBytes.
	SharedWindows, ParamWindows []Window
	ParamBytes                  memory.Contents
	// SharedBytes is for a block, and LocalBytes for a thread.
	SharedBytes, LocalBytes int64
	// Logged says, by site, whether its events are wanted, and Watched whether races are sought among them.
	Logged, Watched []bool
	// Total is how many blocks are to run.
	Total int64

	ctx      context.Context
	watch    *sanitize.Launch
	resident func() int64
	// audition says for what one block stands in for the rest.
	audition atomic.Int32
	// timed says that the kernel reads the clock.
	timed        bool
	nextProgress time.Time

	// all holds the blocks that are to run. Those that ahead also holds are taken from there.
	all, ahead        queue
	done, outputBytes atomic.Int64
	// lastBlock is the index of the first block to fail. Those before it still run,
	// so that the fault reported is the same on any number of cores.
	lastBlock atomic.Int64
	// lastFollowed is the index of the last block that is checked for unset values.
	lastFollowed atomic.Int64
	// blanks holds the buffers that were blank at the start.
	blanks []*memory.Region

	mutex sync.Mutex
	// workers counts those still open, and stuck those among them that have found
	// their blocks unable to move in this epoch, which any progress ends.
	workers, stuck int
	epoch          int64
	// pathsEnded counts the recorded blocks of the workers that have closed.
	pathsEnded int64
	fault      sighting
	interrupt  string
	record     *trace.Launch
	surveys    []*sanitize.Survey
	harvest
}

// Start readies a launch, which is then divided among cores, worked on by each, and finished.
func (k *Kernel) Start(ctx context.Context, c Config) *Launch {
	l := &Launch{
		Kernel: k, Config: c, ctx: ctx, Threads: trace.Layout(c.Block), timed: k.Uses(ir.OpClock),
		Total: int64(c.Grid[0]) * int64(c.Grid[1]) * int64(c.Grid[2]), LocalBytes: k.stackBytes(),
		Logged: make([]bool, len(k.Sites.All)), Watched: make([]bool, len(k.Sites.All)),
	}
	l.resident = sync.OnceValue(func() int64 { return int64(max(c.Device.Occupancy(c.Usage).Blocks, 1) * c.Device.SMs) })
	l.lastBlock.Store(math.MaxInt64)
	l.lastFollowed.Store(math.MaxInt64)
	if k.Uses(ir.OpCall, ir.OpCallIndirect) {
		l.LocalBytes += c.StackBytes
	}
	l.bindArguments()
	c.Space.StoresPairs = c.Space.StoresPairs || k.storesPairs
	if c.Trace != nil {
		l.beginRecord()
	}
	l.all.length = l.Total
	if !c.BoundsOnly {
		l.findBlanks()
		l.watch = k.races().Start(sanitize.Config{
			Shape: c.Shape, Space: c.Space, Threads: l.Threads, Args: c.Args, Shared: l.sharedObject,
			Variable: func(v *ir.Var) *memory.Region { return k.Variables[v.Symbol] },
		})
	}
	for i, site := range k.Sites.All {
		l.Watched[i] = l.watch != nil && l.watch.Watches(uint32(i))
		l.Logged[i] = l.Watched[i] || l.Surveys(uint32(i)) || c.Trace != nil && !site.Value.Op.Is(ir.Check)
	}
	if !slices.Contains(l.Watched, true) {
		l.watch = nil
	}
	return l
}

// argument returns the value of a scalar argument.
func argument(arg []byte) uint64 {
	var word [8]byte
	copy(word[:], arg)
	return binary.LittleEndian.Uint64(word[:])
}

// SharedBytes returns the shared memory that a block needs, given a launch's
// dynamic bytes and its arguments. Absurd sizes stay absurd, without overflowing.
func (k *Kernel) SharedBytes(dynamic int, args [][]byte) int {
	const absurd = 1 << 40
	bytes := k.StaticSharedBytes + int64(min(uint64(dynamic), absurd))
	for i, arg := range args {
		if i < len(k.Func.Params) && k.Func.Params[i].Space == ir.Shared {
			bytes = ir.AlignUp(bytes, widestAccess) + int64(min(argument(arg), absurd))
		}
	}
	return int(bytes)
}

func (l *Launch) bindArguments() {
	l.SharedWindows = slices.Clone(l.shared)
	if n := len(l.shared); n > 0 && l.shared[n-1].Var.Dynamic {
		l.SharedWindows[n-1].Size = int64(l.DynamicSharedBytes)
	}
	l.SharedBytes = l.StaticSharedBytes + int64(l.DynamicSharedBytes)
	for i, p := range l.Func.Params {
		arg := l.Args[i]
		value := argument(arg)
		switch {
		case p.Aggregate():
			value = (memory.FirstParam + memory.ID(len(l.ParamWindows))).Base()
			v := &ir.Var{Name: p.Name, Space: ir.ParamSpace, CType: p.CType, Pos: p.Value.Pos}
			l.ParamWindows = append(l.ParamWindows, Window{v, int64(len(l.ParamBytes.Data)), int64(len(arg))})
			l.ParamBytes.Data = append(append(l.ParamBytes.Data, arg...), make([]byte, -len(arg)&(widestAccess-1))...)
		case p.Space == ir.Shared:
			window := Window{&ir.Var{Name: p.Name, Space: ir.Shared, Pos: p.Value.Pos}, ir.AlignUp(l.SharedBytes, widestAccess), int64(value)}
			value = (memory.FirstShared + memory.ID(len(l.SharedWindows))).Base()
			l.SharedWindows, l.SharedBytes = append(l.SharedWindows, window), window.Offset+window.Size
		case len(arg) > 0 && len(arg) < wordBytes && p.CType != nil && p.CType.Kind == ctype.Int:
			value = signExtend(value, int64(len(arg)))
		}
		l.Params = append(l.Params, value&p.Value.Type.Mask())
	}
	l.ParamBytes.Written(0, int64(len(l.ParamBytes.Data)))
	for _, window := range l.ParamWindows {
		if l.ParamBytes.AnyVouched() && window.Var.CType != nil {
			doubtNumbers(&l.ParamBytes, window.Offset, window.Var.CType)
		}
	}
}

// named yields the live regions that the launch's arguments point into, and those of its variables.
func (l *Launch) named(yield func(*memory.Region) bool) {
	for _, region := range l.globals {
		if region != nil && !yield(region) {
			return
		}
	}
	for _, arg := range l.Args {
		for word := range slices.Chunk(arg, slotBytes) {
			if region := l.Space.Find(argument(word)); region != nil && !region.Freed && !yield(region) {
				return
			}
		}
	}
}

func (l *Launch) failed() bool { return l.lastBlock.Load() < math.MaxInt64 }

// Abort makes all workers stop soon.
func (l *Launch) Abort() { l.lastBlock.Store(-1) }

func (l *Launch) noteFault(s sighting) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if s.by.Block < l.lastBlock.Load() {
		l.fault = s
		l.lastBlock.Store(s.by.Block)
	}
}

func (l *Launch) noteInterrupt(pos source.Pos, by sanitize.Thread) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.interrupt == "" {
		l.interrupt = " in " + l.Name(by)
		if pos.Valid() {
			l.interrupt = fmt.Sprintf(" at %v,%s", pos, l.interrupt)
		}
	}
}

// gather takes what a worker has found, and reports whether that ends the blocks which run ahead.
func (l *Launch) gather(w *Worker) (recorded bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.workers, l.stuck, l.epoch = l.workers-1, 0, l.epoch+1
	l.sightings, l.output = append(l.sightings, w.sightings...), append(l.output, w.output...)
	if l.gatherSpoiled(w); w.survey != nil {
		l.surveys = append(l.surveys, w.survey)
	}
	if l.record == nil {
		return false
	}
	w.counter.AddTo(l.record.Traffic)
	for number, runs := range w.Runs {
		if b := l.Blocks[number]; runs.Warps > 0 {
			l.record.Runs[b] = trace.Runs{Warps: l.record.Runs[b].Warps + runs.Warps, Threads: l.record.Runs[b].Threads + runs.Threads}
		}
	}
	for region, wrote := range w.touched {
		l.touched[region] = l.touched[region] || wrote
	}
	l.pathsEnded += w.paths
	return w.paths > 0 && l.pathsEnded == l.ahead.length
}

// Outcome is what a launch did.
type Outcome struct {
	// Findings is in source order, with Fault last.
	Findings []*diag.Finding
	// Withheld holds those that wait in the buffers which the launch has spoiled.
	Withheld []*diag.Finding
	// Fault is the finding that aborted the launch, if any.
	Fault *diag.Finding
	// Reach is set if a survey was asked for.
	Reach *sanitize.Reach
	// Trace is set if it was asked for and the launch finished.
	Trace *trace.Launch
}

// Finish writes what the kernel printed, once all workers are closed. An error
// wraps that of the launch's context.
func (l *Launch) Finish(stdout io.Writer) (Outcome, error) {
	if stdout != nil {
		l.writeOutput(stdout)
	}
	var findings sanitize.Findings
	if l.watch != nil {
		l.watch.Finish(&findings, !l.Sample && !l.failed() && l.ctx.Err() == nil)
	}
	withheld := l.sortSightings(&findings)
	l.spoilBuffers(withheld)
	outcome := Outcome{Findings: findings.Sorted(), Withheld: withheld, Fault: l.fault.finding}
	if l.Survey {
		outcome.Reach = sanitize.Join(l.surveys)
	}
	switch {
	case outcome.Fault != nil:
		outcome.Findings = append(outcome.Findings, outcome.Fault)
	case l.ctx.Err() != nil:
		return outcome, fmt.Errorf("interrupted in the kernel %s%s: %w", l.Func.Name, l.interrupt, l.ctx.Err())
	case l.record != nil:
		l.unsetSampled()
		outcome.Trace = l.endPaths()
	}
	return outcome, nil
}

func (l *Launch) writeOutput(stdout io.Writer) {
	slices.SortStableFunc(l.output, func(a, b printed) int { return cmp.Compare(a.block, b.block) })
	var text []byte
	for _, p := range l.output {
		if p.block <= l.lastBlock.Load() {
			text = append(text, p.text...)
		}
	}
	if l.outputBytes.Load() > maxOutputBytes {
		text = fmt.Appendf(text, "\n[the kernel printed more than %d MiB, and the rest was dropped]\n", maxOutputBytes>>20)
	}
	if len(text) > 0 {
		_, _ = stdout.Write(text) // A kernel cannot tell that its output was lost.
	}
}
