package back

import (
	"fmt"

	"warpbook/devices"
	"warpbook/engine/diag"
	"warpbook/engine/internal/back/regalloc"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// A limit is the most registers that a function may report.
type limit struct {
	registers int
	reason    string
	// granted says that the programmer chose it, so using all of it costs no
	// occupancy that they want.
	granted bool
}

// The generations at which ptxas's accounting changes.
const (
	fermi  devices.Capability = 20
	volta  devices.Capability = 70
	ampere devices.Capability = 80
)

// reserved is how many registers ptxas reports above the highest that code names.
func (b *builder) reserved() int {
	if b.Device.Capability >= volta {
		return 2
	}
	return 0
}

// overhead is how many of the registers that a kernel reports hold no value.
func (b *builder) overhead() int { return -b.file(0).Usable() }

// file returns the registers that code may name if it is to report no more than a count.
func (b *builder) file(reported int) regalloc.File {
	file := regalloc.File{Size: reported - b.reserved(), StackPointer: 1}
	if b.Device.Capability < fermi {
		file.StackPointer = -1
	}
	return file
}

func (b *builder) fewestRegisters() int {
	if b.Device.Capability >= volta {
		return 24
	}
	return 16
}

func (b *builder) deviceLimit() limit {
	return limit{registers: b.Device.Registers.PerThread, reason: "the device's limit"}
}

// findLimits gives each function the lowest limit of the kernels that reach it.
func (b *builder) findLimits() {
	if fewest := b.fewestRegisters(); b.MaxRegisters > 0 && b.MaxRegisters < fewest {
		b.diags.Warnf(diag.Option, source.Pos{}, "-maxrregcount=%d is raised to %d, the fewest that ptxas allows on %s",
			b.MaxRegisters, fewest, b.Device.Capability.Arch())
	}
	for _, kernel := range b.module.Funcs {
		if !kernel.Kernel {
			continue
		}
		lim := b.kernelLimit(kernel)
		for _, f := range b.module.Reach(kernel).Funcs {
			if known, ok := b.limits[f]; !ok || lim.registers < known.registers {
				b.limits[f] = lim
			}
		}
	}
}

// kernelLimit lets a kernel's own attributes override the command line, as ptxas does.
func (b *builder) kernelLimit(kernel *ir.Func) limit {
	asked, bounds := b.deviceLimit(), kernel.Bounds
	if bounds.MinBlocks > b.Device.Occupancy(devices.Usage{Threads: max(bounds.MaxThreads, 1), Registers: 1}).Blocks {
		b.diags.Warnf(diag.Option, kernel.Pos, "an SM of the %s cannot hold %d blocks of %d threads, so that request of __launch_bounds__ is ignored",
			b.Device.Name, bounds.MinBlocks, bounds.MaxThreads)
		bounds.MinBlocks = 0
	}
	switch {
	case bounds.MaxRegisters > 0:
		asked = limit{bounds.MaxRegisters, fmt.Sprintf("__maxnreg__(%d)", bounds.MaxRegisters), true}
	case bounds.MinBlocks > 0:
		asked = limit{b.Device.MaxRegisters(bounds.MaxThreads, bounds.MinBlocks), fmt.Sprintf("__launch_bounds__(%d, %d)", bounds.MaxThreads, bounds.MinBlocks), true}
	case bounds.MaxThreads > 0 && bounds.MaxThreads <= b.Device.Limits.ThreadsPerBlock:
		asked = limit{b.Device.MaxRegisters(bounds.MaxThreads, 1), fmt.Sprintf("__launch_bounds__(%d)", bounds.MaxThreads), false}
	case b.MaxRegisters > 0:
		asked = limit{b.MaxRegisters, fmt.Sprint("-maxrregcount=", b.MaxRegisters), true}
	}
	if most := b.deviceLimit(); asked.registers > most.registers {
		asked.registers, asked.reason = most.registers, most.reason
	}
	asked.registers = max(asked.registers, b.fewestRegisters())
	return asked
}

// target returns how many registers to spend on hiding latency: all that cost no occupancy.
func (b *builder) target(lim limit, needed int) int {
	if lim.granted {
		return lim.registers
	}
	return min(lim.registers, b.occupancyStep(needed))
}

// occupancyStep returns the most registers that let as many warps run as needed does.
func (b *builder) occupancyStep(needed int) int {
	const threads = 4 * devices.WarpSize
	blocks := b.Device.Occupancy(devices.Usage{Threads: threads, Registers: needed}).Blocks
	return max(needed, b.Device.MaxRegisters(threads, max(blocks, 1)))
}
