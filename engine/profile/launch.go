package profile

import (
	"time"

	"warpbook/devices"
	"warpbook/engine/diag"
	"warpbook/engine/source"
)

// Launch describes one run of a kernel.
type Launch struct {
	Kernel             *Kernel
	Grid, Block        [3]int
	DynamicSharedBytes int
	Occupancy          devices.Occupancy
	// Wall is the real time that the launch took here, checks and model included.
	Wall time.Duration
	// Tier names what ran it: "go", "avx2" or "avx512".
	Tier string
	// Sampled says that only some blocks ran, and the figures are scaled from them.
	Sampled  bool
	Findings []*diag.Finding
	// Model is nil when timing is off, or the launch was aborted.
	Model *Model
}

// Model holds a launch's counters and its modelled time.
type Model struct {
	Counters
	// Microseconds is as Nsight Compute measures a launch, with caches flushed first.
	Microseconds float64
	// WarmMicroseconds is what events around the launch would show, with L2 as
	// earlier work left it.
	WarmMicroseconds float64
	Cycles           int64
	// Waves is the grid's size over the blocks that the whole device holds at once.
	Waves                         float64
	AchievedOccupancyPercent      float64
	L1HitPercent, L2HitPercent    float64
	DRAMReadBytes, DRAMWriteBytes int64
	// Stalls and Units come largest first.
	Stalls []Share
	Units  []Share
	// Bottleneck is a sentence that names what bounds the time.
	Bottleneck string
	// Accuracy says how far the model can be trusted on this device.
	Accuracy string
	// Lines is in source order.
	Lines []Line
	// Accesses shows one warp at each of the costliest accesses, costliest first.
	Accesses []WarpAccess
}

// Counters are counted while the code runs, and named as by Nsight Compute.
type Counters struct {
	WarpInstructions      int64 `json:"warp_instructions"`
	ThreadInstructions    int64 `json:"thread_instructions"`
	GlobalLoadSectors     int64 `json:"global_load_sectors"`
	GlobalStoreSectors    int64 `json:"global_store_sectors"`
	LocalLoadSectors      int64 `json:"local_load_sectors"`
	LocalStoreSectors     int64 `json:"local_store_sectors"`
	SharedLoadWavefronts  int64 `json:"shared_load_wavefronts"`
	SharedStoreWavefronts int64 `json:"shared_store_wavefronts"`
	// Flops counts a fused multiply-add as two.
	FP32Flops int64 `json:"fp32_flops"`
	FP64Flops int64 `json:"fp64_flops"`
}

// Share is a named percentage: of warps' cycles for a stall reason, and of its
// peak rate for a unit such as a pipe or DRAM.
type Share struct {
	Name    string
	Percent float64
}

// Line holds the figures of one source line.
type Line struct {
	Pos source.Pos
	Counters
	// TimePercent is the line's modelled share of all warps' cycles.
	TimePercent float64
}

// WarpAccess is one warp's addresses at one load or store.
type WarpAccess struct {
	Pos source.Pos
	// Space is "global", "shared", "local" or "constant".
	Space string
	Store bool
	// Bytes is what each lane moves.
	Bytes int
	// Mask has a bit for each lane that took part.
	Mask      uint32
	Addresses [devices.WarpSize]uint64
	// Cost is the sectors or wavefronts that it took, and Ideal the fewest possible.
	Cost, Ideal int
}
