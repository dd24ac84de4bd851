package emu

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"warpbook/devices"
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
