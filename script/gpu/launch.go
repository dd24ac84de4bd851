package gpu

import (
	"fmt"
	"math"
	"reflect"

	"warpbook/engine"
	"warpbook/engine/diag"
	"warpbook/engine/profile"
	"warpbook/report"
)

// Dim3 is the shape of a grid or a block.
type Dim3 struct{ X, Y, Z int }

// Dim returns the shape x by y by z; y and z default to 1.
func Dim(x int, yz ...int) Dim3 {
	if len(yz) > 2 {
		fail("a Dim has at most three dimensions, not %d", 1+len(yz))
	}
	rest := [2]int{1, 1}
	copy(rest[:], yz)
	return Dim3{x, rest[0], rest[1]}
}

// Blocks returns how many blocks of the given size cover n threads.
func Blocks(n, block int) int {
	if block <= 0 {
		fail("a block cannot have %d threads", block)
	}
	return (n + block - 1) / block
}

// Shared is an argument of Launch that gives each block so many bytes of
// dynamic shared memory. In OpenCL it stands in the place of a __local pointer.
type Shared int

// A Run is the result of a launch.
type Run struct {
	// Kernel is the name, with any template arguments.
	Kernel string
	// Microseconds is modelled, with caches flushed first as a profiler does.
	Microseconds float64
	// Registers, the stack frame and the spills are those of one thread.
	Registers                                        int
	StackFrameBytes, SpillStoreBytes, SpillLoadBytes int
	// SharedBytes is the static and dynamic shared memory of one block.
	SharedBytes int
	// Occupancy is the share of an SM's warp slots in use, from 0 to 1.
	Occupancy float64
	// Counters are those of a profiler, such as GlobalLoadSectors.
	profile.Counters
	// Findings holds the races and reads of unset values. Any other bug fails the launch.
	Findings []*diag.Finding
	// Profile has every detail.
	Profile *profile.Launch
}

func newRun(l *profile.Launch) *Run {
	k := copyKernel(l.Kernel)
	l = new(*l)
	l.Kernel = k
	run := &Run{
		Kernel: k.Name, Registers: k.Registers, SharedBytes: k.SharedBytes + l.DynamicSharedBytes,
		StackFrameBytes: k.StackFrameBytes, SpillStoreBytes: k.SpillStoreBytes, SpillLoadBytes: k.SpillLoadBytes,
		Occupancy: l.Occupancy.Fraction(), Findings: l.Findings, Profile: l,
	}
	if l.Model != nil {
		run.Microseconds, run.Counters = math.Round(1000*l.Model.Microseconds)/1000, l.Model.Counters
	}
	return run
}

func (r *Run) String() string { return report.Launch(r.Profile).Text() }

// A request is the configuration and the arguments of a launch.
type request struct {
	grid, block [3]int
	args        []any
}

// A record remembers a launch, and who asked for it: Go, or a whole program.
type record struct {
	profile *profile.Launch
	request *request
	program *Module
	args    []string // of the program
}

func newRequest(grid, block any, args []any) *request {
	return &request{shape("grid", grid), shape("block", block), args}
}

func shape(what string, value any) [3]int {
	if d, ok := value.(Dim3); ok {
		return [3]int{d.X, d.Y, d.Z}
	}
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return [3]int{int(v.Int()), 1, 1}
	case v.CanUint():
		return [3]int{int(v.Uint()), 1, 1}
	default:
		panic(failure{fmt.Errorf("the %s must be an int or a gpu.Dim, not %s", what, describe(value))})
	}
}

// Launch is the package's Launch.
func (s *Session) Launch(kernel string, grid, block any, args ...any) *Run {
	r := newRequest(grid, block, args)
	progress := s.newMeter()
	s.meter.Store(progress)
	defer func() {
		s.meter.Store(nil)
		progress.finish(nil)
	}()
	l, bound := s.start(s.kernelFor(kernel, variant{device: s.Device()}, args), r)
	defer bound.release()
	bound.copyBack()
	s.remember(&record{profile: l, request: r})
	s.showFindings(l.Findings)
	return newRun(l)
}

// start runs a kernel. The caller releases the arguments.
func (s *Session) start(k *engine.Kernel, r *request) (l *profile.Launch, bound *arguments) {
	bound = &arguments{session: s, kernel: k}
	finished := false
	defer func() {
		if !finished {
			bound.release()
		}
	}()
	bound.bind(r.args)
	l, err := s.machine.Launch(s.context(), k, engine.Launch{
		Grid: r.grid, Block: r.block, DynamicSharedBytes: bound.sharedBytes, Args: bound.values, Stdout: s.output().Stdout(),
	})
	if l != nil && s.config.Launched != nil {
		s.config.Launched(l)
	}
	check(err)
	finished = true
	return l, bound
}

func (s *Session) remember(r *record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last, s.launches[r.profile.Kernel.Symbol] = r, r
}

func (s *Session) showFindings(findings []*diag.Finding) {
	for _, f := range findings {
		s.showOnce(fmt.Sprint(f.Kind, f.Pos, f.Other), report.Findings([]*diag.Finding{f}))
	}
}

// Execute runs the main of a whole program, in memory of its own.
func (s *Session) Execute(m *Module, process engine.Process) (engine.Outcome, error) {
	progress, launched := s.newMeter(), process.Launched
	defer progress.finish(nil)
	settings := s.machine.Settings
	settings.Progress = progress.advance
	process.Launched = func(l *profile.Launch) {
		progress.restart()
		s.remember(&record{profile: l, program: m, args: process.Args})
		for _, notify := range []func(*profile.Launch){launched, s.config.Launched} {
			if notify != nil {
				notify(l)
			}
		}
	}
	return engine.Run(s.context(), m.Program, settings, process)
}
