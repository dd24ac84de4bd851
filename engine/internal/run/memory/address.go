// Package memory is the one address space of an emulated program, for host and
// device code alike.
//
// The high bits of an address are the ID of an allocation or variable, and the
// low bits an offset into it. So a bounds check is one table lookup, an overrun
// never lands in a neighbour, and every finding can name what was meant. No
// address leads anywhere but into the bytes of a live Region.
//
//	space.go, region.go    allocations, and the tables by which executors reach them
//	malloc.go, stack.go    small blocks and local variables of host code
//	heap.go                malloc in kernels
//	access.go, explain.go  checked reads, writes and copies; the words of their findings
//	contents.go            which bytes are unset
//	garbage.go, review.go  results computed from unset values, until something uses them
//	pending.go             results that the host has not waited for
//	save.go                putting a region back as it was
//	system_*.go            real memory, and how much of it there is
package memory

import (
	"unsafe"

	"warpbook/engine/internal/base/ir"
)

// ID names an allocation or a variable. Zero is that of the null pointer.
type ID uint32

// OffsetBits is how many low bits of an address are its offset.
const OffsetBits = 40

// OffsetMask selects those bits.
const OffsetMask = 1<<OffsetBits - 1

// IDs from FirstWindow up have no Region. What they name depends on the thread
// that uses them, and the executor resolves it.
const (
	FirstWindow ID = 0x700000
	HostCode    ID = FirstWindow
	DeviceCode  ID = FirstWindow + 1
	FirstParam  ID = 0x710000
	FirstShared ID = 0x720000
	FirstLocal  ID = 0x730000
	LastWindow  ID = ir.Dangling >> OffsetBits
)

// Base returns the address of id's first byte.
func (id ID) Base() uint64 { return uint64(id) << OffsetBits }

// Split returns the ID and offset of an address. An address just below a base
// belongs to it, at a negative offset.
func Split(address uint64) (ID, int64) {
	id := ID((address + 1<<(OffsetBits-1)) >> OffsetBits)
	return id, int64(address - id.Base())
}

// Side is who makes an access.
type Side uint8

// The sides. Runtime is a call such as cudaMemcpy, which reaches all memory.
const (
	HostSide Side = iota
	DeviceSide
	Runtime
)

// Entry says how far one side may read and write at an ID. An access of n bytes
// is valid if its offset plus n is at most the limit. Limits are zero until a
// region is first touched, so a miss must be put to Space.Resolve.
type Entry struct {
	Data               unsafe.Pointer
	Readable, Writable uint64
	// Wide is Writable for atomics and for stores of a word or more. It is zero
	// while the region is Bytewise, which such a write must end.
	Wide uint64
}
