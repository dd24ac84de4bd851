package sanitize

import (
	"math/bits"
	"unsafe"

	"warpbook/devices"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// events is a stretch of a log, or a copy of some of its events.
type events struct {
	list    []trace.Event
	offsets []int32
	stored  []trace.Stored
}

// reserve makes room for more events and offsets.
func (p *events) reserve(n, offsets int) {
	p.list, p.stored, p.offsets = trace.Roomy(p.list, n), trace.Roomy(p.stored, n), trace.Roomy(p.offsets, offsets)
}

// add appends an event, given its log's offsets.
func (p *events) add(e *trace.Event, offsets []int32, stored *trace.Stored) {
	n := len(p.list)
	if n == cap(p.list) || n == cap(p.stored) {
		p.reserve(1, 0)
	}
	p.list, p.stored = p.list[:n+1], p.stored[:n+1]
	if p.list[n], p.stored[n] = *e, *stored; e.Kind == trace.Listed {
		p.list[n].StepX = int32(len(p.offsets))
		p.offsets = append(trace.Roomy(p.offsets, devices.WarpSize), offsets[e.StepX:][:devices.WarpSize]...)
	}
}

// storedBy returns the trace.Stored of a log's watched access, which is zero unless that writes.
func (l *Launch) storedBy(log *trace.Log, index int) *trace.Stored {
	if l.roles[log.Events[index].Site]&writes == 0 {
		return &nothingStored
	}
	return &log.Stored[index]
}

var nothingStored trace.Stored

func (p *events) truncate(n, offsets int) {
	p.list, p.stored, p.offsets = p.list[:n], p.stored[:n], p.offsets[:offsets]
}

// anchors holds, for a few buffers, the address that others in it count from.
// Blocks that act alike then have equal events, wherever in their buffers they work.
type anchors [8]uint64

// of returns the place of the anchor for an address. Buffers may share one.
func (a *anchors) of(address uint64) *uint64 {
	id, _ := memory.Split(address)
	return &a[id%memory.ID(len(a))]
}

// relative returns a global address as if its anchor were the start of its buffer.
// The first one in a buffer becomes the anchor.
func (a *anchors) relative(address uint64) uint64 {
	id, _ := memory.Split(address)
	anchor := a.of(address)
	if *anchor == 0 {
		*anchor = address
	}
	if owner, _ := memory.Split(*anchor); owner == id {
		return address - *anchor + id.Base()
	}
	return address
}

func pair(low, high int32) uint64 { return uint64(uint32(low)) | uint64(uint32(high))<<32 }

// hashEvent hashes an event, with an address in place of its own.
func hashEvent(e *trace.Event, address uint64, offsets []int32) uint64 {
	hash := trace.Mix(uint64(e.Site)|uint64(e.Mask)<<32, uint64(e.Warp)|uint64(e.Kind)<<16|uint64(e.Bytes)<<24)
	if e.Kind != trace.Listed {
		return hash + trace.Mix(address, pair(e.StepX, e.StepY))
	}
	hash = trace.Mix(address, hash)
	for o := offsets[e.StepX:][:devices.WarpSize]; len(o) >= 4; o = o[4:] {
		hash = bits.RotateLeft64(hash, 23)*5 + trace.Mix(pair(o[0], o[1]), pair(o[2], o[3]))
	}
	return hash
}

// hashWatched hashes the meetings and the watched accesses of a list, unless one is Listed.
func hashWatched(list []trace.Event, roles []role, seed uint64) (hash uint64, ok bool) {
	hash = ^seed
	for i := range list {
		e := &list[i]
		if e.Kind <= trace.Listed && roles[e.Site] == 0 {
			continue
		}
		if e.Kind == trace.Listed {
			return 0, false
		}
		words := (*[4]uint64)(unsafe.Pointer(e))
		hash = bits.RotateLeft64(hash, 23)*5 + trace.Mix(trace.Mix(words[0], words[1])+words[3], words[2])
	}
	return hash, true
}

// granuleOf numbers the granule at a valid address, and keeps its ID in place.
func granuleOf(address uint64, grain uint8) uint64 {
	return address&^memory.OffsetMask | address&memory.OffsetMask>>(grain&63)
}

func inShared(id memory.ID) bool { return id-memory.FirstShared < memory.FirstLocal-memory.FirstShared }

func (l *Launch) grainAt(address uint64) uint8 {
	if id, _ := memory.Split(address); inShared(id) {
		return l.sharedGrain
	}
	return l.globalGrain
}

func (l *Launch) spread(e *trace.Event, offsets []int32, addresses *trace.Lanes) {
	e.Spread(offsets, &l.config.Threads[e.Warp], addresses)
}
