package trace

import (
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
)

// Counter turns the events of one launch into traffic. It serves one goroutine.
//
// What an affine access costs depends only on its pattern, of which a launch has
// few, so each is priced once and then looked up.
type Counter struct {
	device  *devices.Device
	space   *memory.Space
	sites   *Sites
	threads []Threads
	warps   [maxWarps]placement
	offsets words
	// significant selects the bits of an address that a cost can depend on.
	significant uint64
	prices      [1 << priceBits]price
	// costs is by site and space.
	costs [][ir.ParamSpace + 1]Cost
}

const (
	priceBits = 8
	maxWarps  = 32
)

// placement is the first thread of a warp, and the first warp whose other
// threads lie as this one's do from there.
type placement struct {
	x, y  int32
	shape uint64
}

type pattern struct{ address, steps, lanes uint64 }

func (p pattern) slot() uint64 {
	return (p.address + p.steps*0x10001001 + p.lanes<<5) * 0x9e3779b97f4a7c15 >> (64 - priceBits)
}

type price struct {
	pattern
	space                 ir.Space
	transactions, sectors uint16
}

// NewCounter returns a counter for blocks whose warps hold the given threads.
func NewCounter(d *devices.Device, space *memory.Space, sites *Sites, threads []Threads) *Counter {
	c := &Counter{
		device: d, space: space, sites: sites, threads: threads,
		significant: ^uint64(memory.OffsetMask) | (sectorBytes - 1), costs: make([][ir.ParamSpace + 1]Cost, len(sites.All)),
	}
	if d.Memory.Coalescing != devices.Sectors {
		c.significant |= 2*lineBytes - 1
	}
	for i := range threads {
		shape := slices.IndexFunc(threads, func(other Threads) bool { return other.alike(&threads[i]) })
		c.warps[i] = placement{threads[i][0][0], threads[i][1][0], uint64(shape) << 40}
	}
	return c
}

func (t *Threads) alike(other *Threads) bool {
	for lane := range devices.WarpSize {
		if t[0][lane]-t[0][0] != other[0][lane]-other[0][0] || t[1][lane]-t[1][0] != other[1][lane]-other[1][0] {
			return false
		}
	}
	return true
}

// SpaceOf returns the space that a valid address of device code lies in.
func SpaceOf(space *memory.Space, address uint64) ir.Space {
	switch id, _ := memory.Split(address); {
	case id >= memory.FirstLocal:
		return ir.Local
	case id >= memory.FirstShared:
		return ir.Shared
	case id >= memory.FirstParam:
		return ir.ParamSpace
	case space.Find(address).Kind == memory.Constant:
		return ir.Constant
	}
	return ir.Global
}

// Read counts the accesses of a log.
func (c *Counter) Read(log *Log) {
	for events := log.Events; ; events = events[1:] {
		var key pattern
		if events, key = c.readPriced(events); len(events) == 0 {
			return
		}
		e := &events[0]
		space, cost := c.quote(e, log)
		if c.costs[e.Site][space].Add(cost, 1); e.Kind == Affine {
			c.prices[key.slot()] = price{key, space, uint16(cost.Transactions), uint16(cost.Sectors)}
		}
	}
}

// readPriced counts events up to the first whose price is not known. It returns
// those that are left, and the pattern of the first if that is affine.
func (c *Counter) readPriced(events []Event) ([]Event, pattern) {
	for i := range events {
		e := &events[i]
		if e.Kind != Affine {
			if e.Kind == Listed {
				return events[i:], pattern{}
			}
			continue
		}
		w := &c.warps[e.Warp%maxWarps]
		// Half an ID keeps an idle lane's negative offset from changing the ID.
		first := e.Address + uint64(int64(e.StepX)*int64(w.x)+int64(e.StepY)*int64(w.y)) + 1<<(memory.OffsetBits-1)
		key := pattern{
			first & c.significant, uint64(uint32(e.StepX)) | uint64(uint32(e.StepY))<<32,
			uint64(e.Mask) | uint64(e.Bytes)<<32 | w.shape | uint64(c.sites.atomic[e.Site])<<56,
		}
		p := &c.prices[key.slot()]
		if (p.address^key.address)|(p.steps^key.steps)|(p.lanes^key.lanes) != 0 {
			return events[i:], key
		}
		cost := &c.costs[e.Site][p.space]
		cost.Requests++
		cost.Transactions += int64(p.transactions)
		cost.Sectors += int64(p.sectors)
	}
	return nil, pattern{}
}

// quote works out what an access costs, and the space that it falls in.
func (c *Counter) quote(e *Event, log *Log) (ir.Space, Cost) {
	threads := &c.threads[e.Warp]
	r := request{&c.offsets, uint32(e.Address), e.Mask, uint32(e.Bytes)}
	if e.Kind == Listed {
		r.offsets = (*words)(log.Offsets[e.StepX:])
	} else {
		for lane := range c.offsets {
			c.offsets[lane] = e.StepX*threads[0][lane] + e.StepY*threads[1][lane]
		}
	}
	space := SpaceOf(c.space, e.AddressOf(log.Offsets, threads, First(e.Mask)))
	if space == ir.Local {
		return space, r.localCost(c.device)
	}
	return space, r.cost(c.device, space, c.sites.atomic[e.Site] != 0)
}

// AddTo adds what has been counted to a launch's traffic, but for check operations.
func (c *Counter) AddTo(traffic map[*ir.Value]*Traffic) {
	for i, site := range c.sites.All {
		for space, cost := range &c.costs[i] {
			if cost.Requests == 0 || site.Value.Op.Is(ir.Check) {
				continue
			}
			t := traffic[site.Value]
			if t == nil {
				t = new(Traffic)
				traffic[site.Value] = t
			}
			if site.Write {
				t.Writes[space].Add(cost, 1)
			} else {
				t.Reads[space].Add(cost, 1)
			}
		}
	}
}
