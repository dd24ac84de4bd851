package sanitize

import "warpbook/engine/internal/run/trace"

// table maps the numbers of pages of memory to their cells, and forgets them all in
// constant time. The zero value is empty.
type table struct {
	slots []slot
	pages [][shadowPage]cell
	// A slot is in use only if it is of this generation.
	generation uint32
}

type slot struct {
	key        uint64
	page       int32
	generation uint32
}

func (t *table) reset() {
	t.pages = t.pages[:0]
	if t.generation++; t.generation == 0 {
		t.slots = nil
	}
}

// probe returns the slot that holds a key, or the free one that would.
func (t *table) probe(key uint64) *slot {
	for i := key * 0x9e3779b97f4a7c15 >> 32; ; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.key == key || s.generation != t.generation {
			return s
		}
	}
}

// page returns the cells of a key, which start empty. They are good until the next call.
func (t *table) page(key uint64) *[shadowPage]cell {
	if 2*len(t.pages) >= len(t.slots) {
		t.grow()
	}
	s := t.probe(key)
	if s.generation != t.generation {
		*s = slot{key, int32(len(t.pages)), t.generation}
		t.pages = append(trace.Roomy(t.pages, 1), [shadowPage]cell{})
	}
	return &t.pages[s.page]
}

func (t *table) grow() {
	old, generation := t.slots, t.generation
	t.slots, t.generation = make([]slot, max(256, 4*len(old))), 1
	for _, s := range old {
		if s.generation == generation {
			*t.probe(s.key) = slot{s.key, s.page, t.generation}
		}
	}
}
