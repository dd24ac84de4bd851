package memory

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"warpbook/engine/ctype"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

// Kind says where a region lives, and so who may touch it.
type Kind uint8

// The kinds.
const (
	Host       Kind = iota // from malloc or new, or a static variable of host code
	Stack                  // a local variable of host code
	Pinned                 // from cudaMallocHost
	Managed                // from cudaMallocManaged, or a __managed__ variable
	Device                 // from cudaMalloc, or a __device__ variable
	Constant               // a __constant__ variable
	DeviceHeap             // from malloc or new in a kernel
)

// OnDevice reports whether memory of this kind is the board's.
func (k Kind) OnDevice() bool { return k >= Managed }

// Region is one allocation or variable.
type Region struct {
	ID   ID
	Kind Kind
	Size int64
	// Name is what findings call an allocation, and Elem what it holds. Either may
	// be missing, and its owner may set them.
	Name string
	Elem *ctype.Type
	// Params holds the parameters of the running kernel that point at its start.
	Params []*ir.Param
	// Var is nil for an allocation.
	Var *ir.Var
	// Pos is where the region was allocated or declared.
	Pos, FreedAt source.Pos
	Freed        bool
	// Registered marks host memory that cudaHostRegister has opened to the device.
	Registered bool
	// HostAllocFlags are those that pinned memory was allocated with.
	HostAllocFlags uint8
	// Physical is where hardware might have put the region, for modelling caches.
	Physical uint64
	// CopiedAt is the last runtime call that copied into the region.
	CopiedAt source.Pos
	// Sampled says that a sampled launch has left the region unset.
	Sampled bool
	// Symbol is set if the region only stands for a device variable in host code.
	Symbol *Region

	space    *Space
	contents Contents
	carried  atomic.Pointer[Carried]
	bytewise atomic.Bool
	touched  atomic.Bool
	touching sync.Mutex
	// halfMade says that the region may have been abandoned while its bytes were being unset.
	halfMade bool
	// reusedIn is the last opening of the heap in which the region was given out again.
	reusedIn atomic.Int64
	pending  *pending
	// sealed makes the next write take the slow path, to be counted in changes: see Save.
	sealed   atomic.Bool
	changes  int
	spoilage *spoilage
	review   *review
	// setPage is where Blank last found bytes that are set.
	setPage atomic.Int64
}

// Carried is the read by which a kernel met unset bytes, which it then stored elsewhere.
type Carried struct {
	Pos source.Pos
	// From names what was read.
	From string
}

// Carry notes that unset values have been stored in the region. Of several origins,
// which may be nil, the first in the source is kept, in whatever order they come.
func (r *Region) Carry(c *Carried) {
	for c != nil {
		old := r.carried.Load()
		if old != nil && old.Pos.Use().Offset <= c.Pos.Use().Offset || r.carried.CompareAndSwap(old, c) {
			return
		}
	}
}

// Carries reports whether the unset values of the region are known to come from a read.
func (r *Region) Carries(read source.Pos) bool {
	c := r.carried.Load()
	return c != nil && c.Pos == read
}

// Base returns the address of the first byte.
func (r *Region) Base() uint64 { return r.ID.Base() }

// Contents returns the region's bytes, which take no real memory until first
// asked for. They must not be used once the region is freed.
func (r *Region) Contents() *Contents {
	if !r.touched.Load() {
		r.touch(true)
	}
	return &r.contents
}

// touch gives the region its bytes, as unset or, if they are about to be
// overwritten, as zeros. It reports whether they are fresh.
func (r *Region) touch(unset bool) bool {
	r.touching.Lock()
	defer r.touching.Unlock()
	if r.touched.Load() {
		return false
	}
	r.contents.Data = obtain(padded(r.Size))
	if unset {
		if r.space.fill(r.contents.Data, Pattern); r.Size > pieceBytes {
			r.halfMade = r.space.isAbandoned()
		}
	} else {
		fill(r.contents.Data[r.Size:], Pattern)
	}
	r.publish()
	r.touched.Store(true)
	return true
}

// padded leaves room to read the whole word around any byte.
func padded(size int64) int64 { return (max(size, 1) + paddingBytes - 1) &^ (paddingBytes - 1) }

const paddingBytes = 16

// Touched reports whether the region has been given its bytes.
func (r *Region) Touched() bool { return r.touched.Load() }

// Forget makes every byte unset, and gives back the real memory.
func (r *Region) Forget() {
	r.unseal()
	if r.touched.Swap(false) {
		release(r.contents.Data)
		r.contents = Contents{}
		for _, table := range r.space.tables {
			table[r.ID] = Entry{} // Its pointer too, which would keep the bytes from the collector.
		}
	}
	r.bytewise.Store(r.Kind == Device)
	r.carried.Store(nil)
}

// Bytewise reports whether single bytes of the region are known to be set or unset.
// That ends with the first write that does not vouch for its bytes one by one.
func (r *Region) Bytewise() bool { return r.bytewise.Load() }

// Grain returns how finely the region's set and unset bytes can be told apart.
func (r *Region) Grain() int64 {
	switch {
	case !r.Bytewise():
		return WordGrain
	case r.space.StoresPairs:
		return 2
	}
	return 1
}

// Widen must come before an atomic, or a store of a word or more.
func (r *Region) Widen() {
	if r.Bytewise() {
		r.touching.Lock()
		defer r.touching.Unlock()
		r.bytewise.Store(false)
		r.publish()
	}
}

// Reaches reports whether a side may touch the region at all.
func (r *Region) Reaches(side Side) bool {
	switch {
	case r.Symbol != nil:
		return false
	case side == HostSide:
		return r.Kind <= Managed
	case side == DeviceSide:
		return r.Kind >= Pinned || r.Registered
	}
	return true
}

func (r *Region) writable(side Side) bool {
	if r.Kind == Constant {
		return side == Runtime
	}
	return r.Var == nil || !r.Var.ReadOnly || side == Runtime && r.Kind == Device
}

// Register opens host memory to the device, or closes it again.
func (r *Region) Register(open bool) {
	r.Registered = open
	r.publish()
}

// publish brings the tables up to date with the region.
func (r *Region) publish() {
	for side, table := range r.space.tables {
		e := &table[r.ID]
		if r.Freed || r.contents.Data == nil || !r.Reaches(Side(side)) || (r.pending != nil || r.review.watching()) && Side(side) == HostSide {
			e.Readable, e.Writable, e.Wide = 0, 0, 0
			continue
		}
		var writable, wide uint64
		if r.writable(Side(side)) && !r.sealed.Load() {
			writable = uint64(r.Size)
		}
		if !r.Bytewise() {
			wide = writable
		}
		data := unsafe.Pointer(unsafe.SliceData(r.contents.Data))
		if Side(side) == HostSide {
			*e = Entry{data, uint64(r.Size), writable, wide}
			continue
		}
		// Other cores may be reading the entry, limits first.
		atomic.StorePointer(&e.Data, data)
		atomic.StoreUint64(&e.Readable, uint64(r.Size))
		atomic.StoreUint64(&e.Writable, writable)
		atomic.StoreUint64(&e.Wide, wide)
	}
}

// UnsetRanges returns the start and end of each stretch in a range that nothing has written.
func (r *Region) UnsetRanges(from, to int64) [][2]int64 {
	if !r.Touched() && from < to {
		return [][2]int64{{from, to}}
	}
	var ranges [][2]int64
	for at := from; ; {
		start := r.contents.FirstUnset(at, to-at)
		if start < 0 {
			return ranges
		}
		for at = start; at < to && r.contents.IsUnset(at, r.Grain()); {
			at++
		}
		ranges = append(ranges, [2]int64{start, at})
	}
}
