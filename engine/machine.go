package engine

import (
	"context"
	"io"

	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/profile"
)

// Settings say how code is run. The zero value checks and models everything,
// on every core, with the fastest tier.
type Settings struct {
	BoundsOnly bool // --check=bounds
	NoTiming   bool // --timing=off
	Sample     bool // --sample
	// Tier is "", "auto", "go", "avx2" or "avx512".
	Tier string
	// MaxThreads and MaxMemoryBytes cap the use of the host. Zero means no cap.
	MaxThreads     int
	MaxMemoryBytes int64
	// Progress, if set, is called now and then during a long launch.
	Progress func(kernel string, doneBlocks, totalBlocks int64)
}

// Machine is an emulated GPU with its memory, which outlives any one Program
// or device. Its methods are safe for concurrent use, and run one at a time.
type Machine struct {
	// Settings may be changed between calls, MaxMemoryBytes aside.
	Settings Settings
}

// NewMachine returns a machine with no buffers.
func NewMachine(settings Settings) *Machine { return &Machine{Settings: settings} }

// Buffer is an allocation in device memory. It is freed once unreachable.
type Buffer struct {
	// Name is what findings call the buffer. It may be changed.
	Name string
}

// Alloc returns a buffer whose bytes are unset.
func (m *Machine) Alloc(bytes int64) (*Buffer, error) { return nil, errPending }

// Variable returns the storage of one of p's __device__ or __constant__
// variables. It keeps its contents for every later Program that declares it alike.
func (m *Machine) Variable(p *Program, name string) (*Buffer, *ctype.Type, error) {
	return nil, nil, errPending
}

// Address returns the pointer that kernels see.
func (b *Buffer) Address() uint64 { return 0 }

// Size returns the length in bytes.
func (b *Buffer) Size() int64 { return 0 }

// Write copies data into the buffer at offset.
func (b *Buffer) Write(offset int64, data []byte) error { return errPending }

// Read fills data from the buffer at offset.
func (b *Buffer) Read(offset int64, data []byte) error { return errPending }

// Unset returns the stretches of the buffer that nothing has written, or that
// a sampled launch left incomplete, as pairs of start and end offsets.
func (b *Buffer) Unset() [][2]int64 { return nil }

// Free releases the buffer. A later use of it is an error or a finding.
func (b *Buffer) Free() {}

// Snapshot is the contents of all of a machine's memory at one time.
type Snapshot struct{}

// Snapshot records every buffer and device variable.
func (m *Machine) Snapshot() (*Snapshot, error) { return nil, errPending }

// Restore puts back the recorded contents of those that still exist.
func (s *Snapshot) Restore() {}

// Launch asks for one run of a kernel.
type Launch struct {
	Grid, Block        [3]int
	DynamicSharedBytes int
	// Args holds the bytes of each of the kernel's Params.
	Args [][]byte
	// Stdout receives what the kernel prints.
	Stdout io.Writer
}

// Launch runs a kernel. The error is a *diag.Finding if the launch was refused
// or aborted, and wraps ctx's if it was interrupted. Findings that let the
// launch finish are only in its profile, which is nil if it never started.
func (m *Machine) Launch(ctx context.Context, k *Kernel, l Launch) (*profile.Launch, error) {
	return nil, errPending
}

// Process is what a whole program runs with.
type Process struct {
	// Args starts with the program's name.
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Launched, if set, is called after each launch.
	Launched func(*profile.Launch)
}

// Outcome is how a whole program ended.
type Outcome struct {
	// ExitStatus is the program's own, or that of the signal it would have died of.
	ExitStatus int
	// Findings holds those of the host code and of every launch.
	Findings []*diag.Finding
}

// Run runs a program's main, in memory of its own. The error wraps ctx's if it
// was interrupted; the Outcome then still holds the findings so far.
func Run(ctx context.Context, p *Program, settings Settings, process Process) (Outcome, error) {
	return Outcome{}, errPending
}
