package timing

import (
	"math"
	"math/bits"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/run/trace"
)

// A lineList is the lines that a request touches, with a bit for each word used.
type lineList struct {
	n       int
	numbers [devices.WarpSize]uint64
	words   [devices.WarpSize]uint32
	// wavefronts is zero until steps has found it. It stays the same if all the lines move.
	wavefronts int
}

func (l *lineList) gather(addresses *trace.Lanes, mask uint32, bytes uint64) {
	element := uint32(1)<<max(1, bytes/wordBytes) - 1
	at, seen := -1, uint64(0)
	l.n, l.wavefronts = 0, 0
	for lane := range trace.Each(mask) {
		address := addresses[lane]
		if number := address / lineBytes; at < 0 || l.numbers[at] != number {
			// A line whose hash is new needs no search.
			at = -1
			bit := uint64(1) << (hash(number) >> 58)
			if seen&bit != 0 {
				at = slices.Index(l.numbers[:l.n], number)
			}
			if at < 0 {
				at, l.numbers[l.n], l.words[l.n], seen = l.n, number, 0, seen|bit
				l.n++
			}
		}
		l.words[at] |= element << (address % lineBytes / wordBytes)
	}
}

func hash(n uint64) uint64 { return n * 0x9e3779b97f4a7c15 }

// steps returns the most words that any bank of L1 is asked for, and the most
// lines that any of its four banks of tags is.
func (l *lineList) steps() (wavefronts, tags int) {
	if l.wavefronts == 0 {
		// asked[k] has a bit for each bank that is asked for more than k words.
		var asked [devices.WarpSize]uint32
		for _, again := range l.words[:l.n] {
			for k := 0; again != 0; k++ {
				asked[k], again = asked[k]|again, asked[k]&again
				l.wavefronts = max(l.wavefronts, k+1)
			}
		}
	}
	var lookups [4]int
	for _, number := range l.numbers[:l.n] {
		const even = 0x5555555555555555
		lookups[bits.OnesCount64(number&even)&1|bits.OnesCount64(number&^even)&1<<1]++
	}
	return l.wavefronts, slices.Max(lookups[:])
}

func (l *lineList) touch(i int) (t touch) {
	for sector := range sectorsPerLine {
		if words := uint8(l.words[i] >> (sector * sectorBytes / wordBytes)); words != 0 {
			t.sectors |= 1 << sector
			if words != 0xff {
				t.partial |= 1 << sector
			}
		}
	}
	return t
}

// scattered reports whether the lanes of a mask often turn back to an earlier line, as random ones do.
func (l *lineList) scattered(mask uint32) bool {
	turns := 0
	for i := 1; i < l.n; i++ {
		if l.numbers[i]+1 < l.numbers[i-1] {
			turns++
		}
	}
	return 4*turns > bits.OnesCount32(mask)
}

// extent returns the range from the first sector that is touched to the last.
func (l *lineList) extent() extent {
	e := extent{low: math.MaxUint64}
	for i, number := range l.numbers[:l.n] {
		e.low = min(e.low, number*lineBytes+uint64(bits.TrailingZeros32(l.words[i])*wordBytes))
		e.high = max(e.high, number*lineBytes+uint64(bits.Len32(l.words[i])*wordBytes))
	}
	return extent{e.low &^ (sectorBytes - 1), (e.high + sectorBytes - 1) &^ (sectorBytes - 1)}
}
