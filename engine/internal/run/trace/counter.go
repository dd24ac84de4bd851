package trace

import (
	"bytes"
	"slices"
	"sync"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
)

// Counter turns the events of one launch into traffic. It serves one goroutine.
//
// What an affine access costs depends only on its pattern, of which a launch has
// few, so each is priced once and then looked up. Loops and blocks also repeat
// whole runs of patterns, and a repeat is only compared and tallied. Listed accesses
// repeat too where an index is divided or clamped, and those that do are remembered.
type Counter struct {
	device  *devices.Device
	space   *memory.Space
	sites   *Sites
	threads []Threads
	warps   [maxWarps]placement
	// offsets are those that affine accesses with a layout have from their first lane.
	offsets Offsets
	layout  pattern
	// significant selects the bits of an address that a cost can depend on. The top
	// bit of the offset is one, since an idle lane may lie before its object.
	significant uint64
	prices      [1 << priceBits]price
	// open gathers the next run, with only the significant bits of its addresses.
	open   *[runEvents]Event
	filled uint
	closed int
	runs   []run
	// lists is made once there have been firstKeptList of them.
	lists  *[1 << listBits]list
	listed int
	// misses counts, by site, the lists that were not there, less two for each that was.
	misses []int
	// costs is by site and space.
	costs [][ir.ParamSpace + 1]Cost
}

const (
	priceBits = 8
	maxWarps  = 32
	runEvents = 32
	runBits   = 9
	listBits  = 9
	// These spare small launches the tables of runs and of lists.
	firstKeptRun, firstKeptList = 64, 1024
	// maxMisses is the count from which a site's lists are taken for random.
	maxMisses = 256
	golden    = 0x9e3779b97f4a7c15
)

// run is some affine events that have yet to be counted a number of times.
type run struct {
	events []Event
	times  int64
}

// list is a listed access that may come again.
type list struct {
	// kind holds its mask and its size, and whether it is an atomic.
	address, kind uint64
	space         ir.Space
	cost          Cost
	offsets       Offsets
}

// placement is the first thread of a warp, and the first warp whose other
// threads lie as this one's do from there.
type placement struct {
	x, y  int32
	shape uint64
}

type pattern struct{ address, steps, lanes uint64 }

type price struct {
	pattern
	space                 ir.Space
	transactions, sectors uint16
	// ends is set if the pattern has no mask, and the price is for each group of its lanes.
	ends uint32
}

var counters = sync.Pool{New: func() any { return &Counter{open: new([runEvents]Event)} }}

// NewCounter returns a counter for blocks whose warps hold the given threads.
func NewCounter(d *devices.Device, space *memory.Space, sites *Sites, threads []Threads) *Counter {
	c := counters.Get().(*Counter)
	*c = Counter{
		device: d, space: space, sites: sites, threads: threads,
		significant: ^uint64(memory.OffsetMask/2) | (sectorBytes - 1), open: c.open, costs: make([][ir.ParamSpace + 1]Cost, len(sites.All)),
		misses: make([]int, len(sites.All)),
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
	}
	if r := space.Find(address); r != nil && r.Kind == memory.Constant {
		return ir.Constant
	}
	return ir.Global
}

// Read counts the accesses of a log.
func (c *Counter) Read(log *Log) {
	for events := log.Events; len(events) > 0; {
		switch events = c.gather(events); {
		case c.filled == runEvents:
			c.closeRun()
		case len(events) > 0:
			c.countListed(&events[0], (*Offsets)(log.Offsets[events[0].StepX:]))
			events = events[1:]
		}
	}
	c.closeRun()
}

// gather adds affine events to the open run, until that is full or a listed one
// comes. It returns those that are left.
func (c *Counter) gather(events []Event) []Event {
	open, filled, significant := c.open, c.filled, c.significant
	i := 0
	for ; i < len(events) && filled < runEvents; i++ {
		if e := &events[i]; e.Kind == Affine {
			open[filled] = *e
			open[filled].Address = e.Address & significant
			filled++
		} else if e.Kind == Listed {
			break
		}
	}
	c.filled = filled
	return events[i:]
}

// closeRun counts the open run as a repeat of an earlier one, or else keeps it in that one's place.
func (c *Counter) closeRun() {
	events := c.open[:c.filled]
	if c.filled = 0; len(events) == 0 {
		return
	}
	if c.closed++; c.closed < firstKeptRun {
		c.countAffine(events, 1)
		return
	}
	if c.runs == nil {
		c.runs = make([]run, 1<<runBits)
	}
	hash := events[0].hash()*3 + events[len(events)/2].hash()*5 + events[len(events)-1].hash()
	r := &c.runs[hash*golden>>(64-runBits)]
	if bytes.Equal(bytesOf(r.events), bytesOf(events)) {
		r.times++
		return
	}
	if c.countAffine(r.events, r.times); r.events == nil {
		r.events = make([]Event, runEvents)
	}
	c.open, r.events, r.times = (*[runEvents]Event)(r.events[:runEvents]), events, 1
}

func (e *Event) hash() uint64 {
	return (e.Address + uint64(e.Warp)<<8 + uint64(e.Site)<<13 + uint64(e.Mask)<<24) * golden
}

// countAffine counts each of some affine events a number of times.
func (c *Counter) countAffine(events []Event, times int64) {
	for i := range events {
		e, n := &events[i], times
		w := &c.warps[e.Warp%maxWarps]
		first := e.Address + uint64(int64(e.StepX)*int64(w.x)+int64(e.StepY)*int64(w.y))
		key := pattern{
			first & c.significant, uint64(uint32(e.StepX)) | uint64(uint32(e.StepY))<<32,
			uint64(e.Bytes)<<32 | w.shape | uint64(c.sites.atomic[e.Site])<<56,
		}
		p := c.slot(key)
		if p.differs(key) {
			c.priceGroups(p, key, e)
		}
		if p.ends != 0 {
			n *= groupsIn(p.ends, e.Mask)
		} else {
			key.lanes |= uint64(e.Mask)
			if p = c.slot(key); p.differs(key) {
				c.price(p, key, e)
			}
		}
		sum := &c.costs[e.Site][p.space]
		sum.Requests += times
		sum.Transactions += n * int64(p.transactions)
		sum.Sectors += n * int64(p.sectors)
	}
}

func (c *Counter) slot(key pattern) *price {
	return &c.prices[(key.address+key.steps*0x10001001+key.lanes<<5)*golden>>(64-priceBits)]
}

func (p *price) differs(key pattern) bool {
	return (p.address^key.address)|(p.steps^key.steps)|(p.lanes^key.lanes) != 0
}

// spread returns an affine access, with the given pattern, as a request.
func (c *Counter) spread(key pattern, e *Event) request {
	if w, layout := &c.warps[e.Warp%maxWarps], (pattern{1, key.steps, c.warps[e.Warp%maxWarps].shape}); c.layout != layout {
		c.layout = layout
		for lane := range c.offsets {
			c.offsets[lane] = e.StepX*(c.threads[e.Warp][0][lane]-w.x) + e.StepY*(c.threads[e.Warp][1][lane]-w.y)
		}
	}
	return request{&c.offsets, uint32(key.address), e.Mask, uint32(e.Bytes)}
}

func (c *Counter) price(p *price, key pattern, e *Event) {
	space, cost := c.quote(e, c.spread(key, e))
	*p = price{pattern: key, space: space, transactions: uint16(cost.Transactions), sectors: uint16(cost.Sectors)}
}

// priceGroups prices an event under any mask, if its lanes fall into groups.
func (c *Counter) priceGroups(p *price, key pattern, e *Event) {
	space := SpaceOf(c.space, e.Address)
	t := c.spread(key, e).tariff(c.device, space, c.sites.atomic[e.Site] != 0)
	*p = price{key, space, uint16(t.Each.Transactions), uint16(t.Each.Sectors), t.Ends}
}

func (c *Counter) countListed(e *Event, offsets *Offsets) {
	var l *list
	if c.listed++; c.listed >= firstKeptList && c.misses[e.Site] < maxMisses {
		var known bool
		if l, known = c.recall(e, offsets); known {
			c.misses[e.Site] -= 2
			c.costs[e.Site][l.space].Add(l.cost, 1)
			return
		}
		c.misses[e.Site]++
	}
	space, cost := c.quote(e, request{offsets, uint32(e.Address), e.Mask, uint32(e.Bytes)})
	if c.costs[e.Site][space].Add(cost, 1); l != nil {
		l.space, l.cost = space, cost
	}
}

// recall returns the place of a listed access in the table, and whether its cost is there.
func (c *Counter) recall(e *Event, offsets *Offsets) (l *list, known bool) {
	if c.lists == nil {
		c.lists = new([1 << listBits]list)
	}
	address, kind := e.Address&c.significant, uint64(e.Mask)<<32|uint64(e.Bytes)<<8|uint64(c.sites.atomic[e.Site])
	l = &c.lists[Mix(address+kind<<8, uint64(offsets[3])+uint64(offsets[7])<<8+uint64(offsets[13])<<20+uint64(offsets[30])<<36)%(1<<listBits)]
	if known = l.address == address && l.kind == kind && l.offsets == *offsets; !known {
		l.address, l.kind, l.offsets = address, kind, *offsets
	}
	return l, known
}

// quote works out what an access costs, and the space that it falls in.
func (c *Counter) quote(e *Event, r request) (ir.Space, Cost) {
	space := SpaceOf(c.space, e.Address)
	return space, r.quote(c.device, space, c.sites.atomic[e.Site] != 0)
}

// Add counts requests that have made no events.
func (c *Counter) Add(site uint32, space ir.Space, cost Cost) { c.costs[site][space].Add(cost, 1) }

// AddTo adds the counts to a launch's traffic, but for check operations. The counter must not be used again.
func (c *Counter) AddTo(traffic map[*ir.Value]*Traffic) {
	defer counters.Put(c)
	for _, r := range c.runs {
		c.countAffine(r.events, r.times)
	}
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
