package trace

import (
	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
)

// Counter turns the events of one launch into traffic. It serves one goroutine.
type Counter struct {
	device  *devices.Device
	space   *memory.Space
	sites   *Sites
	threads []Threads
	traffic map[*ir.Value]*Traffic
}

// NewCounter returns a counter for blocks whose warps hold the given threads.
func NewCounter(d *devices.Device, space *memory.Space, sites *Sites, threads []Threads) *Counter {
	return &Counter{d, space, sites, threads, map[*ir.Value]*Traffic{}}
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

// Read counts the accesses of a log, but for those of check operations.
func (c *Counter) Read(log *Log) {
	for i := range log.Events {
		e := &log.Events[i]
		if e.Kind > Listed || c.sites.All[e.Site].Value.Op.Is(ir.Check) {
			continue
		}
		site, space := c.sites.All[e.Site], SpaceOf(c.space, e.Address)
		var addresses Lanes
		for lane := range Each(e.Mask) {
			addresses[lane] = log.Address(e, &c.threads[e.Warp], lane)
			if space == ir.Local {
				addresses[lane] = uint64(LocalAddress(int64(addresses[lane]&memory.OffsetMask), lane))
			}
		}
		t := c.traffic[site.Value]
		if t == nil {
			t = new(Traffic)
			c.traffic[site.Value] = t
		}
		costs := &t.Reads
		if site.Write {
			costs = &t.Writes
		}
		costs[space].Add(CostOf(c.device, space, e.Mask, int(e.Bytes), site.Value.Op.Is(ir.Atomic), &addresses), 1)
	}
}

// AddTo adds what has been counted to a launch's traffic.
func (c *Counter) AddTo(traffic map[*ir.Value]*Traffic) {
	for v, t := range c.traffic {
		if traffic[v] == nil {
			traffic[v] = new(Traffic)
		}
		for space := range t.Reads {
			traffic[v].Reads[space].Add(t.Reads[space], 1)
			traffic[v].Writes[space].Add(t.Writes[space], 1)
		}
	}
}
