package timing

import (
	"math/bits"

	"warpbook/devices"
)

const (
	sectorBytes       = 32
	lineBytes         = 128
	sectorsPerLine    = lineBytes / sectorBytes
	wordBytes         = 4
	constantLineBytes = 64
)

// A workload is the blocks of one SM, with each access reduced to what it costs
// and the lines that it touches.
type workload struct {
	// warps holds those of each block in turn.
	warps    []warpWork
	spans    []span
	requests []request
	touches  []touch
	// lines describes the global lines, which touches refer to by index.
	lines []globalLine
	// localLines is for each warp.
	localLines, constantLines int
	// contention is the cycles that an atomic request adds, on average, to the busiest atomic unit.
	contention float64
	ops        float64
	arrays     []array
	// reaches has an entry for each site.
	reaches []reach
	// footprint estimates the bytes of L2 that the whole launch passes through.
	footprint float64
}

// span is a range of ops, or of another of a workload's slices.
type span struct{ from, to int32 }

type warpWork struct{ spans, requests span }

type request struct {
	site int32
	kind requestKind
	// wavefronts is its steps in the banks, and tags those in the tags of L1.
	wavefronts, tags uint16
	// sectors and transactions are by the board's coalescing rule, where it has no cache.
	sectors, transactions uint16
	local, bypass         bool
	// scattered says that the lanes follow no pattern.
	scattered bool
	touches   span
}

type requestKind uint8

const (
	inShared requestKind = iota
	// sharedLoop is an atomic that retries a compare-and-swap until each lane has won.
	sharedLoop
	inConstant
	load
	store
	atomic
)

// A touch is a request's part in one line.
type touch struct {
	line    int32
	sectors sectorSet
	// partial is those of them that a store leaves some bytes of.
	partial sectorSet
	// passes is the turns that an atomic takes.
	passes uint8
}

type sectorSet uint8

const wholeLine sectorSet = 1<<sectorsPerLine - 1

func (s sectorSet) count() int { return bits.OnesCount8(uint8(s)) }

// bursts returns the sectors that DRAM fetches along with s.
func (s sectorSet) bursts(d *devices.Device) sectorSet {
	if d.Timing.DRAM.BurstBytes <= sectorBytes {
		return s
	}
	return s | s&0b0101<<1 | s&0b1010>>1
}

type globalLine struct {
	// Until the arrays are found, array is the first site to touch the line.
	array         int32
	read, written sectorSet
}
