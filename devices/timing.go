package devices

// Timing holds the parameters of the timing model. Cycles are those of ClockMHz.
type Timing struct {
	// ErrorPercent is the model's mean error on launches that it was not fitted
	// to. It is zero for a board that the model has not been compared with.
	ErrorPercent float64 `toml:"error_percent"`

	Lanes   Lanes   `toml:"lanes"`
	Latency Latency `toml:"latency"`
	SM      SM      `toml:"sm"`
	L2      L2      `toml:"l2"`
	DRAM    DRAM    `toml:"dram"`
	Host    Host    `toml:"host"`
}

// Lanes gives the threads that an SM serves in a cycle, by kind of instruction.
// The counts of cores give the rates of floating-point arithmetic.
type Lanes struct {
	Issue    float64 `toml:"issue"`
	ALU      float64 `toml:"alu"`
	Multiply float64 `toml:"multiply"`
	Special  float64 `toml:"special"`
	Memory   float64 `toml:"memory"`
}

// Latency gives the cycles until a result can be used, on an idle device.
type Latency struct {
	Arithmetic float64 `toml:"arithmetic"`
	FP64       float64 `toml:"fp64"`
	Special    float64 `toml:"special"`
	Shared     float64 `toml:"shared"`
	Constant   float64 `toml:"constant"`
	L1         float64 `toml:"l1"`
	L2         float64 `toml:"l2"`
	DRAM       float64 `toml:"dram"`
	// SpreadPercent is how far the latency of L2 or DRAM lies from its mean, at most.
	SpreadPercent float64 `toml:"spread_percent"`
	// Forward is added for a result that another pipe reads.
	Forward float64 `toml:"forward"`
	// Predicate is from a comparison to a branch on it, and Branch from a taken
	// branch to its target.
	Predicate float64 `toml:"predicate"`
	Branch    float64 `toml:"branch"`
	// Code is for a jump to instructions that have never been fetched.
	Code float64 `toml:"code"`
	// Barrier is from the last warp's arrival until all go on.
	Barrier float64 `toml:"barrier"`
	// Block is from the end of one block to the start of the next in its place.
	Block float64 `toml:"block"`
}

// SM describes the units that an SM's schedulers share. A cost is the cycles for
// which one thing keeps its unit busy.
type SM struct {
	// ThirdReadCost is added to the issue of an instruction that reads three registers.
	ThirdReadCost float64 `toml:"third_read_cost"`
	// WavefrontCost is for one word from each bank of shared memory or L1.
	WavefrontCost float64 `toml:"wavefront_cost"`
	// TagCost is for one line from each of L1's four banks of tags.
	TagCost float64 `toml:"tag_cost"`
	// FillCost is for putting a sector into L1.
	FillCost float64 `toml:"fill_cost"`
	// PortCost is for a sector read from L2. A written one costs twice that.
	PortCost float64 `toml:"port_cost"`
	// ConstantCost is for each different address of a constant load.
	ConstantCost float64 `toml:"constant_cost"`
	// BarrierCost is for each warp that arrives.
	BarrierCost float64 `toml:"barrier_cost"`
	// QueueCycles is how much work may wait for a unit before instructions do.
	QueueCycles float64 `toml:"queue_cycles"`
	// StoreQueueCycles is the same for stores on their way to L2.
	StoreQueueCycles float64 `toml:"store_queue_cycles"`
	// L1Percent is how much of L1 a working set can fill before it starts to miss.
	L1Percent float64 `toml:"l1_percent"`
	// LocalWriteBack says that stores to local memory stay in L1 until evicted.
	LocalWriteBack bool `toml:"local_write_back"`

	ConstantCacheBytes float64 `toml:"constant_cache_bytes"`
	// CodeCache is in instructions. FetchCost is for one that it lacks, and doubles
	// in code that is over four times its size.
	CodeCache float64 `toml:"code_cache"`
	FetchCost float64 `toml:"fetch_cost"`
	// BlockRate is the blocks that the whole device can start in a cycle.
	BlockRate float64 `toml:"block_rate"`
}

// L2 gives what the whole of L2 does in a cycle.
type L2 struct {
	// A read takes the longer of the times for its lines and its sectors.
	ReadLines   float64 `toml:"read_lines"`
	ReadSectors float64 `toml:"read_sectors"`
	// A write takes their sum. PartialSectors is for sectors written only in part.
	WriteLines     float64 `toml:"write_lines"`
	WriteSectors   float64 `toml:"write_sectors"`
	PartialSectors float64 `toml:"partial_sectors"`
	AtomicSectors  float64 `toml:"atomic_sectors"`
	// AtomicCost and FloatAtomicCost are the cycles between atomics on one address.
	AtomicCost      float64 `toml:"atomic_cost"`
	FloatAtomicCost float64 `toml:"float_atomic_cost"`
	// Percent is how much of L2 a working set can fill before it starts to miss.
	Percent float64 `toml:"percent"`
}

// DRAM describes how near DRAM comes to its peak.
type DRAM struct {
	// Percent is the share of the peak bandwidth that a stream reaches.
	Percent float64 `toml:"percent"`
	// BurstBytes is the least that a read fetches: 32 or 64.
	BurstBytes float64 `toml:"burst_bytes"`
	// AccessBytes is how many bytes of a stream take as long as one lone access.
	AccessBytes float64 `toml:"access_bytes"`
	// WriteFactor is how much longer a write takes than a read, since it turns the bus around.
	WriteFactor float64 `toml:"write_factor"`
	// LoadedLatency is the cycles that an access gains when DRAM is fully busy.
	LoadedLatency float64 `toml:"loaded_latency"`
}

// Host gives the fixed costs of work in microseconds, and the rates of copies in GB/s.
type Host struct {
	// Launch is the duration of an empty kernel, and Copy that of an empty copy.
	Launch float64 `toml:"launch"`
	Copy   float64 `toml:"copy"`
	// Submit is the host's time in a launch or another asynchronous call.
	Submit float64 `toml:"submit"`
	// Event is the device's time to record an event.
	Event float64 `toml:"event"`
	// Synchronize is from the end of the device's work until a waiting host goes on.
	Synchronize  float64 `toml:"synchronize"`
	PinnedRate   float64 `toml:"pinned_rate"`
	PageableRate float64 `toml:"pageable_rate"`
}
