// Package host runs a program's main, and is the part of the C library and of the
// CUDA runtime that the built-in headers leave without a body.
//
// Device work runs at once, in the order in which it is issued. Streams and
// events only decide when it counts as having happened, on a modelled timeline
// that the program's clocks read.
//
//   - call.go binds the functions by name, and errors.go and codes.go hold the runtime's way of failing.
//   - The C library is libc.go, format.go, calendar.go and stdio.go, which rests on file.go, window.go and screen.go.
//   - The runtime is device.go, attributes.go, hints.go, memory.go, copy.go, box.go, symbol.go,
//     kernel.go, launch.go, stream.go and event.go.
//   - clock.go and schedule.go are the host's and the device's sides of the timeline, and
//     order.go finds the races that it allows.
package host

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"warpbook/devices"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/driver"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/timing"
	"warpbook/engine/profile"
)

// Program is host code and all that it runs with.
type Program struct {
	Code    *ir.Module
	Options driver.Options
	GPU     GPU
	// Args starts with the program's name.
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// GPU is the device that a program sees.
type GPU struct {
	Device  *devices.Device
	Module  *driver.Module
	Kernels map[*ir.Func]*profile.Kernel
	// Simulator times copies. It is the one that times launches.
	Simulator *timing.Simulator
	// Launch runs and profiles a kernel. The profile is nil if the launch was refused.
	Launch func(*driver.Launch) (driver.Result, *profile.Launch, error)
}

// The statuses that a shell reports for a program killed by a signal.
const (
	statusAbort    = 128 + 6
	statusDivision = 128 + 8
	statusSegfault = 128 + 11
)

// process is a running program.
type process struct {
	Program
	ctx     context.Context
	space   *memory.Space
	machine *driver.Process
	// call is the one being served.
	call driver.Call
	// initialValues is what cudaDeviceReset restores.
	initialValues map[*memory.Region]func()
	// dynamicShared and carveouts hold what cudaFuncSetAttribute has set for each kernel, which outlasts a reset.
	dynamicShared, carveouts map[*ir.Func]int
	attributes               [attributeCount]int
	// withheld holds the last launch's findings on results that it computed from unset values.
	withheld []*diag.Finding

	libc
	stdio
	cuda
	timeline
}

// exited ends a program that has chosen its status.
type exited int

func (exited) Error() string { return "the program has exited" }

// Run runs a program to its end. The error wraps ctx's if it was interrupted,
// and the findings are then those so far.
func Run(ctx context.Context, program Program) (status int, findings []*diag.Finding, err error) {
	p := &process{Program: program, ctx: ctx, space: program.GPU.Module.Space, initialValues: saveVariables(program.GPU.Module)}
	p.space.Abandoned = ctx.Done()
	p.libc = libc{literals: map[string]address{}, environment: map[string]string{}}
	p.attributes = attributes(p.GPU.Device)
	p.dynamicShared, p.carveouts = map[*ir.Func]int{}, map[*ir.Func]int{}
	p.openStandardFiles()
	p.resetRuntime()
	if p.machine, err = driver.Start(p.space, p.Code, p.GPU.Module, p.bind, p.Options); err != nil {
		return 0, nil, err
	}
	p.startClock()
	err = p.guard(driver.Call{}, p.runMain)
	err = cmp.Or(p.guard(driver.Call{}, p.reportLostOutput), err)

	var exit exited
	var fatal *diag.Finding
	switch {
	case errors.As(err, &exit):
		status, err = int(exit), nil
	case errors.As(err, &fatal) && fatal.Division:
		status, err = statusDivision, nil
	case errors.As(err, &fatal) && fatal.Kind == diag.Assert:
		status, err = statusAbort, nil
	case errors.As(err, &fatal):
		status, err = statusSegfault, nil
	}
	p.disclose(p.space.Unreported(p.withheld))
	return status, p.findings(), errors.Join(err, p.closeFiles())
}

func (p *process) runMain() {
	p.errnoAt = p.allocate(4)
	p.setErrno(0)
	argv := p.allocate(8 * int64(len(p.Args)+1))
	for i, arg := range p.Args {
		p.store(argv+8*address(i), 8, p.newString(arg))
	}
	p.store(argv+8*address(len(p.Args)), 8, 0)
	_, err := p.machine.Call(p.ctx, p.Code.Func("__warpbook_start"), uint64(len(p.Args)), argv)
	p.stop(err)
}

// disclose reports findings that were withheld in case their launch was a warm-up.
// It was not if its results are copied, or if no other launch follows it.
func (p *process) disclose(findings []*diag.Finding) {
	for _, f := range findings {
		p.machine.Report(f)
	}
	if len(findings) > 0 {
		p.withheld = nil
	}
}

// findings puts unnoticed failures first, as the likely cause of the rest. Once a
// launch has been aborted its outputs are bound to be unset, which is no news.
func (p *process) findings() []*diag.Finding {
	found := slices.Clone(p.machine.Findings())
	if at := slices.Index(found, p.fault); at >= 0 {
		later := slices.DeleteFunc(found[at:], func(f *diag.Finding) bool { return f.Kind == diag.Uninitialized })
		found = found[:at+len(later)]
	}
	return slices.Concat(p.unnoticed, found)
}
