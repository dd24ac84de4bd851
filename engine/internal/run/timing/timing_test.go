package timing

import (
	"math/rand/v2"
	"slices"
	"testing"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/trace"
)

func strided(start, stride uint64) *trace.Lanes {
	var addresses trace.Lanes
	for lane := range addresses {
		addresses[lane] = start + uint64(lane)*stride
	}
	return &addresses
}

// The steps are those that bench/calibrate/perf/on_chip.cu takes on an H100.
func TestStepsInL1(t *testing.T) {
	for _, c := range []struct {
		stride, bytes           uint64
		lines, wavefronts, tags int
	}{
		{0, 4, 1, 1, 1}, {4, 4, 1, 1, 1}, {8, 4, 2, 2, 1}, {32, 4, 8, 8, 2},
		{128, 4, 32, 32, 8}, {132, 4, 32, 1, 8}, {16, 16, 4, 4, 1},
	} {
		var l lineList
		l.gather(strided(1<<32, c.stride), trace.AllLanes, c.bytes)
		if wavefronts, tags := l.steps(); l.n != c.lines || wavefronts != c.wavefronts || tags != c.tags {
			t.Errorf("%+v: got %d lines, %d wavefronts, %d tag steps", c, l.n, wavefronts, tags)
		}
	}
}

func TestKnownPatternsAgreeWithFreshOnes(t *testing.T) {
	var path trace.Warp
	random, threads := rand.New(rand.NewPCG(1, 2)), &trace.Layout([3]int{8, 4, 1})[0]
	for range 5000 {
		access := trace.Access{Mask: []uint32{trace.AllLanes, 0xff00}[random.IntN(2)], Space: ir.Shared, Bytes: 4 << random.IntN(2)}
		path.RecordAffine(access, 8*random.Uint64N(100), 8*random.Int32N(2), 264*random.Int32N(2), 0, threads)
	}
	var known patterns
	for i := range path.Accesses {
		a, d := &path.Accesses[i], devices.Default()
		var addresses trace.Lanes
		var want lineList
		path.Addresses(a, &addresses)
		want.gather(&addresses, a.Mask, uint64(a.Bytes))
		got := known.lines(&path, a, a.Mask, uint64(a.Bytes))
		if !slices.Equal(got.numbers[:got.n], want.numbers[:want.n]) || !slices.Equal(got.words[:got.n], want.words[:want.n]) {
			t.Fatalf("access %d touches %v, want %v", i, *got, want)
		}
		cost := trace.CostOf(d, a.Space, a.Mask, int(a.Bytes), i%2 == 0, &addresses)
		if got := known.transactions(d, &path, a, a.Mask, i%2 == 0); int64(got) != cost.Transactions {
			t.Fatalf("access %d takes %d transactions, want %d", i, got, cost.Transactions)
		}
	}
}

func TestTouchTellsPartialSectors(t *testing.T) {
	var l lineList
	l.gather(strided(16, 4), 1<<20-1, 4)
	if got := l.touch(0); got.sectors != 0b0111 || got.partial != 0b0001 {
		t.Errorf("80 bytes from offset 16 touch %+v", got)
	}
}

func TestCacheHoldsWhatFitsAndLosesACycleThatDoesNot(t *testing.T) {
	const capacity = 1000
	for lines, want := range map[int]int{10: 10, 900: 900, 2 * capacity: 0} {
		cache, last, hits := newRecency(capacity, l1Spread), make([]era, lines), 0
		for range 3 {
			hits = 0
			for i := range last {
				if cache.use(&last[i], 1, 0.5) {
					hits++
				}
			}
		}
		if hits != want {
			t.Errorf("a pass over %d lines hits %d, want %d", lines, hits, want)
		}
	}
}

func TestAtomicsTakeATurnForEachLaneOfAWord(t *testing.T) {
	for stride, want := range map[uint64]uint8{0: 32, 4: 4} {
		var h hotSpots
		if got := h.add(devices.Default(), strided(0, stride), trace.AllLanes, 0, 0, false); got != want {
			t.Errorf("lanes %d bytes apart take %d turns, want %d", stride, got, want)
		}
	}
}

func TestL2KeepsTheNewestWork(t *testing.T) {
	d := devices.Default()
	half := uint64(d.Cache.L2Bytes / 2)
	array := func(i uint64) extent { return extent{i << 32, i<<32 + half} }
	var s Simulator
	for _, i := range []uint64{1, 2, 1, 3} {
		s.Fill(d, array(i).low, int64(half))
	}
	for i, want := range map[uint64]float64{1: 1, 2: 0, 3: 1} {
		if got := s.residents.share(array(i)); got != want {
			t.Errorf("L2 holds %g of array %d, want %g", got, i, want)
		}
	}
	if s.Flush(); s.residents.share(array(3)) != 0 {
		t.Error("L2 holds an array after a flush")
	}
}
