// Package sanitize finds races in the events of a launch, and gathers findings.
package sanitize

import (
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// Kernel is what can be known of a kernel's accesses before any launch.
type Kernel struct{ sites *trace.Sites }

// NewKernel studies a kernel. The result serves any number of launches.
func NewKernel(sites *trace.Sites) *Kernel { return &Kernel{sites} }

// Config describes a launch.
type Config struct {
	Shape
	Space *memory.Space
	// Threads is trace.Layout of the block.
	Threads []trace.Threads
	// Args holds the bytes of each parameter.
	Args [][]byte
	// Variable returns the region of a __device__, __managed__ or __constant__ variable.
	Variable func(*ir.Var) *memory.Region
	// Shared describes the variable with an ID from memory.FirstShared up.
	// All extern __shared__ arrays must have one ID.
	Shared func(memory.ID) memory.Object
}

// Launch watches one launch for races.
type Launch struct{ kernel *Kernel }

// Start begins to watch a launch.
func (k *Kernel) Start(c Config) *Launch { return &Launch{k} }

// Serial reports whether blocks may order their accesses through fences and
// atomics. All must then run on one Worker, which reads a block's log before
// another block runs.
func (l *Launch) Serial() bool { return false }

// Watches reports whether the events of a site matter to races in this launch.
func (l *Launch) Watches(site uint32) bool { return true }

// Worker watches the blocks that one goroutine runs.
type Worker struct{}

// NewWorker returns a worker. It may be called from any goroutine.
func (l *Launch) NewWorker() *Worker { return &Worker{} }

// Block watches one block.
type Block struct{}

// Begin starts on the block with a linear index. Several may be open at once.
func (w *Worker) Begin(index int64) *Block { return &Block{} }

// Read takes the block's next events. The log is the caller's to reset.
func (b *Block) Read(log *trace.Log) {}

// End says that the block has finished or been aborted, and its log has been read.
func (b *Block) End() {}

// Finish adds the launch's races to findings, once all workers are idle.
func (l *Launch) Finish(findings *Findings) {}
