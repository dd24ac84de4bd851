package memory

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// ErrExhausted is wrapped by the error of an allocation that does not fit.
var ErrExhausted = errors.New("out of memory")

const (
	// quarantine is how many freed regions are remembered before their IDs are reused.
	quarantine = 1 << 14
	// regionCost is the real memory that a region takes beside its bytes.
	regionCost = 320
	// largeBytes is how much may be allocated before Admit is asked.
	largeBytes = 4 << 20
	// physicalAlign is the alignment of what cudaMalloc returns.
	physicalAlign = 512
)

// Space is an address space. During a launch its regions may be resolved
// concurrently, and its Heap used; otherwise it serves one goroutine at a time.
type Space struct {
	// BoardBytes bounds device memory. It may be changed with the device.
	BoardBytes int64
	// StoresPairs must be set before a kernel may store two bytes at once.
	StoresPairs bool
	// Admit, if set, may refuse an allocation for the sake of the whole process.
	Admit func(bytes int64) error

	// Abandoned, once closed, cuts long fills and copies short. It is for a space
	// whose program is being stopped, and whose bytes will never be looked at again.
	Abandoned <-chan struct{}

	regions []*Region
	tables  [2][]Entry
	next    ID
	freed   []ID

	realBytes, used, usedOnDevice int64
	unadmitted                    int64 // allocated since Admit last agreed
	physical                      uint64

	stack      []*Region
	depth      int
	stackBytes int64

	// spare holds the bytes of small blocks that host code has freed, by their length in grains.
	spare [smallBytes/paddingBytes + 1][][]byte

	// reviewed holds the findings of every Review, and verdicts what has become of them, by their places.
	reviewed []*diag.Finding
	verdicts map[source.Pos]verdict

	heapLock sync.Mutex
	heap     heap
}

// Available returns how much of the computer's or container's memory may be used.
func Available() int64 { return hostBytes() / 8 * 7 }

// Unclaimed is Available, less what other processes hold at the moment.
func Unclaimed() int64 { return min(hostBytes(), unclaimedBytes()) / 8 * 7 }

var mapped atomic.Int64

// Mapped returns how many bytes all spaces hold, or have promised, outside Go's heap.
func Mapped() int64 { return mapped.Load() }

// New returns an empty space for a board with the given memory. It never holds
// more than the host has, nor than maxBytes unless that is zero.
func New(boardBytes, maxBytes int64) *Space {
	s := &Space{BoardBytes: boardBytes, realBytes: Available(), next: 1, physical: 1 << 32}
	if maxBytes > 0 {
		s.realBytes = min(s.realBytes, maxBytes)
	}
	s.reserve(63)
	return s
}

// Close frees everything.
func (s *Space) Close() {
	for r := range s.Regions {
		s.Free(r, source.Pos{})
	}
}

// Table returns a side's entries, by ID. It is good until the next allocation
// outside a launch.
func (s *Space) Table(side Side) []Entry { return s.tables[side] }

// reserve makes room in the tables for n more IDs.
func (s *Space) reserve(n int) {
	more := int(s.next) + n - len(s.regions)
	if more <= 0 {
		return
	}
	more = max(more, min(len(s.regions), int(FirstWindow)-len(s.regions)))
	s.regions = append(s.regions, make([]*Region, more)...)
	for side, table := range s.tables {
		s.tables[side] = append(table, make([]Entry, more)...)
	}
}

func (s *Space) newRegion(kind Kind, size int64, pos source.Pos) *Region {
	id := s.next
	if len(s.freed) > quarantine {
		id, s.freed = s.freed[0], s.freed[1:]
	} else {
		s.reserve(1)
		s.next++
	}
	// Nothing keeps hold of a block from malloc, so its record can serve again.
	r := s.regions[id]
	if r == nil || !r.isHostBlock() {
		r = new(Region)
	} else {
		*r = Region{}
	}
	r.ID, r.Kind, r.Size, r.Pos, r.Physical, r.space = id, kind, size, pos, s.physical, s
	if kind == Device {
		r.bytewise.Store(true)
	}
	if kind >= Pinned {
		s.physical += uint64(size+physicalAlign-1) &^ (physicalAlign - 1)
	}
	s.regions[r.ID] = r
	return r
}

// Alloc returns a region of unset bytes, or an error that wraps ErrExhausted.
func (s *Space) Alloc(kind Kind, size int64, pos source.Pos) (*Region, error) {
	switch left := s.BoardBytes - s.usedOnDevice; {
	case kind.OnDevice() && (size < 0 || size > left):
		return nil, fmt.Errorf("%w: %d bytes were asked for, but the device has %d free", ErrExhausted, uint64(size), max(left, 0))
	case size < 0 || size > s.Spare()-regionCost || size > OffsetMask/2:
		return nil, fmt.Errorf("%w: %d bytes were asked for, but this computer can spare only %d more", ErrExhausted, uint64(size), s.Spare())
	case s.next >= FirstWindow-maxHeapBlocks-maxStackVars && len(s.freed) <= quarantine:
		return nil, fmt.Errorf("%w: %d allocations are live, which is the limit", ErrExhausted, s.next)
	}
	if !s.admit(size) {
		return nil, fmt.Errorf("%w: %d bytes were asked for, and this computer cannot spare them beside what it already holds", ErrExhausted, size)
	}
	s.account(kind, size, 1)
	return s.newRegion(kind, size, pos), nil
}

// admit also asks for the small allocations that may follow before it next asks.
func (s *Space) admit(size int64) bool {
	if s.unadmitted += size + regionCost; s.unadmitted < largeBytes || s.Admit == nil {
		return true
	}
	if s.Admit(size+2*largeBytes) != nil {
		return false
	}
	s.unadmitted = 0
	return true
}

func (s *Space) account(kind Kind, size, sign int64) {
	s.used += sign * (size + regionCost)
	if size >= mappedBytes {
		mapped.Add(sign * size)
	}
	if kind.OnDevice() {
		s.usedOnDevice += sign * size
	}
}

// Define returns a region for a variable outside any frame, holding its Init.
func (s *Space) Define(kind Kind, v *ir.Var) (*Region, error) {
	r, err := s.Alloc(kind, v.Size, v.Pos)
	if err != nil {
		return nil, fmt.Errorf("%v: no room for %s: %w", v.Pos, v.Name, err)
	}
	r.Var = v
	r.Widen()
	r.touch(false)
	copy(r.contents.Data, v.Init)
	r.contents.Written(0, int64(len(v.Init)))
	return r, nil
}

// StandIn returns the region that host code's name for a device variable leads to.
// As on hardware, its address is good only for calls such as cudaMemcpyToSymbol.
func (s *Space) StandIn(variable *Region) *Region {
	r := s.newRegion(Host, 0, variable.Pos)
	s.account(Host, 0, 1)
	r.Symbol = variable
	return r
}

// Free releases a region from Alloc or Define, and remembers where.
func (s *Space) Free(r *Region, pos source.Pos) {
	if r.Freed {
		return
	}
	r.Freed, r.FreedAt, r.Params = true, pos, nil // The parameters would keep their kernel from the collector.
	if r.isHostBlock() && r.Size <= smallBytes && r.Touched() {
		s.recycle(r)
	} else {
		r.Forget()
	}
	s.account(r.Kind, r.Size, -1)
	s.freed = append(s.freed, r.ID)
}

// Limit returns how much real memory may be taken in all.
func (s *Space) Limit() int64 { return s.realBytes }

// Spare returns how much more real memory may be taken.
func (s *Space) Spare() int64 { return s.realBytes - s.used }

// DeviceBytes returns how much of the board's memory is allocated.
func (s *Space) DeviceBytes() int64 { return s.usedOnDevice }

// Find returns the region, live or freed, that an address was derived from, or nil.
func (s *Space) Find(address uint64) *Region {
	if id, _ := Split(address); int(id) < len(s.regions) {
		return s.regions[id]
	}
	return nil
}

// Regions yields the live regions from Alloc and Define.
func (s *Space) Regions(yield func(*Region) bool) {
	for _, r := range s.regions[:s.next] {
		if r != nil && !r.Freed && r.Kind != Stack && r.Kind != DeviceHeap && !yield(r) {
			return
		}
	}
}
