// Package driver loads modules into emulated memory, runs their kernels on all
// cores, and runs host code.
package driver

import (
	"context"
	"errors"
	"io"

	"warpbook/devices"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/source"
)

var errPending = errors.New("the driver is not linked yet")

// Options say how code is run.
type Options struct {
	// BoundsOnly leaves out the checks for races and unset values.
	BoundsOnly bool
	// MaxThreads caps the cores in use, unless it is zero.
	MaxThreads int
	// Progress, if set, is called now and then during a long launch.
	Progress func(kernel string, doneBlocks, totalBlocks int64)
}

// Module is device code with its variables in memory.
type Module struct {
	IR    *ir.Module
	Space *memory.Space
}

// Load gives a module's variables their memory. A variable whose Symbol is in
// kept takes that region, as it is, if it is declared alike. The others are
// added to kept, unless that is nil, and what they replace there is freed.
func Load(space *memory.Space, code *ir.Module, kept map[string]*memory.Region) (*Module, error) {
	return nil, errPending
}

// Variable returns the region of a __device__, __managed__ or __constant__ variable, or nil.
func (m *Module) Variable(symbol string) *memory.Region { return nil }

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
	// Clock is what clock() reads as the kernel starts.
	Clock int64
}

// Result is what a launch did.
type Result struct {
	// Findings is in source order, with Fault last.
	Findings []*diag.Finding
	// Fault is the finding that refused or aborted the launch, if any.
	Fault *diag.Finding
	// Misfit is set if the launch was refused.
	Misfit *devices.Misfit
	// Trace is set if it was asked for and the launch finished.
	Trace *trace.Launch
}

// Fit returns what a launch asks of its device.
func (m *Module) Fit(l *Launch) devices.Launch { return devices.Launch{} }

// Launch runs a kernel. An error wraps ctx's, and says where the kernel was,
// or else reports a bug of the emulator's.
func (m *Module) Launch(ctx context.Context, l *Launch) (Result, error) { return Result{}, errPending }

// Call is host code's call of a function that Go provides.
type Call struct {
	Func *ir.Func
	// Args is good only during the call.
	Args []uint64
	// Pos is the innermost place in the user's own source.
	Pos source.Pos
}

// External is a function that Go provides. An error ends the program, and comes
// back from Process.Call; a *diag.Finding is also reported, at the call.
type External func(*Call) (uint64, error)

// Process is host code with its variables in memory.
type Process struct{ Space *memory.Space }

// Start loads host code, which may name the variables of device. That may be nil.
// bind is asked once for each bodiless function that is called, and returns nil
// if it has none.
func Start(space *memory.Space, host *ir.Module, device *Module, bind func(*ir.Func) External, options Options) (*Process, error) {
	return nil, errPending
}

// Call runs a function, and may be used from within an External. An error is
// a fatal *diag.Finding, an External's own, or wraps ctx's.
func (p *Process) Call(ctx context.Context, f *ir.Func, args ...uint64) (uint64, error) {
	return 0, errPending
}

// Func returns the function or kernel at an address, or nil.
func (p *Process) Func(address uint64) *ir.Func { return nil }

// Report adds a finding, or counts it with an earlier one of its kind and place.
func (p *Process) Report(f *diag.Finding) {}

// Findings returns what has been reported, in the order of first sight.
func (p *Process) Findings() []*diag.Finding { return nil }
