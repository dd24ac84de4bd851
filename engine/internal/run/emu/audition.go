package emu

// Where all blocks use shared memory alike (sanitize/alike.go), the first to end
// is heard for the rest, which are then spared the checks that it has passed.

// The results of an audition.
const (
	unheard int32 = iota
	failed
	raceless
	// A thrifty block has also dropped all that it found unset, and a faultless one has found nothing so.
	thrifty
	faultless
)

// MaySpare reports whether a block is yet to be heard for the rest.
func (l *Launch) MaySpare() bool {
	return l.watch != nil && l.watch.Alike() && l.audition.Load() == unheard
}

// Spared reports whether another block stands for the current one, which is not watched for races.
func (w *Worker) Spared() bool { return w.watch != nil && w.block.races == nil }

// FindsSet reports whether a load in a block that is Spared need not look for unset values.
// Until a block has been heard, it expects the best.
func (l *Launch) FindsSet(site uint32) bool {
	return l.audition.Load() != raceless && l.races().FindsSet(site)
}

// endBlocks is how many at each end of a grid a thrifty block does not stand for.
// They read the same unset words, but the edges of the data may make them keep some.
const endBlocks = 8

func (w *Worker) beginWatch() {
	heard := w.audition.Load()
	if w.races == nil || heard >= raceless && (heard != thrifty || endBlocks <= w.Index && w.Index < w.Total-endBlocks) {
		return
	}
	if w.block.races, w.doubtful = w.races.Begin(w.Index), false; w.MaySpare() {
		w.block.races.Audition()
	}
}

func (w *Worker) endWatch() {
	if w.block.races == nil {
		return
	}
	if w.block.races.End(w.Log); w.MaySpare() {
		w.audition.CompareAndSwap(unheard, w.verdict())
	}
	w.block.races = nil
}

func (w *Worker) verdict() int32 {
	switch {
	case w.halted || !w.block.races.Exemplary():
		return failed
	case w.Lenient() || len(w.sightings) > 0 || w.leftUnset:
		return raceless
	case w.doubtful:
		return thrifty
	}
	return faultless
}
