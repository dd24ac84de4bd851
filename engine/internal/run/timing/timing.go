// Package timing models how long a launch would take on a real device.
package timing

import (
	"warpbook/devices"
	"warpbook/engine/internal/back/mir"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/profile"
)

// Simulator models the work given to one machine, and remembers what that
// leaves in L2. The zero value has empty caches. It is not safe for concurrent use.
type Simulator struct{}

// Flush empties the caches.
func (s *Simulator) Flush() {}

// Launch is what is known of a launch before it runs. Its device is Kernel.Device.
type Launch struct {
	Kernel *profile.Kernel
	Func   *ir.Func
	// Code holds the machine code of Func and all that it calls.
	Code               map[*ir.Func]*mir.Func
	Grid, Block        [3]int
	DynamicSharedBytes int
	// Sample says that only the requested blocks will run.
	Sample bool
}

// Plan is a launch that is waiting for its trace.
type Plan struct {
	// Request says what the executor must record.
	Request trace.Request
}

// Plan chooses what to record of a launch. The launch need not fit its device.
func (s *Simulator) Plan(l Launch) *Plan { return &Plan{trace.Request{Blocks: []int64{0}}} }

// Finish models the launch that t records.
func (p *Plan) Finish(t *trace.Launch) *profile.Model { return &profile.Model{} }

// Place is one end of a copy.
type Place struct {
	Memory Memory
	// Address is the physical address of device memory.
	Address uint64
}

// Memory is a kind of memory that a copy can reach.
type Memory uint8

// The kinds of memory.
const (
	Pageable Memory = iota
	Pinned
	DeviceMemory
)

// Copy returns the microseconds that a cudaMemcpy takes.
func (s *Simulator) Copy(d *devices.Device, to, from Place, bytes int64) float64 { return 0 }

// Fill returns the microseconds that a cudaMemset at a physical address takes.
func (s *Simulator) Fill(d *devices.Device, address uint64, bytes int64) float64 { return 0 }

// Overheads are the fixed costs, in microseconds, that timers see around device work.
type Overheads struct {
	// Submit is the host's time in a launch or another asynchronous call.
	Submit float64
	// Event is the device's time to record an event.
	Event float64
	// Synchronize is the time from the end of the device's work until a waiting host goes on.
	Synchronize float64
}

// OverheadsOf returns a device's overheads.
func OverheadsOf(d *devices.Device) Overheads { return Overheads{} }
