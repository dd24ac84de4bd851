// Package trace records what a launch did: exact counts for all of it, and the
// whole path of each warp of chosen blocks, for the timing model to replay.
//
// Executors write a Log of events, and a Counter turns that into counts.
package trace

import (
	"math/bits"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
)

// Lanes holds one value for each lane of a warp.
type Lanes = [devices.WarpSize]uint64

// Request says what to record.
type Request struct {
	// Blocks lists the blocks whose paths are wanted, by linear index, rising.
	// A sampled launch runs only these.
	Blocks []int64
	// MaxSteps cuts each warp's path short, unless it is zero.
	MaxSteps int
	// Cycles gives the cost of a value to its warp. Their running sum is what
	// clock() reads. If it is nil, each value costs one.
	Cycles func(*ir.Value) int64
}

// Launch is the record of a launch.
type Launch struct {
	// Ran is how many blocks the counts cover: all of them, unless sampled.
	Ran int64
	// Runs has an entry for each basic block of the kernel and its callees that ran.
	Runs map[*ir.Block]Runs
	// Traffic has an entry for each load, store, atomic, copy and fill that ran.
	Traffic map[*ir.Value]*Traffic
	// Blocks follows Request.Blocks.
	Blocks []*Block
	// Footprint is the total size of the allocations and variables that the
	// kernel's accesses can be traced to.
	Footprint int64
}

// Runs counts the executions of a basic block.
type Runs struct{ Warps, Threads int64 }

// Traffic is what one access cost, by the space that it really fell in. A copy
// counts as loads and stores of its alignment.
type Traffic struct {
	Reads, Writes [ir.ParamSpace + 1]Cost
}

// Cost sums the costs of requests, each made by one warp. Atomics are writes.
type Cost struct {
	Requests int64
	// Transactions are wavefronts in shared memory, different addresses in constant
	// and parameter memory, and elsewhere those of the board's Coalescing rule.
	Transactions int64
	// Sectors is the bytes that those move in global and local memory, over 32.
	Sectors int64
}

// Add adds c times over to sum.
func (sum *Cost) Add(c Cost, times int64) {
	sum.Requests += c.Requests * times
	sum.Transactions += c.Transactions * times
	sum.Sectors += c.Sectors * times
}

// Block is the path of one block.
type Block struct {
	Index int64
	Warps []Warp
}

// Warp is the path of one warp.
type Warp struct {
	Steps []Step
	// Accesses is in the order of execution. Each Load, Store and atomic of a step
	// has exactly one; a Copy or Fill has any number. Checks have none.
	Accesses []Access
	// Omitted counts the steps beyond Request.MaxSteps.
	Omitted int64

	offsets []int64
	// lists finds the offsets that an affine access has been given.
	lists map[steps]int64
}

// steps is how an affine access lies in the lanes of a mask.
type steps struct {
	x, y int32
	mask uint32
}

// Step says that the lanes of Mask ran Block.Values[From:To]. A step ends at a
// terminator, a call or a barrier, or where the lanes had to wait. Phis are
// in no step.
type Step struct {
	Block    *ir.Block
	From, To int32
	Mask     uint32
}

// Access is one request. Warp.Addresses gives its addresses.
type Access struct {
	Value *ir.Value
	Mask  uint32
	// Space is that of the first lane's address.
	Space ir.Space
	Write bool
	// Bytes is for each lane.
	Bytes uint8
	// listed says that step indexes Warp.offsets, which are from base.
	listed bool
	base   uint64
	step   int64
}

// Record appends an access, with the addresses of the lanes of its mask.
func (w *Warp) Record(a Access, addresses *Lanes) {
	var linear bool
	if a.base, a.step, linear = fitLine(addresses, a.Mask); !linear {
		a.listed, a.step = true, int64(len(w.offsets))
		for lane := range Each(a.Mask) {
			w.offsets = append(w.offsets, int64(addresses[lane]))
		}
	}
	w.Accesses = append(w.Accesses, a)
}

// RecordAffine is Record for a lane's address of origin + stepX*threadIdx.x + stepY*threadIdx.y + stepLane*lane.
// The last is only for one whose other steps are zero.
func (w *Warp) RecordAffine(a Access, origin uint64, stepX, stepY, stepLane int32, threads *Threads) {
	xs, ys := &threads[0], &threads[1]
	first, last := First(a.Mask), (bits.Len32(a.Mask)-1)%devices.WarpSize
	if a.base = origin; stepX == 0 && stepY == 0 || int(xs[last]-xs[first]) == last-first {
		if first != last {
			a.step = int64(stepX) + int64(stepLane)
		}
		a.base += uint64(int64(stepX)*int64(xs[first]) + int64(stepY)*int64(ys[first]) + (int64(stepLane)-a.step)*int64(first))
		w.Accesses = append(w.Accesses, a)
		return
	}
	key := steps{stepX, stepY, a.Mask}
	if a.step, a.listed = w.lists[key]; !a.listed {
		if w.lists == nil {
			w.lists = map[steps]int64{}
		}
		a.step, a.listed, w.lists[key] = int64(len(w.offsets)), true, int64(len(w.offsets))
		for lane := range Each(a.Mask) {
			w.offsets = append(w.offsets, int64(stepX)*int64(xs[lane])+int64(stepY)*int64(ys[lane]))
		}
	}
	w.Accesses = append(w.Accesses, a)
}

// Addresses sets the address of each lane of a's mask, as hardware would see it.
// A global or constant one is physical, a shared one is an offset in the block's
// memory, and a local one is an offset in the warp's own, where the words of its
// lanes alternate: further words of a lane's access lie LocalStride bytes apart.
func (w *Warp) Addresses(a *Access, addresses *Lanes) {
	base, step := a.base, a.step
	if !a.listed {
		for lane := range addresses {
			addresses[lane], base = base, base+uint64(step)
		}
		return
	}
	offsets := w.offsets[step:]
	for i, mask := 0, a.Mask; mask != 0; i, mask = i+1, mask&(mask-1) {
		addresses[First(mask)] = base + uint64(offsets[i])
	}
}
