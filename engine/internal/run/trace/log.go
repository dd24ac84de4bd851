package trace

import (
	"math"
	"slices"

	"warpbook/devices"
)

// Kind is what an event records.
type Kind uint8

// The kinds of event.
const (
	// Affine is an access whose address, in a thread, is
	// Address + StepX*threadIdx.x + StepY*threadIdx.y.
	Affine Kind = iota
	// Listed is an access whose address, in a lane, is Address + Offsets[StepX+lane].
	Listed
	// Barrier says that all the block's threads have met.
	Barrier
	// WarpSync says that the lanes of Mask have met.
	WarpSync
	// Fence says that the lanes of Mask ran the fence at Site.
	Fence
)

// Event is an access by some lanes of one warp, all within one allocation or
// variable, or else a meeting of threads. It holds nothing that depends on data,
// and unused fields are zero, so blocks that act alike write equal events.
// Generated code writes its 32 bytes directly.
type Event struct {
	Address uint64
	// Site is the number that Sites gives the access or fence.
	Site         uint32
	Mask         uint32
	StepX, StepY int32
	Warp         uint16
	Kind         Kind
	// Bytes is for each lane.
	Bytes uint8
	_     uint32
}

// Stored tells stores of one value, which do not race, from other stores.
type Stored struct {
	// Changed holds the lanes whose value differs from what was there.
	Changed uint32
	// Lost holds the lanes whose value another lane of this store replaced by a different one.
	Lost uint32
	// Sample is the first active lane's first element, with its two words xored if it has two.
	Sample uint32
	_      uint32
}

// Log holds events in the order in which one block made them. Its slices never
// grow: the executor has it read before any is full.
type Log struct {
	Events  []Event
	Offsets []int32
	// Stored lies beside Events: an entry belongs to the event with its index. Only
	// those of stores, copies and fills that are watched for races mean anything.
	Stored *[logEvents]Stored
}

const (
	logEvents = 2048
	logLists  = 512
)

// NewLog returns an empty log.
func NewLog() Log {
	return Log{make([]Event, 0, logEvents), make([]int32, 0, logLists*devices.WarpSize), new([logEvents]Stored)}
}

// Full reports whether another event might not fit.
func (l *Log) Full() bool { return len(l.Events) == cap(l.Events) || len(l.Offsets) == cap(l.Offsets) }

// Reset empties the log.
func (l *Log) Reset() { l.Events, l.Offsets = l.Events[:0], l.Offsets[:0] }

// Threads holds threadIdx.x, y and z for each lane of a warp.
type Threads [3][devices.WarpSize]int32

// Layout returns the threads of each warp of a block.
func Layout(block [3]int) []Threads {
	n := block[0] * block[1] * block[2]
	warps := make([]Threads, (n+devices.WarpSize-1)/devices.WarpSize)
	for t := range n {
		warp, lane := &warps[t/devices.WarpSize], t%devices.WarpSize
		warp[0][lane], warp[1][lane], warp[2][lane] = int32(t%block[0]), int32(t/block[0]%block[1]), int32(t/block[0]/block[1])
	}
	return warps
}

// WidestList bounds the distance from the first lane of a Listed access to any other.
const WidestList = 1 << 31

// Append adds an access, in the shortest form that gives its addresses. It returns the
// lanes that lie too far from the first, and so need another event.
func (l *Log) Append(e Event, addresses *Lanes, threads *Threads) (rest uint32) {
	if !e.fit(addresses, threads) {
		start := len(l.Offsets)
		e.Kind, e.Address, e.StepX, e.StepY = Listed, addresses[First(e.Mask)], int32(start), 0
		l.Offsets = l.Offsets[:start+devices.WarpSize]
		clear(l.Offsets[start:])
		for lane := range Each(e.Mask) {
			if offset := int64(addresses[lane] - e.Address); max(offset, -offset) < WidestList {
				l.Offsets[start+lane] = int32(offset)
			} else {
				rest |= 1 << lane
			}
		}
	}
	e.Mask &^= rest
	l.Events = append(l.Events, e)
	return rest
}

// fit tries to make e an Affine event.
func (e *Event) fit(addresses *Lanes, threads *Threads) bool {
	xs, ys, first := &threads[0], &threads[1], First(e.Mask)
	var stepX, stepY int64
	var knowX, knowY bool
	for lane := range Each(e.Mask & (e.Mask - 1)) {
		dx, dy := int64(xs[lane]-xs[first]), int64(ys[lane]-ys[first])
		switch miss := int64(addresses[lane]-addresses[first]) - dx*stepX - dy*stepY; {
		case dy != 0 && !knowY && miss%dy == 0:
			stepY, knowX, knowY = miss/dy, true, true
		case dx != 0 && !knowX && miss%dx == 0:
			stepX, knowX = miss/dx, true
		case miss != 0:
			return false
		}
	}
	e.Address = addresses[first] - uint64(int64(xs[first])*stepX+int64(ys[first])*stepY)
	e.StepX, e.StepY = int32(stepX), int32(stepY)
	return max(stepX, -stepX, stepY, -stepY) <= math.MaxInt32
}

// AddressOf returns one lane's address in an access, given its log's Offsets.
func (e *Event) AddressOf(offsets []int32, threads *Threads, lane int) uint64 {
	if e.Kind == Listed {
		return e.Address + uint64(offsets[int(e.StepX)+lane])
	}
	return e.Address + uint64(int64(e.StepX)*int64(threads[0][lane])+int64(e.StepY)*int64(threads[1][lane]))
}

// Offsets holds, for each lane, how far its address is from that of an event.
type Offsets = [devices.WarpSize]int32

// OffsetsOf returns those of an access, given its log's. An affine one's are put
// in spare, and may have lost their high bits.
func (e *Event) OffsetsOf(offsets []int32, threads *Threads, spare *Offsets) *Offsets {
	if e.Kind == Listed {
		return (*Offsets)(offsets[e.StepX:])
	}
	stepX, stepY := e.StepX, e.StepY
	for lane := range spare {
		spare[lane] = stepX*threads[0][lane] + stepY*threads[1][lane]
	}
	return spare
}

// Spread sets the address of each lane of an access, given its log's Offsets.
// Those of idle lanes mean nothing.
func (e *Event) Spread(offsets []int32, threads *Threads, addresses *Lanes) {
	base := e.Address
	if e.Kind == Listed {
		for lane, offset := range (*[devices.WarpSize]int32)(offsets[e.StepX:]) {
			addresses[lane] = base + uint64(offset)
		}
		return
	}
	stepX, stepY := int64(e.StepX), int64(e.StepY)
	for lane := range addresses {
		addresses[lane] = base + uint64(stepX*int64(threads[0][lane])+stepY*int64(threads[1][lane]))
	}
}

// Roomy returns a list with room for n more. Lists of events and of steps get long, and
// growing them by as little as append does would copy each many times.
func Roomy[T any](list []T, n int) []T {
	if len(list)+n <= cap(list) {
		return list
	}
	return slices.Grow(list, 2*len(list)+n)
}
