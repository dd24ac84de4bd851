package trace

import (
	"math/bits"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
)

const (
	sectorBytes = 32
	lineBytes   = 128
	wordBytes   = 4
	halfWarp    = devices.WarpSize / 2
)

// CostOf returns what one request costs on a device. Its addresses are as
// Warp.Addresses gives them, and bytes is for each lane.
func CostOf(d *devices.Device, space ir.Space, mask uint32, bytes int, atomic bool, addresses *Lanes) Cost {
	r := request{addresses, mask, uint64(bytes)}
	var c Cost
	switch {
	case space == ir.Shared:
		c.Transactions = r.wavefronts(&d.Shared, atomic)
	case space == ir.Constant || space == ir.ParamSpace:
		c.Transactions = r.distinct(0)
	case space == ir.Local && bytes > wordBytes:
		// A thread's further words lie in further rows, each laid out like the first.
		r.bytes = wordBytes
		c.Add(r.coalesce(d.Memory.Coalescing), int64(bytes/wordBytes))
	default:
		c = r.coalesce(d.Memory.Coalescing)
	}
	c.Requests = 1
	return c
}

// request is a warp's naturally aligned access.
type request struct {
	addresses *Lanes
	mask      uint32
	bytes     uint64
}

// part returns the request of n lanes from first.
func (r request) part(first, n int) request {
	r.mask &= uint32(uint64(1)<<n-1) << first
	return r
}

// leaders returns the first lane in each different unit of 1<<shift bytes.
func (r request) leaders(shift uint) (lanes uint32) {
	// A lane whose hash is new needs no search, and that is most of them.
	var seen [16]uint64
	previous := ^uint64(0)
next:
	for lane := range Each(r.mask) {
		unit := r.addresses[lane] >> (shift & 63)
		if unit == previous {
			continue
		}
		previous = unit
		hash := unit * 0x9e3779b97f4a7c15 >> 54
		if seen[hash>>6]>>(hash&63)&1 != 0 {
			for other := range Each(lanes) {
				if r.addresses[other]>>(shift&63) == unit {
					continue next
				}
			}
		}
		seen[hash>>6] |= 1 << (hash & 63)
		lanes |= 1 << lane
	}
	return lanes
}

func (r request) distinct(shift uint) int64 { return int64(bits.OnesCount32(r.leaders(shift))) }

func shiftOf(powerOfTwo int) uint { return uint(bits.TrailingZeros(uint(powerOfTwo))) }

func (r request) coalesce(rule devices.Coalescing) (c Cost) {
	switch rule {
	case devices.InOrder:
		c = r.part(0, halfWarp).inOrder()
		c.Add(r.part(halfWarp, halfWarp).inOrder(), 1)
	case devices.Segments:
		c = r.part(0, halfWarp).segments()
		c.Add(r.part(halfWarp, halfWarp).segments(), 1)
	case devices.Lines:
		// Wide words split a request into parts of 128 bytes, which are served apart.
		lanes := min(devices.WarpSize, lineBytes/int(r.bytes))
		for first := 0; first < devices.WarpSize; first += lanes {
			c.Transactions += r.part(first, lanes).distinct(shiftOf(lineBytes))
		}
		c.Sectors = c.Transactions * (lineBytes / sectorBytes)
	case devices.Sectors:
		c.Transactions = r.distinct(shiftOf(sectorBytes))
		c.Sectors = c.Transactions
	}
	return c
}

// inOrder prices a half-warp under devices.InOrder.
func (r request) inOrder() Cost {
	if r.mask == 0 {
		return Cost{}
	}
	size := halfWarp * r.bytes
	segment := r.addresses[First(r.mask)] &^ (size - 1)
	for lane := range Each(r.mask) {
		if r.bytes < wordBytes || r.addresses[lane] != segment+uint64(lane%halfWarp)*r.bytes {
			n := int64(bits.OnesCount32(r.mask))
			return Cost{Transactions: n, Sectors: n}
		}
	}
	return Cost{Transactions: int64(size+lineBytes-1) / lineBytes, Sectors: int64(size / sectorBytes)}
}

// segments prices a half-warp under devices.Segments.
func (r request) segments() (c Cost) {
	shift := shiftOf(int(min(sectorBytes*r.bytes, lineBytes)))
	for leader := range Each(r.leaders(shift)) {
		var differing uint64
		for lane := range Each(r.mask) {
			if apart := r.addresses[lane] ^ r.addresses[leader]; apart>>shift == 0 {
				differing |= apart
			}
		}
		c.Transactions++
		c.Sectors += 1 << bits.Len64(differing/sectorBytes)
	}
	return c
}

// wavefronts counts the steps in which shared memory serves the request. A step
// moves one word of each bank, so wide elements are served in groups of lanes.
func (r request) wavefronts(shared *devices.Shared, atomic bool) (n int64) {
	words := max(1, int(r.bytes)/shared.BankBytes)
	if !shared.Multicast {
		for first := 0; first < devices.WarpSize; first += shared.ConflictLanes {
			n += r.part(first, shared.ConflictLanes).broadcastSteps(shared, words)
		}
		return n * int64(words)
	}
	lanes := max(1, shared.ConflictLanes/words)
	if words > 1 && !atomic && (r.paired(1) || r.paired(2)) {
		lanes *= 2
	}
	for first := 0; first < devices.WarpSize; first += lanes {
		n += r.part(first, lanes).busiestBank(shared, words, atomic)
	}
	return n
}

// paired reports whether each lane shares its address with the lane whose number
// differs by the given bit, which lets twice as many lanes be served together.
func (r request) paired(bit int) bool {
	for lane := range Each(r.mask) {
		if r.mask>>(lane^bit)&1 != 0 && r.addresses[lane] != r.addresses[lane^bit] {
			return false
		}
	}
	return true
}

// bank returns the first of the banks that a lane's element of some words lies
// in, counted in such elements. It is below devices.WarpSize.
func (r request) bank(lane int, shared *devices.Shared, words int) uint64 {
	return r.addresses[lane] >> shiftOf(shared.BankBytes*words) & uint64(shared.Banks/words-1) % devices.WarpSize
}

// busiestBank returns the most different words that any bank is asked for.
// Atomics on one word take turns, so each of those counts.
func (r request) busiestBank(shared *devices.Shared, words int, atomic bool) int64 {
	lanes := r.mask
	if !atomic {
		lanes = r.leaders(shiftOf(shared.BankBytes * words))
	}
	var asked [devices.WarpSize]uint8
	for lane := range Each(lanes) {
		asked[r.bank(lane, shared, words)]++
	}
	return int64(slices.Max(asked[:]))
}

// broadcastSteps follows compute capability 1.x, where a step serves all the
// lanes of one word, and one lane of each other bank.
func (r request) broadcastSteps(shared *devices.Shared, words int) (steps int64) {
	shift := shiftOf(shared.BankBytes * words)
	for ; r.mask != 0; steps++ {
		word := r.addresses[First(r.mask)] >> shift
		var busy uint32
		for lane := range Each(r.mask) {
			if bank := uint32(1) << r.bank(lane, shared, words); r.addresses[lane]>>shift == word || busy&bank == 0 {
				busy |= bank
				r.mask &^= 1 << lane
			}
		}
	}
	return steps
}
