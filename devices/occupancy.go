package devices

import (
	"fmt"
	"math"
)

// Usage is what one block of a kernel asks of an SM.
type Usage struct {
	Threads int
	// Registers is for one thread.
	Registers int
	// SharedBytes is static and dynamic shared memory together.
	SharedBytes int
}

// Warps returns the number of warps in a block.
func (u Usage) Warps() int { return ceilDiv(u.Threads, WarpSize) }

// Resource is something of which an SM can run out.
type Resource string

// The resources that limit occupancy.
const (
	WarpSlots    Resource = "warps"
	RegisterFile Resource = "registers"
	SharedMemory Resource = "shared memory"
	BlockSlots   Resource = "block slots"
)

// Unlimited is the Blocks of a Limit on a resource that the kernel does not use.
const Unlimited = math.MaxInt32

// Limit is the number of blocks that one resource has room for.
type Limit struct {
	Resource Resource
	Blocks   int
	// Working is the arithmetic, with each rounding.
	Working string
}

// Occupancy says how full a kernel keeps an SM.
type Occupancy struct {
	// Blocks and Warps are resident on one SM at once; zero if a block does not fit.
	Blocks, Warps int
	MaxWarps      int
}

// Fraction returns the share of the SM's warp slots in use.
func (o Occupancy) Fraction() float64 { return float64(o.Warps) / float64(max(o.MaxWarps, 1)) }

// Occupancy returns how many blocks of usage u an SM holds. It takes a kernel
// to have opted in to large shared memory, if it needs to.
func (d *Device) Occupancy(u Usage) Occupancy {
	blocks := Unlimited
	for _, rule := range rules {
		blocks = min(blocks, rule.blocks(d, u, nil))
	}
	return Occupancy{Blocks: blocks, Warps: blocks * u.Warps(), MaxWarps: d.WarpsPerSM()}
}

// OccupancyLimits explains Occupancy. The limits with the fewest blocks are those that bind.
func (d *Device) OccupancyLimits(u Usage) []Limit {
	limits := make([]Limit, len(rules))
	for i, rule := range rules {
		var w working
		blocks := rule.blocks(d, u, &w)
		limits[i] = Limit{rule.resource, blocks, string(w)}
	}
	return limits
}

// Binding returns the resources that keep more blocks of usage u off an SM.
func (d *Device) Binding(u Usage) []Resource {
	var binding []Resource
	blocks := d.Occupancy(u).Blocks
	for _, rule := range rules {
		if rule.blocks(d, u, nil) == blocks {
			binding = append(binding, rule.resource)
		}
	}
	return binding
}

// MaxRegisters returns the most registers a thread may have for an SM to hold
// the given number of blocks, as __launch_bounds__ asks; zero if none will do.
func (d *Device) MaxRegisters(threads, blocks int) int {
	registers := d.Registers.PerThread
	for registers > 0 && d.blocksByRegisters(Usage{Threads: threads, Registers: registers}, nil) < max(blocks, 1) {
		registers--
	}
	return registers
}

// LargestBlock returns the most threads a block may have at the given registers a thread.
func (d *Device) LargestBlock(registers int) int {
	threads := roundDown(d.Limits.ThreadsPerBlock, WarpSize)
	for threads > 0 && d.blocksByRegisters(Usage{Threads: threads, Registers: registers}, nil) == 0 {
		threads -= WarpSize
	}
	return threads
}

// working collects the steps of a rule. Rules explain as they compute, so the
// two cannot drift apart; a nil working skips the words.
type working string

func (w *working) say(format string, numbers ...int) {
	if w == nil {
		return
	}
	args := make([]any, len(numbers))
	for i, n := range numbers {
		args[i] = n
	}
	*w += working(fmt.Sprintf(format, args...))
}

func (w *working) roundUp(n, unit int) int {
	rounded := roundUp(n, unit)
	if rounded != n {
		w.say(", rounded up to %d (a multiple of %d)", rounded, unit)
	}
	return rounded
}

var rules = [...]struct {
	resource Resource
	blocks   func(*Device, Usage, *working) int
}{
	{WarpSlots, (*Device).blocksByWarps},
	{RegisterFile, (*Device).blocksByRegisters},
	{SharedMemory, (*Device).blocksByShared},
	{BlockSlots, (*Device).blocksBySlots},
}

func (d *Device) blocksByWarps(u Usage, w *working) int {
	if u.Threads < 1 || u.Threads > d.Limits.ThreadsPerBlock {
		w.say("a block has from 1 to %d threads, not %d", d.Limits.ThreadsPerBlock, u.Threads)
		return 0
	}
	w.say("%d threads fill %d of the SM's %d warp slots", u.Threads, u.Warps(), d.WarpsPerSM())
	return d.WarpsPerSM() / u.Warps()
}

func (d *Device) blocksByRegisters(u Usage, w *working) int {
	file := &d.Registers
	switch {
	case u.Registers <= 0 || u.Threads <= 0:
		w.say("none used")
		return Unlimited
	case u.Registers > file.PerThread:
		w.say("a thread has at most %d registers, not %d", file.PerThread, u.Registers)
		return 0
	case file.AllocatedBy == ByBlock:
		w.say("warps in a block: %d", u.Warps())
		warps := w.roundUp(u.Warps(), file.WarpGranularity)
		w.say("; %d × 32 × %d = %d registers a block", warps, u.Registers, warps*WarpSize*u.Registers)
		perBlock := w.roundUp(warps*WarpSize*u.Registers, file.Unit)
		w.say("; the SM has %d", file.PerSM)
		return file.PerSM / perBlock
	}
	w.say("32 × %d = %d registers a warp", u.Registers, WarpSize*u.Registers)
	perWarp := w.roundUp(WarpSize*u.Registers, file.Unit)
	if u.Warps()*perWarp > file.PerBlock {
		w.say("; %d warps × %d = %d, and a block may have %d", u.Warps(), perWarp, u.Warps()*perWarp, file.PerBlock)
		return 0
	}
	if warps := roundUp(u.Warps(), file.WarpGranularity); warps*perWarp > file.PerBlock {
		w.say("; %d warps count as %d (a multiple of %d); %[2]d × %[4]d = %d, and a block may have %d",
			u.Warps(), warps, file.WarpGranularity, perWarp, warps*perWarp, file.PerBlock)
		return 0
	}
	w.say("; the SM's %d hold %d warps", file.PerSM, file.PerSM/perWarp)
	warps := roundDown(file.PerSM/perWarp, file.WarpGranularity)
	if warps != file.PerSM/perWarp {
		w.say(", rounded down to %d (a multiple of %d)", warps, file.WarpGranularity)
	}
	w.say("; a block needs %d", u.Warps())
	return warps / u.Warps()
}

func (d *Device) blocksByShared(u Usage, w *working) int {
	shared := &d.Shared
	bytes := u.SharedBytes + shared.ReservedPerBlock
	switch {
	case u.SharedBytes > shared.PerBlockOptIn:
		w.say("a block has at most %d bytes, not %d", shared.PerBlockOptIn, u.SharedBytes)
		return 0
	case bytes <= 0:
		w.say("none used")
		return Unlimited
	case shared.ReservedPerBlock > 0:
		w.say("%d + %d reserved = ", u.SharedBytes, shared.ReservedPerBlock)
	}
	w.say("%d bytes a block", bytes)
	bytes = w.roundUp(bytes, shared.Unit)
	w.say("; the SM has %d", shared.PerSM)
	return shared.PerSM / bytes
}

func (d *Device) blocksBySlots(_ Usage, w *working) int {
	w.say("an SM holds at most %d blocks", d.Limits.BlocksPerSM)
	return d.Limits.BlocksPerSM
}

func ceilDiv(n, unit int) int   { return (n + unit - 1) / unit }
func roundUp(n, unit int) int   { return ceilDiv(n, unit) * unit }
func roundDown(n, unit int) int { return n / unit * unit }
