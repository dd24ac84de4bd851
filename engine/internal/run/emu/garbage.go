package emu

import (
	"slices"

	"warpbook/engine/diag"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/sanitize"
)

// A launch on buffers that nothing has filled computes garbage in every thread.
// Following that through its first blocks says all there is to say, so the rest
// are not checked for unset values, and run at full speed.
//
// Such a launch may be a warm-up, whose results nobody wants. If Config.Withhold
// is set, they are left unset, and the findings wait in their buffers (Region.Spoil)
// until something uses them. Garbage that passes through further kernels takes the
// first finding along.
//
// Results that come from the unset parts of an array wait likewise, since they may
// be padding too. All of those are followed.

// followedThreads is how many threads are still followed after the first to store garbage.
const followedThreads = 1024

func (l *Launch) followedBlocks() int64 {
	return max(followedThreads/int64(len(l.Threads)*warpSize), 1)
}

// spoiled is a place in a buffer that has been given garbage.
type spoiled struct {
	region *memory.Region
	offset int64
	// totalBytes is the size of a total of atomics, which is left unset only when the launch ends.
	totalBytes int64
}

// findBlanks notes the buffers of the launch that nothing has filled.
func (l *Launch) findBlanks() {
	for r := range l.named {
		if r.Kind.OnDevice() && r.Var == nil && !r.Sampled && r.Blank() {
			l.blanks = append(l.blanks, r)
		}
	}
}

// Lenient reports whether the current block is not checked for unset values.
// If so, no later one is.
func (w *Worker) Lenient() bool { return w.BoundsOnly || w.Index > w.lastFollowed.Load() }

// relent notes that the current block has stored garbage.
func (w *Worker) relent() {
	last := w.Index + w.followedBlocks() - 1
	for old := w.lastFollowed.Load(); last < old && !w.lastFollowed.CompareAndSwap(old, last); {
		old = w.lastFollowed.Load()
	}
}

// withholds reports whether the finding for a marked result can wait in its target.
// The host sees managed memory without asking, so only what may be padding can wait there.
// A lone byte cannot always be left unset.
func (w *Worker) withholds(m *mark, t *target, size int64) bool {
	if !w.Withhold || t.region == nil || size < t.region.Grain() {
		return false
	}
	return t.region.Kind == memory.Device && (m.garbage || m.copyable) || t.region.Kind == memory.Managed && !m.garbage && m.copyable
}

// maxSpoiled bounds the places that a worker remembers in one buffer.
const maxSpoiled = 1 << 12

func (w *Worker) withhold(m *mark, lane int, at spoiled) {
	if m.withheld == nil {
		m.withheld = w.sight(m, lane, true)
	} else if m.inherited == nil {
		m.withheld.Count++
	}
	if w.spoiled == nil {
		w.spoiled, w.spoilers = map[*memory.Region][]spoiled{}, map[*memory.Region]*origin{}
	}
	if places := w.spoiled[at.region]; len(places) < maxSpoiled {
		w.spoiled[at.region] = append(places, at)
	}
	if w.spoilers[at.region] == nil {
		w.spoilers[at.region] = m.origin
	}
}

func (l *Launch) gatherSpoiled(w *Worker) {
	for region, places := range w.spoiled {
		if l.spoiled == nil {
			l.spoiled = map[*memory.Region][]spoiled{}
		}
		l.spoiled[region] = append(l.spoiled[region], places...)
	}
}

// sortSightings adds to findings those of the blocks that count, and returns the ones that are withheld.
func (l *Launch) sortSightings(findings *sanitize.Findings) []*diag.Finding {
	var withheld sanitize.Findings
	last := l.lastFollowed.Load()
	for _, s := range l.sightings {
		switch {
		case s.by.Block > min(l.lastBlock.Load(), last), findings.Explains(s.finding):
		case s.withheld:
			withheld.Add(s.finding, s.by)
		default:
			findings.Add(s.finding, s.by)
		}
	}
	for _, f := range slices.Concat(findings.List(), withheld.List()) {
		f.Uncounted = f.Uncounted || f.Kind == diag.Uninitialized && !l.followedAll()
	}
	return withheld.Sorted()
}

func (l *Launch) followedAll() bool { return l.lastFollowed.Load() >= l.lastIndex() }

// spoilBuffers leaves findings in the buffers that have been given garbage.
func (l *Launch) spoilBuffers(findings []*diag.Finding) {
	for region, places := range l.spoiled {
		if len(findings) == 0 {
			// A race has explained it, and no more need be said.
			region.Contents().Vouch(0, region.Size)
			continue
		}
		offsets := make([]int64, len(places))
		for i, at := range places {
			region.Contents().ClearRange(at.offset, at.totalBytes)
			offsets[i] = at.offset
		}
		region.Spoil(findings, offsets, l.followedAll())
	}
}
