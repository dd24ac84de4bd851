package timing

import (
	"math"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/run/trace"
)

// Global atomics run in L2, whose slices each serve one sector at a time, for all
// SMs. A floating-point atomic must also wait for the last one on its address.

// sliceLines is how many neighbouring lines share a slice.
const sliceLines = 4

// hotSpots adds up the time that a workload's atomics take in each slice and line.
type hotSpots struct {
	requests int
	spots    []spot
	index    map[uint64]int32
}

type spot struct {
	cycles, visits float64
	site           int32
}

// add records an atomic's part in a line, and returns its turns there. A turn
// serves one lane for each word of a sector.
func (h *hotSpots) add(d *devices.Device, addresses *trace.Lanes, mask uint32, line uint64, site int32, float bool) (turns uint8) {
	var lanes [lineBytes / wordBytes]uint8
	for lane := range trace.Each(mask) {
		if addresses[lane]/lineBytes == line {
			lanes[addresses[lane]%lineBytes/wordBytes]++
		}
	}
	for sector := range slices.Chunk(lanes[:], sectorBytes/wordBytes) {
		turns += slices.Max(sector)
	}
	h.charge(line/sliceLines<<1, site, float64(turns)*d.Timing.L2.AtomicCost)
	if float {
		h.charge(line<<1|1, site, float64(slices.Max(lanes[:]))*d.Timing.L2.FloatAtomicCost)
	}
	return turns
}

func (h *hotSpots) charge(key uint64, site int32, cycles float64) {
	if h.index == nil {
		h.index = map[uint64]int32{}
	}
	i, added := intern(h.index, key)
	if added {
		h.spots = append(h.spots, spot{site: site})
	}
	h.spots[i].cycles += cycles
	h.spots[i].visits++
}

// worst returns the cycles of the busiest spot for each request, given how many SMs
// share a site's lines. One SM's busiest is partly so by chance, which all the SMs
// together would even out, so two standard deviations are taken off.
func (h *hotSpots) worst(sharers func(site int32) float64) (cycles float64) {
	for _, s := range h.spots {
		chance := 2 * math.Sqrt(max(0, 1/s.visits-1/float64(h.requests)))
		cycles = max(cycles, s.cycles*sharers(s.site)/(1+chance)/float64(h.requests))
	}
	return cycles
}
