// Package devices describes the GPUs that warpbook emulates, and works out how
// many blocks of a kernel fit on one.
//
// Each board is a TOML file in boards/; users may write their own.
package devices

import (
	"fmt"
	"slices"
)

// WarpSize is the number of threads in a warp, on every device.
const WarpSize = 32

// Device is one GPU. Devices are shared, and must not be changed.
type Device struct {
	// Name selects the device: "h100", or the path of a user's file.
	Name string `toml:"-"`
	// Title is the name that cudaGetDeviceProperties gives.
	Title      string     `toml:"title"`
	Chip       string     `toml:"chip"`
	Generation string     `toml:"generation"`
	Capability Capability `toml:"capability"`

	SMs             int `toml:"sms"`
	FP32CoresPerSM  int `toml:"fp32_cores_per_sm"`
	FP64CoresPerSM  int `toml:"fp64_cores_per_sm"`
	SchedulersPerSM int `toml:"schedulers_per_sm"`
	// ClockMHz is the shader clock up to Fermi, and the top boost clock after it.
	ClockMHz int `toml:"clock_mhz"`

	Limits    Limits    `toml:"limits"`
	Registers Registers `toml:"registers"`
	Shared    Shared    `toml:"shared"`
	Memory    Memory    `toml:"memory"`
	Cache     Cache     `toml:"cache"`
	Timing    Timing    `toml:"timing"`

	provenance map[string]Provenance
}

// Limits bound the shape of a launch and what an SM holds at once.
type Limits struct {
	ThreadsPerSM        int    `toml:"threads_per_sm"`
	BlocksPerSM         int    `toml:"blocks_per_sm"`
	ThreadsPerBlock     int    `toml:"threads_per_block"`
	BlockDim            [3]int `toml:"block_dim"`
	GridDim             [3]int `toml:"grid_dim"`
	LocalBytesPerThread int    `toml:"local_bytes_per_thread"`
	ConstantBytes       int    `toml:"constant_bytes"`
}

// Registers describes the register file, in 32-bit registers.
type Registers struct {
	PerSM       int        `toml:"per_sm"`
	PerBlock    int        `toml:"per_block"`
	PerThread   int        `toml:"per_thread"`
	AllocatedBy Allocation `toml:"allocated_by"`
	// Unit is the multiple to which a warp's or block's registers are rounded up.
	Unit int `toml:"unit"`
	// WarpGranularity is the multiple of warps in which registers are handed out.
	WarpGranularity int `toml:"warp_granularity"`
}

// Allocation names what receives registers in one piece.
type Allocation string

// Compute capability 1.x allocates by block, later ones by warp.
const (
	ByBlock Allocation = "block"
	ByWarp  Allocation = "warp"
)

// Shared describes shared memory. Sizes are in bytes unless named otherwise.
type Shared struct {
	PerSM    int `toml:"per_sm"`
	PerBlock int `toml:"per_block"`
	// PerBlockOptIn is the most that cudaFuncSetAttribute can allow a block.
	PerBlockOptIn int `toml:"per_block_opt_in"`
	// Unit is the multiple to which a block's shared memory is rounded up.
	Unit             int `toml:"unit"`
	ReservedPerBlock int `toml:"reserved_per_block"`
	// CarveoutsKB lists, in rising order, the sizes that shared memory can take
	// out of Cache.L1Bytes. It is empty where the two are separate.
	CarveoutsKB []int `toml:"carveouts_kb"`

	Banks     int `toml:"banks"`
	BankBytes int `toml:"bank_bytes"`
	// ConflictLanes is how many lanes are served together, and so can conflict.
	ConflictLanes int `toml:"conflict_lanes"`
	// Multicast says that lanes reading one word never conflict. Without it,
	// only one word is broadcast in each step.
	Multicast bool `toml:"multicast"`
}

// Memory describes DRAM.
type Memory struct {
	Bytes    int64 `toml:"bytes"`
	ClockMHz int   `toml:"clock_mhz"`
	BusBits  int   `toml:"bus_bits"`
	// GBPerSecond is the peak bandwidth, in 10⁹ bytes a second.
	GBPerSecond float64    `toml:"gb_per_second"`
	Coalescing  Coalescing `toml:"coalescing"`
}

// Coalescing is the rule that turns a warp's global addresses into transactions.
type Coalescing string

// The coalescing rules, oldest first.
const (
	// InOrder serves a half-warp at once only if lane k touches word k of an
	// aligned segment, with words of 4, 8 or 16 bytes. Anything else costs
	// 32 bytes for each lane.
	InOrder Coalescing = "in-order"
	// Segments gives a half-warp one transaction for each segment touched: 32
	// bytes for 1-byte words, 64 for 2-byte words, otherwise 128. It is halved,
	// down to 32 bytes, while only one half is used.
	Segments Coalescing = "segments"
	// Lines gives a warp one transaction for each 128-byte line touched.
	Lines Coalescing = "lines"
	// Sectors gives a warp one transaction for each 32-byte sector touched.
	Sectors Coalescing = "sectors"
)

// Cache describes the data caches. A size of zero means that there is none.
type Cache struct {
	// L1Bytes is for one SM, and includes shared memory if that has carve-outs.
	L1Bytes    int  `toml:"l1_bytes"`
	L2Bytes    int  `toml:"l2_bytes"`
	GlobalInL1 bool `toml:"global_in_l1"`
	LocalInL1  bool `toml:"local_in_l1"`
}

// Capability is a compute capability, written as in -arch: 86 stands for 8.6.
type Capability int

// Major returns the number before the point.
func (c Capability) Major() int { return int(c) / 10 }

// Minor returns the number after the point.
func (c Capability) Minor() int { return int(c) % 10 }

// Arch returns nvcc's name for c, such as "sm_86".
func (c Capability) Arch() string { return fmt.Sprintf("sm_%d", int(c)) }

func (c Capability) String() string { return fmt.Sprintf("%d.%d", c.Major(), c.Minor()) }

// UnmarshalText reads the form "8.6".
func (c *Capability) UnmarshalText(text []byte) error {
	var major, minor int
	if _, err := fmt.Sscanf(string(text), "%d.%1d", &major, &minor); err != nil || major < 1 {
		return fmt.Errorf(`%q is not a compute capability such as "8.6"`, text)
	}
	*c = Capability(10*major + minor)
	return nil
}

// Provenance says how far a figure can be trusted.
type Provenance string

// The origins of figures.
const (
	Documented Provenance = "documented" // read in NVIDIA's documents or a published listing
	Measured   Provenance = "measured"   // read off, or timed on, the real board
	Derived    Provenance = "derived"    // computed from other figures
	Fitted     Provenance = "fitted"     // chosen so that the model matches measurements
	Recalled   Provenance = "recalled"   // not confirmed in any source
	Assumed    Provenance = "assumed"    // estimated for a board that was not measured
	Supplied   Provenance = "supplied"   // given by a user's file
)

// Provenance returns the origin of the figure under a key such as "cache.l2_bytes".
func (d *Device) Provenance(key string) Provenance { return d.provenance[key] }

// WarpsPerSM returns the most warps that an SM holds at once.
func (d *Device) WarpsPerSM() int { return d.Limits.ThreadsPerSM / WarpSize }

// PeakGFLOPS returns the single-precision peak, with a fused multiply-add as two operations.
func (d *Device) PeakGFLOPS() float64 {
	return 2 * float64(d.SMs*d.FP32CoresPerSM) * float64(d.ClockMHz) / 1000
}

// L1BytesBeside returns the L1 cache left to an SM whose resident blocks hold
// sharedBytes of shared memory between them.
func (d *Device) L1BytesBeside(sharedBytes int) int {
	carveouts := d.Shared.CarveoutsKB
	if len(carveouts) == 0 {
		return d.Cache.L1Bytes
	}
	i, _ := slices.BinarySearch(carveouts, ceilDiv(sharedBytes, 1024))
	// Before Volta the driver does not fit the split to the kernel.
	if i == len(carveouts) || d.Capability < 70 {
		i = len(carveouts) - 1
	}
	return d.Cache.L1Bytes - 1024*carveouts[i]
}
