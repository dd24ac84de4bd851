package sanitize

import (
	"slices"

	"warpbook/engine/internal/base/arith"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
)

// judge finds the races within a whole interval. It reports whether there would
// be none whatever values were stored.
func (b *Block) judge(interval events) (alwaysClean bool) {
	w := b.worker
	shape := b.fingerprint(interval, false)
	if clean := w.isClean(shape); clean || w.recount(shape) {
		return clean
	}
	if b.clearsWidened(interval) || b.keepsApart(interval) || !b.suspect(interval, 0) {
		w.remember(shape, nil)
		return true
	}
	withValues := shape
	for i := range interval.list {
		if e := &interval.list[i]; e.Kind <= trace.Listed && b.launch.roles[e.Site]&writes != 0 && b.matters(e) {
			withValues = trace.Mix(withValues, uint64(interval.stored[i].Changed)<<32|uint64(interval.stored[i].Lost))
		}
	}
	if w.isClean(withValues) || w.recount(withValues) {
		return false
	}
	b.resetShadow()
	b.replay(interval)
	if b.byValue {
		shape = withValues
	}
	w.remember(shape, b.tallies)
	return !b.byValue && len(b.tallies) == 0
}

// clearsWidened reports whether an interval would be clean even if each access were also made by
// the lanes of its warp's earlier ones. That holds again when data decides which of them
// go on, as in a search for the index of a maximum.
func (b *Block) clearsWidened(interval events) bool {
	wide, widened := b.widened[:0], false
	for i := range interval.list {
		e := interval.list[i]
		if e.Kind > trace.Listed || !b.matters(&e) {
			continue
		}
		if e.Kind == trace.Listed {
			return false
		}
		if last := len(wide) - 1; last >= 0 && wide[last].Warp == e.Warp && wide[last].Mask&^e.Mask != 0 {
			e.Mask, widened = e.Mask|wide[last].Mask, true
		}
		wide = append(wide, e)
	}
	if b.widened = wide; !widened {
		return false
	}
	// The complement of a fingerprint is remembered for one that is not clean.
	shape := b.fingerprint(events{list: wide}, false)
	if !b.worker.isClean(shape) && !b.worker.isClean(^shape) {
		if b.suspect(events{list: wide}, 0) {
			b.worker.remember(^shape, nil)
		} else {
			b.worker.remember(shape, nil)
		}
	}
	return b.worker.isClean(shape)
}

// keepsApart reports whether no two threads of an interval touch one granule at all.
// That depends only on its outline, so it holds again when data decides which threads
// store to what they have read, as in a sorting network.
func (b *Block) keepsApart(interval events) bool {
	outline := b.fingerprint(interval, true)
	if b.worker.isClean(outline) {
		return true
	}
	if b.suspect(interval, write) {
		return false
	}
	b.worker.remember(outline, nil)
	return true
}

// revisits reports whether each lane of an access repeats its part in one just before.
func (b *Block) revisits(interval events, index int) bool {
	const window = 4
	e := &interval.list[index]
	threads := &b.launch.config.Threads[e.Warp]
	for i := max(index-window, 0); i < index; i++ {
		earlier := &interval.list[i]
		if earlier.Kind > trace.Listed || earlier.Warp != e.Warp || earlier.Bytes != e.Bytes || e.Mask&^earlier.Mask != 0 || !b.matters(earlier) {
			continue
		}
		mask := e.Mask
		if e.Kind == trace.Affine && earlier.Kind == trace.Affine && e.StepX == earlier.StepX && e.StepY == earlier.StepY {
			mask &= -mask
		}
		for mask != 0 && e.AddressOf(interval.offsets, threads, trace.First(mask)) == earlier.AddressOf(interval.offsets, threads, trace.First(mask)) {
			mask &= mask - 1
		}
		if mask == 0 {
			return true
		}
	}
	return false
}

// matters reports whether an access of the open interval has a rival in its space.
func (b *Block) matters(e *trace.Event) bool {
	id, _ := memory.Split(e.Address)
	rivals := b.launch.roles[e.Site].rivals()
	return inShared(id) && rivals&b.sharedRoles != 0 || id < memory.FirstWindow && rivals&*b.globalRoles.at(e.Address) != 0
}

// fingerprint hashes what an interval's races depend on, but for the values that it
// stores. An outline also leaves out the accesses that revisit what a thread has just touched.
func (b *Block) fingerprint(interval events, outline bool) uint64 {
	var at anchors
	hash := b.launch.seed + arith.Bit(outline)
	for i := range interval.list {
		e := &interval.list[i]
		if e.Kind <= trace.Listed && (!b.matters(e) || outline && b.revisits(interval, i)) {
			continue
		}
		address := e.Address
		if address < memory.FirstWindow.Base() {
			address = at.relative(address)
		}
		hash = trace.Mix(hash, hashEvent(e, address, interval.offsets))
	}
	return hash
}

func (w *Worker) isClean(fingerprint uint64) bool {
	return slices.Contains(w.clean[fingerprint%uint64(len(w.clean))][:], fingerprint)
}

// recount counts again the races of an interval like an earlier one, if there is one.
func (w *Worker) recount(fingerprint uint64) bool {
	tallies, known := w.racy[fingerprint]
	for _, t := range tallies {
		t.race.count += t.count
	}
	return known
}

func (w *Worker) remember(fingerprint uint64, tallies []tally) {
	switch {
	case len(tallies) == 0:
		set := &w.clean[fingerprint%uint64(len(w.clean))]
		*set = [4]uint64{fingerprint, set[0], set[1], set[2]}
	case len(w.racy) < maxVerdicts:
		if w.racy == nil {
			w.racy = map[uint64][]tally{}
		}
		w.racy[fingerprint] = append([]tally(nil), tallies...)
	}
}

// clears reports whether the screen, or the verdict on a like interval, finds nothing.
func (b *Block) clears(interval events) bool {
	shape := b.fingerprint(interval, false)
	if b.worker.isClean(shape) {
		return true
	}
	suspect := b.suspect(interval, 0)
	if !suspect {
		b.worker.remember(shape, nil)
	}
	return !suspect
}
