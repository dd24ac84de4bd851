package trace

import (
	"math/bits"

	"warpbook/devices"
)

// AllLanes is the mask of a whole warp.
const AllLanes = 1<<devices.WarpSize - 1

// LocalStride is the distance between one thread's words in local memory.
const LocalStride = 4 * devices.WarpSize

// Each yields the lanes of a mask, rising.
func Each(mask uint32) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for ; mask != 0; mask &= mask - 1 {
			if !yield(First(mask)) {
				return
			}
		}
	}
}

// First returns the lowest lane of a mask that is not empty.
func First(mask uint32) int { return bits.TrailingZeros32(mask) & (devices.WarpSize - 1) }

// LocalAddress returns where a lane's byte lies in its warp's local memory.
func LocalAddress(offset int64, lane int) int64 {
	return offset>>2*LocalStride + int64(lane)*4 + offset&3
}

// fitLine reports whether each lane's address is base + lane*step.
func fitLine(addresses *Lanes, mask uint32) (base uint64, step int64, ok bool) {
	first := First(mask)
	if rest := mask & (mask - 1); rest != 0 {
		second := First(rest)
		step = int64(addresses[second]-addresses[first]) / int64(second-first)
	}
	base = addresses[first] - uint64(int64(first)*step)
	for lane := range Each(mask) {
		if addresses[lane] != base+uint64(int64(lane)*step) {
			return 0, 0, false
		}
	}
	return base, step, true
}
