package trace

import "warpbook/devices"

// unitBits is how many bits of a unit's number count, which leaves room to give
// idle lanes numbers of their own.
const unitBits = 31

// plainLeaders returns the lanes of a mask whose unit no lower one of them has.
// A lane's unit is (base+offset)>>shift ^ tag.
func plainLeaders(offsets, tags *Offsets, base, shift, mask uint32) (lanes uint32) {
	// A lane whose hash is new needs no search, and that is most of them.
	var seen [16]uint64
	var units [devices.WarpSize]uint32
next:
	for lane := range Each(mask) {
		unit := ((base+uint32(offsets[lane]))>>(shift&31) ^ uint32(tags[lane])) % (1 << unitBits)
		units[lane] = unit
		hash := unit * 0x9e3779b1 >> 22
		if seen[hash>>6]>>(hash&63)&1 != 0 {
			for other := range Each(lanes) {
				if units[other] == unit {
					continue next
				}
			}
		}
		seen[hash>>6] |= 1 << (hash & 63)
		lanes |= 1 << lane
	}
	return lanes
}

// plainBusiest returns the most lanes of a mask that have one bank. A lane's bank
// is (base+offset)>>shift & last, and last is below 32.
func plainBusiest(offsets *Offsets, base, shift, last, mask uint32) (most uint32) {
	var asked [devices.WarpSize]uint32
	for lane := range Each(mask) {
		bank := (base + uint32(offsets[lane])) >> (shift & 31) & last % devices.WarpSize
		asked[bank]++
		most = max(most, asked[bank])
	}
	return most
}
