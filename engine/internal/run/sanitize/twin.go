package sanitize

import (
	"math/bits"
	"slices"

	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// Most blocks that work in place do just what an earlier one did, elsewhere in the same
// buffers. If that had no race whatever its values, one pass over the log of its twin
// shows that the twin has none, and gives its footprint.

// twins holds what a worker knows of such blocks.
type twins struct {
	known   map[uint64]*twin
	patches int
	// misses counts the blocks that had none, less four for each that had.
	misses int
}

type twin struct {
	anchors anchors
	patches []patch
}

// maxMisses is the count at which a worker stops looking.
const maxMisses = 64

// endWhole is End for a block whose events are all in one log, in a launch with a grid.
func (b *Block) endWhole(log *trace.Log) {
	f, t := &b.footprint, &b.worker.twins
	key, at := b.keep(log)
	if known := t.known[key]; known != nil {
		for _, p := range known.patches {
			p.strip += *at.of(p.strip) - *known.anchors.of(p.strip)
			f.patches = append(trace.Roomy(f.patches, 1), p)
		}
		t.misses -= 4
		f.finish(b.launch, b.index)
		return
	}
	start := f.start
	f.events.truncate(f.last().events, f.offsets)
	b.read(log, true)
	f.close(b.worker, b.index)
	if t.misses++; key != 0 && !b.worker.overlapped && t.patches+len(f.patches)-start <= maxStencilPatches {
		if t.known == nil {
			t.known = map[uint64]*twin{}
		}
		t.known[key], t.patches = &twin{at, slices.Clone(f.patches[start:])}, t.patches+len(f.patches)-start+len(at)
	}
}

// keep gives the footprint a log's watched accesses to global memory. It returns the first strip in each
// buffer, and a hash of all that matters with addresses counted from there, or zero if buffers share an anchor.
func (b *Block) keep(log *trace.Log) (hash uint64, at anchors) {
	l := b.launch
	hash = l.seed
	for i := range log.Events {
		e := &log.Events[i]
		address, stored := e.Address, &nothingStored
		switch id, _ := memory.Split(address); {
		case e.Kind > trace.Listed:
		case l.roles[e.Site] == 0, id >= memory.FirstWindow && !inShared(id):
			continue
		case id < memory.FirstWindow:
			anchor := at.of(address)
			if *anchor == 0 {
				*anchor = address &^ (stripGranules<<l.globalGrain - 1)
			} else if owner, _ := memory.Split(*anchor); owner != id {
				return 0, at
			}
			address, stored = address-*anchor+id.Base(), l.storedBy(log, i)
			b.footprint.events.add(e, log.Offsets, stored)
		}
		hash = bits.RotateLeft64(hash, 23)*5 + trace.Mix(uint64(stored.Changed), hashEvent(e, address, log.Offsets))
	}
	return hash | 1, at
}
