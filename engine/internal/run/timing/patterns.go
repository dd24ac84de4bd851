package timing

import (
	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

// patterns remembers what has been worked out of accesses. Nearly all of a path's
// lie as an earlier one did, but for a whole number of lines.
type patterns struct {
	known     [1 << 7]knownPattern
	addresses trace.Lanes
}

type knownPattern struct {
	trace.Pattern
	mask  uint32
	bytes uint8
	asked question
	// Either lines is for an access with the origin, or transactions is for any.
	origin       uint64
	lines        lineList
	transactions uint16
}

// A question is what is asked of a pattern in a space.
type question struct {
	space             ir.Space
	lines, takesTurns bool
}

// patternBytes is a multiple of a line, and of a row of any board's banks.
const patternBytes = 2 * lineBytes

func (p *patterns) reset() {
	for i := range p.known {
		p.known[i].Pattern, p.known[i].mask = trace.Pattern{}, 0
	}
}

// find returns the place for some lanes of an access, and whether it is known there. If not, it sets the addresses.
func (p *patterns) find(w *trace.Warp, a *trace.Access, mask uint32, asked question, multiple uint64) (k *knownPattern, origin uint64, known bool) {
	pattern, origin := w.Pattern(a, multiple)
	k = &p.known[(pattern.Hash()+uint64(mask))%uint64(len(p.known))]
	if known = k.Pattern == pattern && k.mask == mask && k.bytes == a.Bytes && k.asked == asked; !known {
		k.Pattern, k.mask, k.bytes, k.asked = pattern, mask, a.Bytes, asked
		w.Addresses(a, &p.addresses)
	}
	return k, origin, known
}

// lines returns those that some lanes of an access touch, with some bytes each. They are good until the next call.
func (p *patterns) lines(w *trace.Warp, a *trace.Access, mask uint32, bytes uint64) *lineList {
	k, origin, known := p.find(w, a, mask, question{space: a.Space, lines: true}, lineBytes)
	if !known {
		k.lines.gather(&p.addresses, mask, bytes)
	}
	for i := 0; known && i < k.lines.n; i++ {
		k.lines.numbers[i] += uint64(int64(origin-k.origin) / lineBytes)
	}
	k.origin = origin
	return &k.lines
}

// transactions returns those of some lanes of an access to memory on the chip.
func (p *patterns) transactions(d *devices.Device, w *trace.Warp, a *trace.Access, mask uint32, takesTurns bool) uint16 {
	k, _, known := p.find(w, a, mask, question{space: a.Space, takesTurns: takesTurns}, patternBytes)
	if !known {
		k.transactions = uint16(trace.CostOf(d, a.Space, mask, int(a.Bytes), takesTurns, &p.addresses).Transactions)
	}
	return k.transactions
}
