package engine

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"weak"

	"warpbook/devices"
	"warpbook/engine/ctype"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/driver"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/profile"
)

// Machine is an emulated GPU with its memory, which outlives any one Program
// or device. Its methods are safe for concurrent use, and run one at a time.
type Machine struct {
	// Settings may be changed between calls, MaxMemoryBytes aside.
	Settings Settings

	mutex    sync.Mutex
	space    *memory.Space
	launcher launcher
	// These refer weakly, so that what users have dropped can be freed.
	buffers map[*memory.Region]weak.Pointer[Buffer]
	modules map[weak.Pointer[Program]]*driver.Module
	// variables holds device variables by symbol, for later programs to take over.
	variables map[string]*memory.Region
	// uncollectedBytes is how much has been allocated since garbage was last sought.
	uncollectedBytes int64
}

// NewMachine returns a machine with no buffers.
func NewMachine(settings Settings) *Machine {
	m := &Machine{
		Settings: settings, space: settings.newSpace(devices.Default()),
		buffers:   map[*memory.Region]weak.Pointer[Buffer]{},
		modules:   map[weak.Pointer[Program]]*driver.Module{},
		variables: map[string]*memory.Region{},
	}
	runtime.AddCleanup(m, (*memory.Space).Close, m.space)
	return m
}

// Admit returns an error if one of p's device variables could never be loaded.
func (m *Machine) Admit(p *Program) error {
	room := min(p.Options.Device.Memory.Bytes, m.space.Limit())
	for _, v := range p.device.Vars {
		if v.Size > room && v.Space == ir.Global {
			return fmt.Errorf("%v: %w: %s takes %d MiB, and there is room for %d MiB", v.Pos, memory.ErrExhausted, v.Name, v.Size>>20, room>>20)
		}
	}
	return nil
}

// Bound limits later allocations to the memory of a board.
func (m *Machine) Bound(device *devices.Device) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.space.BoardBytes = device.Memory.Bytes
}

// load returns p's module, loading it again if a later program has replaced one of its variables.
func (m *Machine) load(p *Program) (*driver.Module, error) {
	module := m.modules[weak.Make(p)]
	if module != nil && !slices.ContainsFunc(p.device.Vars, func(v *ir.Var) bool {
		region := module.Variable(v.Symbol)
		return region != nil && region.Freed
	}) {
		return module, nil
	}
	m.dropUnreachable()
	module, err := driver.Load(m.space, p.device, m.variables)
	if err == nil {
		m.modules[weak.Make(p)] = module
	}
	return module, err
}

// Variable returns the storage of one of p's __device__ or __constant__
// variables. It keeps its contents for every later Program that declares it alike.
func (m *Machine) Variable(p *Program, name string) (*Buffer, *ctype.Type, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	module, err := m.load(p)
	if err != nil {
		return nil, nil, err
	}
	for v := range p.variables {
		if v.Name == name {
			return &Buffer{Name: name, machine: m, region: module.Variable(v.Symbol)}, v.CType, nil
		}
	}
	err = fmt.Errorf("there is no __device__ or __constant__ variable named %s", name)
	if names := p.Variables(); names != nil {
		err = fmt.Errorf("%w, only %s", err, strings.Join(names, ", "))
	}
	return nil, nil, err
}

// Snapshot is the contents of all of a machine's memory at one time.
type Snapshot struct {
	machine  *Machine
	restores []func()
}

// Snapshot records every buffer and device variable.
func (m *Machine) Snapshot() (*Snapshot, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.uncollectedBytes > collectionBytes/16 {
		m.collect()
	}
	var bytes int64
	for region := range m.space.Regions {
		if region.Touched() {
			bytes += region.Size
		}
	}
	if spare := m.space.Spare(); bytes > spare {
		return nil, fmt.Errorf("%w: a copy of the buffers needs %d bytes, and %d are free", memory.ErrExhausted, bytes, spare)
	}
	s := &Snapshot{machine: m}
	for region := range m.space.Regions {
		s.restores = append(s.restores, region.Save())
	}
	return s, nil
}

// Restore puts back the recorded contents of those that still exist.
func (s *Snapshot) Restore() {
	s.machine.mutex.Lock()
	defer s.machine.mutex.Unlock()
	for _, restore := range s.restores {
		restore()
	}
	s.machine.launcher.simulator.Flush()
}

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
	m.mutex.Lock()
	defer m.mutex.Unlock()
	module, err := m.load(k.program)
	if err != nil {
		return nil, err
	}
	result, launched, err := m.launcher.launch(ctx, m.Settings, k.program, module, &driver.Launch{
		Kernel: k.entry, Grid: l.Grid, Block: l.Block, Args: l.Args, Stdout: l.Stdout,
		DynamicSharedBytes: l.DynamicSharedBytes, SharedOptIn: k.Device.Shared.PerBlockOptIn,
	})
	if err == nil && result.Fault != nil {
		err = result.Fault
	}
	return launched, err
}
