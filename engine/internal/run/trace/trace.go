// Package trace records what a launch did: exact counts for all of it, and the
// whole path of each warp of chosen blocks, for the timing model to replay.
//
// Executors write a Log of events (log.go) at numbered Sites (sites.go), and a Counter turns
// that into counts (counter.go). What one request costs is a rule of each board (cost.go),
// which mostly asks what lanes share a sector or a bank (leaders.go). Generated code
// counts most requests without events, by their Tariff (tariff.go). Paths are in path.go.
package trace

import (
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
	// Recorded, if set, may be called while other blocks still run, on any goroutine. Of the
	// record, it may read all but Runs and Traffic.
	Recorded func(*Launch)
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
