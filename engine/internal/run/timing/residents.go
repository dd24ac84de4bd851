package timing

import (
	"slices"

	"warpbook/devices"
)

// residents lists what earlier work left in L2, the newest first.
type residents []extent

// add records the use of some memory.
func (r *residents) add(e extent, d *devices.Device) {
	capacity := float64(d.Cache.L2Bytes)
	// Memory is passed through from its start, so its end is what stays.
	e.low = max(e.low, e.high-min(e.high, uint64(capacity)))
	*r = slices.Insert(slices.DeleteFunc(*r, func(old extent) bool { return 2*old.overlap(e) > old.bytes() }), 0, e)
	const mostRemembered = 64
	for i, kept := range *r {
		if capacity -= kept.bytes(); capacity < 0 || i == mostRemembered {
			*r = (*r)[:i]
			break
		}
	}
}

// share returns how much of an extent is in L2.
func (r residents) share(e extent) (sum float64) {
	for _, kept := range r {
		sum += kept.overlap(e)
	}
	return min(1, sum/max(e.bytes(), 1))
}
