package sanitize

import (
	"warpbook/devices"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// screen is a cheap stand-in for the shadow. It clears an interval in which no
// granule has both rival roles and several threads, as in most correct code.
// It may take two granules for one, which only sends the interval to the shadow.
type screen struct {
	visits []visit
	// A visit counts only if it is of this generation.
	generation uint8
	used       int
}

type visit struct {
	granule uint32
	// thread is the one that has touched the granule, or manyThreads.
	thread     uint16
	roles      role
	generation uint8
}

const (
	manyThreads          = 0xffff
	minVisits, maxVisits = 1 << 11, 1 << 20
)

// suspect reports whether an interval may have a race, if each access had some more roles.
func (b *Block) suspect(interval events, more role) bool {
	for size := max(len(b.screen.visits), minVisits); size <= maxVisits; size *= 4 {
		b.screen.reset(size)
		if clash, full := b.sift(interval, more); !full {
			return clash
		}
	}
	return true
}

func (s *screen) reset(size int) {
	if s.generation++; size != len(s.visits) {
		s.visits, s.generation = make([]visit, size), 1
	} else if s.generation == 0 {
		clear(s.visits)
		s.generation = 1
	}
	s.used = 0
}

// sift puts an interval to the screen, until it finds a clash or runs out of room.
func (b *Block) sift(interval events, more role) (clash, full bool) {
	var spread trace.Offsets
	l, s := b.launch, &b.screen
	for i := range interval.list {
		e := &interval.list[i]
		if e.Kind > trace.Listed || !b.matters(e) {
			continue
		}
		id, start := memory.Split(e.Address)
		grain, offsets := l.grainAt(e.Address), e.OffsetsOf(interval.offsets, &l.config.Threads[e.Warp], &spread)
		// Objects lie far apart, and the 32 bits of a granule's number wrap around.
		first := uint32(id)*0x9e3779b1 + uint32(start>>grain)
		for n := range uint32(e.Bytes >> grain) {
			if 2*s.used > len(s.visits) {
				return false, true
			}
			if s.clashes(e.Mask, e.Warp*devices.WarpSize, l.roles[e.Site]|more, first+n, offsets, grain) {
				return true, false
			}
		}
	}
	return false, false
}

// clashes records one granule for each lane of a warp.
func (s *screen) clashes(mask uint32, firstThread uint16, r role, base uint32, offsets *trace.Offsets, grain uint8) bool {
	visits, generation := s.visits, s.generation
	for ; mask != 0; mask &= mask - 1 {
		lane := trace.First(mask)
		granule, thread := base+uint32(offsets[lane]>>(grain&31)), firstThread+uint16(lane)
		// Neighbours stay together, and strides are spread out.
		for i := granule + granule>>8*0x9e3779b1>>12; ; i += 0x101 {
			v := &visits[int(i)&(len(visits)-1)]
			if v.generation != generation {
				*v = visit{granule, thread, r, generation}
				s.used++
				break
			}
			if v.granule != granule {
				continue
			}
			if v.roles |= r; v.thread != thread {
				if v.thread = manyThreads; v.roles.contested() {
					return true
				}
			}
			break
		}
	}
	return false
}
