package driver

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"warpbook/devices"
	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/sanitize"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/source"
)

// CUDA's defaults for cudaLimitStackSize and cudaLimitMallocHeapSize.
const (
	defaultStackBytes = 1 << 10
	defaultHeapBytes  = 8 << 20
)

// Launch asks for one run of a kernel.
type Launch struct {
	Options
	Kernel      *ir.Func
	Device      *devices.Device
	Grid, Block [3]int
	// Args holds the bytes of each parameter.
	Args               [][]byte
	DynamicSharedBytes int
	// Registers and LocalBytes are what the compiler found that a thread needs.
	Registers, LocalBytes int
	// SharedOptIn is the total that cudaFuncSetAttribute has allowed a block.
	// StackBytes and HeapBytes are cudaDeviceSetLimit's. Zero means the default.
	SharedOptIn           int
	StackBytes, HeapBytes int64
	// Pos is that of the launch in the source, if it has one.
	Pos source.Pos
	// Stdout receives what the kernel prints, in the order of its blocks.
	Stdout io.Writer
	// Trace is nil if nothing is to be counted.
	Trace *trace.Request
	// Sample runs only Trace.Blocks, and leaves what they write to unset.
	Sample bool
	// Withhold keeps back findings on results that may never be used, as emu.Config describes.
	Withhold bool
	// Survey asks for the memory that the launch touches.
	Survey bool
	// Clock is what clock() reads as the kernel starts.
	Clock int64
}

// Result is what a launch did.
type Result struct {
	// Outcome's Fault may also be the finding that refused the launch.
	emu.Outcome
	// Misfit is set if the launch was refused.
	Misfit *devices.Misfit
	// Tier names the executor that ran it.
	Tier string
}

func (m *Module) kernel(f *ir.Func) *kernel {
	if m.kernels[f] == nil {
		m.kernels[f] = &kernel{Kernel: m.image.Prepare(f)}
	}
	return m.kernels[f]
}

// Fit returns what a launch asks of its device.
func (m *Module) Fit(l *Launch) devices.Launch {
	return devices.Launch{
		Grid: l.Grid, Block: l.Block, Registers: l.Registers, LocalBytes: l.LocalBytes,
		SharedBytes: m.kernel(l.Kernel).SharedBytes(l.DynamicSharedBytes, l.Args),
		SharedOptIn: l.SharedOptIn, MaxThreads: l.Kernel.Bounds.MaxThreads,
	}
}

// Launch runs a kernel. An error wraps ctx's, and says where the kernel was, or
// else says why it could not be run.
func (m *Module) Launch(ctx context.Context, l *Launch) (Result, error) {
	if len(l.Args) != len(l.Kernel.Params) {
		return Result{}, fmt.Errorf("%s takes %d arguments, but was given %d", l.Kernel.Name, len(l.Kernel.Params), len(l.Args))
	}
	fit := m.Fit(l)
	if misfit := l.Device.Fit(fit); misfit != nil {
		return refusal(l, misfit), nil
	}
	k := m.kernel(l.Kernel)
	if k.Uses(ir.OpMalloc) {
		m.Space.OpenHeap(cmp.Or(l.HeapBytes, defaultHeapBytes))
	}
	defer m.nameBuffers(l)()
	defer m.Space.Interruptible(ctx.Done())()
	run := k.Start(ctx, emu.Config{
		Shape: sanitize.Shape{Grid: l.Grid, Block: l.Block}, Space: m.Space, Device: l.Device, Usage: fit.Usage(),
		Args: l.Args, DynamicSharedBytes: l.DynamicSharedBytes, StackBytes: cmp.Or(l.StackBytes, defaultStackBytes),
		BoundsOnly: l.BoundsOnly, Withhold: l.Withhold, Survey: l.Survey, Trace: l.Trace, Sample: l.Sample && l.Trace != nil, Clock: l.Clock, Progress: l.Progress,
	})
	tier, runBlocks, err := k.executor(run, l.Tier)
	if err != nil {
		return Result{}, err
	}
	spread(run, run.Divide(min(runtime.GOMAXPROCS(0), cmp.Or(l.MaxThreads, math.MaxInt))), runBlocks)
	outcome, err := run.Finish(l.Stdout)
	return Result{Outcome: outcome, Tier: tier}, err
}

// nameBuffers has findings call each buffer as the kernel does, until the result is called.
func (m *Module) nameBuffers(l *Launch) (restore func()) {
	var named []*memory.Region
	for i, param := range l.Kernel.Params {
		if param.CType == nil || param.CType.Kind != ctype.Pointer || len(l.Args[i]) < 8 {
			continue
		}
		if address := memory.Get(l.Args[i], 8); address&memory.OffsetMask == 0 {
			if r := m.Space.Find(address); r != nil && r.Kind >= memory.Pinned {
				r.Params, named = append(r.Params, &l.Kernel.Params[i]), append(named, r)
			}
		}
	}
	return func() {
		for _, r := range named {
			r.Params = r.Params[:0]
		}
	}
}

func refusal(l *Launch, misfit *devices.Misfit) Result {
	finding := &diag.Finding{
		Kind: diag.Launch, Pos: cmp.Or(l.Pos, l.Kernel.Pos), Kernel: l.Kernel.Name, Count: 1,
		Message: fmt.Sprintf("%s cannot be launched: %s", l.Kernel.Name, misfit.Message), Help: misfit.Help,
	}
	return Result{Outcome: emu.Outcome{Findings: []*diag.Finding{finding}, Fault: finding}, Misfit: misfit}
}

// spread runs a launch on several cores, this goroutine's among them. A panic on
// any stops the others, and is then raised here, where it can be recovered.
func spread(run *emu.Launch, cores int, runBlocks func(*emu.Worker)) {
	panics := make(chan workerPanic, cores)
	work := func(core int) {
		defer func() {
			if r := recover(); r != nil {
				run.Abort()
				panics <- workerPanic{r, debug.Stack()}
			}
		}()
		run.Work(core, runBlocks)
	}
	var others sync.WaitGroup
	for core := 1; core < cores; core++ {
		others.Go(func() { work(core) })
	}
	work(0)
	if others.Wait(); len(panics) > 0 {
		panic(<-panics)
	}
}

// workerPanic carries a panic's first stack to where it is recovered.
type workerPanic struct {
	value any
	stack []byte
}

func (p workerPanic) String() string {
	if os.Getenv("WARPBOOK_TRACEBACK") == "" {
		return fmt.Sprint(p.value)
	}
	return fmt.Sprintf("%v\n%s", p.value, p.stack)
}
