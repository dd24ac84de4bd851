package sanitize

import (
	"warpbook/devices"
	"warpbook/engine/internal/run/trace"
)

// screen is a cheap stand-in for the shadow. It clears an interval in which
// no granule has both rival roles and several threads, as in most correct code.
type screen struct{ table[[screenPage]visit] }

const screenPage = 32

// visit holds the roles that a granule has seen, and a number for the thread that
// made them: zero for none, or else manyThreads.
type visit struct {
	thread uint16
	roles  role
}

const manyThreads = 0xffff

// suspect reports whether an interval may have a race.
func (b *Block) suspect(interval events) bool {
	b.screen.reset()
	var addresses trace.Lanes
	for i := range interval.list {
		e := &interval.list[i]
		if e.Kind > trace.Listed || !b.matters(e) {
			continue
		}
		b.launch.spread(e, interval.offsets, &addresses)
		grain := b.launch.grainAt(e.Address)
		for offset := uint64(0); offset < uint64(e.Bytes); offset += 1 << grain {
			if b.screen.clashes(e, b.launch.roles[e.Site], &addresses, offset, grain) {
				return true
			}
		}
		if len(b.screen.pages) > maxShadowPages {
			return true
		}
	}
	return false
}

// clashes records the granule at an offset from each lane's address.
func (s *screen) clashes(e *trace.Event, r role, addresses *trace.Lanes, offset uint64, grain uint8) bool {
	var page *[screenPage]visit
	key, first := ^uint64(0), e.Warp*devices.WarpSize+1
	for mask := e.Mask; mask != 0; mask &= mask - 1 {
		lane := trace.First(mask)
		granule := granuleOf(addresses[lane]+offset, grain)
		if granule/screenPage != key {
			key = granule / screenPage
			page = s.page(key)
		}
		v, thread := &page[granule%screenPage], first+uint16(lane)
		v.roles |= r
		if v.thread != 0 && v.thread != thread {
			if thread = manyThreads; v.roles.contested() {
				return true
			}
		}
		v.thread = thread
	}
	return false
}
