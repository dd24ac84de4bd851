package timing

import (
	"cmp"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

// One SM is replayed, but all share L2, so what this one touches first may have
// been fetched by another. The blocks at hand show how often: scaled to the whole
// grid, their sectors of an array exceed the array's extent by the times that each
// is shared.

// extent is a range of physical addresses.
type extent struct{ low, high uint64 }

func (e extent) bytes() float64 { return float64(e.high - e.low) }

func (e extent) union(other extent) extent {
	if e == (extent{}) || other == (extent{}) {
		return cmp.Or(e, other)
	}
	return extent{min(e.low, other.low), max(e.high, other.high)}
}

func (e extent) overlap(other extent) float64 {
	return float64(max(min(e.high, other.high), e.low, other.low) - max(e.low, other.low))
}

// reach is what one site touches of global memory.
type reach struct {
	all, inBlock extent
	// widest is the largest extent of one block.
	widest float64
	// stored is the bytes that the replayed blocks write.
	stored float64
	// rewinds counts the replayed blocks that start further back than L2 reaches from the one before.
	rewinds, previous float64
	array             int
	// apart says that blocks differ in where they start. Otherwise all SMs want each line at the same time.
	apart bool
	start uint64
}

func (r *reach) add(e extent) {
	if r.inBlock == (extent{}) {
		r.apart, r.start = r.apart || r.start != 0 && r.start != e.low, e.low
	}
	r.inBlock = r.inBlock.union(e)
}

func (b *builder) endBlock(replayed bool) {
	for i := range b.reaches {
		r := &b.reaches[i]
		if low := float64(r.inBlock.low); replayed && low > 0 {
			if low+l2Bytes(b.device) < r.previous {
				r.rewinds++
			}
			r.previous = low
		}
		r.all, r.widest, r.inBlock = r.all.union(r.inBlock), max(r.widest, r.inBlock.bytes()), extent{}
	}
}

// survey widens the sites' extents by the first part of a block that is not replayed.
func (b *builder) survey(block path, part float64) {
	for i := range block.Warps {
		w := &block.Warps[i]
		b.eachAccess(w, w.Accesses[:int(part*float64(len(w.Accesses)))], func(site int32, w *trace.Warp, a *trace.Access) {
			if a.Space == ir.Global {
				b.reaches[site].add(b.patterns.lines(w, a, a.Mask, uint64(a.Bytes)).extent())
			}
		})
	}
	b.endBlock(false)
}

// An array is the memory of sites whose extents overlap.
type array struct {
	extent
	widest, stored, rewinds float64
	// touched is the bytes of the sectors that the replayed blocks use, and written those that they write.
	touched, written, lines float64
	// first is the chance that no other SM has touched a sector before this one,
	// and owned the same for a line.
	first, owned float64
	// The chances that a regular or a scattered access finds no copy of another SM's in L2.
	regularMiss, scatteredMiss float64
	// holes says that stores leave parts of sectors, which must be read to be written back.
	holes bool
}

// findArrays completes the workload. The grid has scale times its blocks, of whose
// paths it holds the given part.
func (b *builder) findArrays(g *geometry, scale, part float64, allocated int64) {
	b.localLines, b.constantLines = len(b.locals), len(b.constants)
	var order []*reach
	for i := range b.reaches {
		if b.reaches[i].all != (extent{}) {
			order = append(order, &b.reaches[i])
		}
	}
	slices.SortFunc(order, func(x, y *reach) int { return cmp.Compare(x.all.low, y.all.low) })
	for _, r := range order {
		if len(b.arrays) == 0 || r.all.low >= b.arrays[len(b.arrays)-1].high {
			b.arrays = append(b.arrays, array{})
		}
		r.array = len(b.arrays) - 1
		a := &b.arrays[r.array]
		a.extent, a.widest, a.stored = a.union(r.all), max(a.widest, r.widest), a.stored+r.stored
		a.rewinds = max(a.rewinds, r.rewinds)
	}
	for i := range b.workload.lines {
		line := &b.workload.lines[i]
		line.array = int32(b.reaches[line.array].array)
		a := &b.arrays[line.array]
		a.touched += float64(sectorBytes * (line.read | line.written).count())
		a.written += float64(sectorBytes * line.written.count())
		a.lines += lineBytes
	}
	for i := range b.arrays {
		a := &b.arrays[i]
		a.first, a.owned = min(1, a.bytes()/(a.touched*scale)), min(1, max(a.bytes(), lineBytes)/(a.lines*scale))
		a.holes = a.stored < 0.9*a.written*a.first
		b.footprint += min(a.bytes(), a.lines*scale)
	}
	b.contention = b.hot.worst(func(site int32) float64 {
		return min(float64(g.activeSMs), 1/b.arrays[b.reaches[site].array].owned)
	})
	b.footprint = max(b.footprint, min(b.footprint/part, float64(allocated)))
	b.footprint += float64(b.localLines*lineBytes*g.warpsPerBlock*g.activeSMs) * float64(min(g.share, int64(g.resident)))
	for i := range b.arrays {
		b.arrays[i].findMisses(l2Bytes(b.device), float64(g.share)/float64(g.resident))
	}
}

// findMisses allows for an array that outgrows L2. Neighbouring blocks still share
// its lines, but each sweep of the grid over it fetches it anew, and so does each wave
// if one block ranges over all of it.
func (a *array) findMisses(capacity, waves float64) {
	a.regularMiss = min(1, a.first*(1+a.rewinds))
	a.scatteredMiss = a.regularMiss
	if a.widest > capacity {
		lost := 1 - capacity/a.widest
		a.regularMiss += lost * max(0, min(1, a.first*waves)-a.regularMiss)
		a.scatteredMiss += lost * (1 - a.scatteredMiss)
	}
}

func l2Bytes(d *devices.Device) float64 { return float64(d.Cache.L2Bytes) * d.Timing.L2.Percent / 100 }
