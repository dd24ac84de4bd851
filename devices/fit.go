package devices

import (
	"cmp"
	"fmt"
)

// Launch is a kernel's launch configuration and the resources that it needs.
type Launch struct {
	Grid, Block [3]int
	// Registers and LocalBytes are for one thread.
	Registers, LocalBytes int
	// SharedBytes is static and dynamic shared memory together.
	SharedBytes int
	// SharedOptIn is the total that cudaFuncSetAttribute has allowed a block, or zero.
	SharedOptIn int
	// MaxThreads is the kernel's __launch_bounds__, or zero.
	MaxThreads int
}

// Usage returns what one block of l asks of an SM.
func (l Launch) Usage() Usage {
	return Usage{Threads: l.Block[0] * l.Block[1] * l.Block[2], Registers: l.Registers, SharedBytes: l.SharedBytes}
}

// Obstacle is what keeps a launch from starting. It decides CUDA's error code.
type Obstacle int

// The obstacles to a launch.
const (
	BadShape         Obstacle = iota + 1 // a grid or block beyond the device's limits
	OverLaunchBounds                     // more threads than __launch_bounds__ promised
	TooManyRegisters
	TooMuchShared
	TooMuchLocal
)

// Misfit says why a launch cannot start.
type Misfit struct {
	Obstacle Obstacle
	// Message names the resource, with the arithmetic.
	Message string
	// Help says what would fit.
	Help string
	// LargestBlock is the most threads that a block of this kernel may have.
	LargestBlock int
}

func (m *Misfit) Error() string { return m.Message + "; " + m.Help }

// Fit returns nil if l can start on d, and otherwise the reason why not.
func (d *Device) Fit(l Launch) *Misfit {
	largest := d.LargestBlock(l.Registers)
	if l.MaxThreads > 0 {
		largest = min(largest, l.MaxThreads)
	}
	smaller := fmt.Sprintf("the largest block that fits has %d threads", largest)
	misfit := func(obstacle Obstacle, help, format string, args ...any) *Misfit {
		return &Misfit{obstacle, fmt.Sprintf(format, args...), help, largest}
	}

	for i, axis := range "xyz" {
		if n, limit := l.Block[i], d.Limits.BlockDim[i]; n < 1 || n > limit {
			if n > limit && n <= largest {
				smaller = "put the longer side of the block along x or y"
			}
			return misfit(BadShape, smaller, "the block's %c size is %d, but %s allows 1 to %d", axis, n, d.Name, limit)
		}
		if n, limit := l.Grid[i], d.Limits.GridDim[i]; n < 1 {
			return misfit(BadShape, "round the number of blocks up, as in (n + block - 1) / block",
				"the grid's %c size is %d, but a grid needs at least one block", axis, n)
		} else if n > limit {
			return misfit(BadShape, "use another dimension, or let each thread loop over several elements",
				"the grid's %c size is %d, but %s allows 1 to %d", axis, n, d.Name, limit)
		}
	}

	u := l.Usage()
	sharedLimit := min(cmp.Or(l.SharedOptIn, d.Shared.PerBlock), d.Shared.PerBlockOptIn)
	switch {
	case u.Threads > d.Limits.ThreadsPerBlock:
		return misfit(BadShape, smaller, "a block of %d × %d × %d has %d threads, but %s allows %d",
			l.Block[0], l.Block[1], l.Block[2], u.Threads, d.Name, d.Limits.ThreadsPerBlock)
	case l.MaxThreads > 0 && u.Threads > l.MaxThreads:
		return misfit(OverLaunchBounds, smaller, "the block has %d threads, but the kernel's __launch_bounds__ allows %d", u.Threads, l.MaxThreads)
	case l.SharedBytes > sharedLimit:
		help := "use a smaller tile, or keep part of the data in global memory"
		if l.SharedBytes <= d.Shared.PerBlockOptIn {
			help = fmt.Sprintf("cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize raises the limit as far as %d", d.Shared.PerBlockOptIn)
		}
		return misfit(TooMuchShared, help, "the block needs %d bytes of shared memory, but %s allows %d", l.SharedBytes, d.Name, sharedLimit)
	case l.LocalBytes > d.Limits.LocalBytesPerThread:
		return misfit(TooMuchLocal, "move the largest arrays to global memory",
			"a thread needs %d bytes of local memory, but %s allows %d", l.LocalBytes, d.Name, d.Limits.LocalBytesPerThread)
	case d.blocksByRegisters(u, nil) == 0:
		var w working
		d.blocksByRegisters(u, &w)
		help := fmt.Sprintf("%s; to keep %d, build with -maxrregcount=%d or __launch_bounds__(%[2]d)", smaller, u.Threads, d.MaxRegisters(u.Threads, 1))
		return misfit(TooManyRegisters, help, "%s has too few registers for %d threads of %d each: %s", d.Name, u.Threads, l.Registers, w)
	}
	return nil
}
