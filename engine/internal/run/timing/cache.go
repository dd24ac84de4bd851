package timing

// A recency tells whether a fully associative cache still holds a line, from how
// much else has been used since. Lines are grouped into eras by their last use, so
// that takes a short sum and no list.
type recency struct {
	// A line stays until capacity has been used after it. Real sets fill unevenly,
	// so the chance that it has gone then rises over a further spread times that.
	capacity, spread float32
	now              era
	// held is the weight of the lines of each recent era.
	held [eras]float32
}

// era numbers start above zero, which marks a line that was never used.
type era uint32

const (
	eras           = 64
	erasInCapacity = 8
	l1Spread       = 0.6
	l2Spread       = 0.45
)

func newRecency(capacity float64, spread float32) recency {
	return recency{capacity: float32(capacity), spread: spread, now: eras}
}

// use makes a line the newest, and reports whether it was still there. Its luck is from 0 to 1.
func (r *recency) use(last *era, weight, luck float32) bool {
	if *last == r.now {
		return true
	}
	found := r.now-*last < eras
	if found {
		since := -r.held[*last%eras] / 2
		for e := *last; e <= r.now; e++ {
			since += r.held[e%eras]
		}
		found = since < r.capacity*(1+r.spread*luck)
		r.held[*last%eras] -= weight
	}
	*last = r.now
	if r.held[r.now%eras] += weight; r.held[r.now%eras] > r.capacity/erasInCapacity {
		r.now++
		r.held[r.now%eras] = 0
	}
	return found
}

// A smallCache holds the lines of code or constants that were fetched last.
type smallCache struct {
	lines             []smallLine
	fetched, capacity int
	port              queue
}

type smallLine struct {
	// order counts the fetches up to this line's, and is zero before the first.
	order int
	ready tick
}

func (c *smallCache) reset(lines, capacity int) {
	*c = smallCache{lines: zeroed(c.lines, lines), capacity: max(capacity, 1)}
}

// fetch returns when a line can be read. The first fetch of each takes longer by cold.
func (c *smallCache) fetch(index int32, at, cost, cold tick) tick {
	line := &c.lines[index]
	if line.order == 0 || c.fetched-line.order >= c.capacity {
		line.ready = c.port.take(at, cost)
		if line.order == 0 {
			line.ready += cold
		}
		c.fetched++
		line.order = c.fetched
	}
	return line.ready
}
