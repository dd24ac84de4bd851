package sanitize

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// A buffer may go unwatched only if listing every thread's bytes shows that none are shared.
func TestProofsOfPrivacyHold(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	pick := func(choices ...int) int { return choices[r.IntN(len(choices))] }
	proved := 0
	for range 3000 {
		shape := Shape{[3]int{pick(1, 2, 3), 1, 1}, [3]int{pick(1, 2, 4), pick(1, 2), 1}}
		x, y, block, period := pick(0, 1, 2, 3, -1, 16), pick(0, 1, 4, 8, 12), pick(0, 2, 8, 24, 64), pick(0, 0, 8, 24, 192)
		offset, bytes := pick(0, 0, 4, 8, 32), pick(4, 4, 8)
		b := newBench(t, shape, 1<<16,
			"%0 = i32 threadIdx.x", "%1 = i32 threadIdx.y", "%2 = i32 blockIdx.x",
			fmt.Sprint("%3 = i32 mul %0, ", x), fmt.Sprint("%4 = i32 mul %1, ", y), fmt.Sprint("%5 = i32 mul %2, ", block),
			"%6 = i32 add %3, %4", "%7 = i32 add %6, %5", "jump -> b1\nb1: from b0, b1",
			"%8 = i32 phi %7, %11", "%9 = ptr index %a, %8, #4", "store.b32 %9, 0",
			fmt.Sprintf("%%10 = i64 load.b%d %%9, #%d", 8*bytes, offset),
			fmt.Sprint("%11 = i32 add %8, ", period), "%12 = i1 lt_s %11, 999", "branch %12 -> b1, b2\nb2:")
		if l := NewKernel(b.sites).Start(b.config); l.Watches(0) || l.Watches(1) {
			continue
		}
		proved++
		owners, threads := map[int]int{}, shape.Block[0]*shape.Block[1]
		for thread := range threads * shape.Grid[0] {
			first := thread%shape.Block[0]*x + thread%threads/shape.Block[0]*y + thread/threads*block
			for round := range 30 {
				at := first + round*period
				for _, word := range []int{at, at + offset/4, at + (offset+bytes)/4 - 1} {
					if owner, taken := owners[word]; taken && owner != thread {
						t.Fatalf("threads %d and %d of %v share a word of\n%v", owner, thread, shape, b.sites.Funcs[0])
					}
					owners[word] = thread
				}
			}
		}
	}
	if proved < 300 {
		t.Errorf("only %d proofs", proved)
	}
}

func TestProofsUnderGuardsHold(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	pick := func(choices ...int) int { return choices[r.IntN(len(choices))] }
	overhanging := 0
	for range 3000 {
		shape := Shape{[3]int{pick(1, 2, 3), 1, 1}, [3]int{pick(2, 4), pick(1, 3), 1}}
		block, shift, limit, scale, pitch := pick(2, 4, 4), pick(0, 0, 1, -1), pick(5, 6, 10), pick(1, 1, 2), pick(5, 6, 10, 12, 20)
		op, inverted := [...]string{"lt_s", "le_s", "lt_u", "le_u"}[r.IntN(4)], r.IntN(2) == 0
		test, mayEqual := fmt.Sprintf("%%9 = i1 %s %%5, %d\nbranch %%9 -> b1, b2", op, limit), op[1] == 'e'
		if inverted {
			test, mayEqual = fmt.Sprintf("%%9 = i1 %s %d, %%5\nbranch %%9 -> b2, b1", op, limit), !mayEqual
		}
		b := newBench(t, shape, 1<<16,
			"%0 = i32 threadIdx.x", "%1 = i32 threadIdx.y", "%2 = i32 blockIdx.x",
			fmt.Sprint("%3 = i32 mul %2, ", block), "%4 = i32 add %3, %0", fmt.Sprint("%5 = i32 add %4, ", shift),
			fmt.Sprint("%6 = i32 mul %4, ", scale), fmt.Sprint("%7 = i32 mul %1, ", pitch), "%8 = i32 add %6, %7", test+"\nb1:",
			"%10 = ptr index %a, %8, #4", "store.b32 %10, %0", "jump -> b2\nb2:")
		if NewKernel(b.sites).Start(b.config).Watches(0) {
			continue
		}
		taken, threads := map[int]bool{}, shape.Block[0]*shape.Block[1]
		for thread := range threads * shape.Grid[0] {
			x, y := thread/threads*block+thread%shape.Block[0], thread%threads/shape.Block[0]
			if x+shift > limit || x+shift == limit && !mayEqual || x+shift < 0 && op[3] == 'u' {
				overhanging += y * min(x*scale/pitch, 1)
			} else if word := x*scale + y*pitch; taken[word] {
				t.Fatalf("threads of %v share a word of\n%v", shape, b.sites.Funcs[0])
			} else {
				taken[word] = true
			}
		}
	}
	if overhanging == 0 {
		t.Error("no proof needed its guard")
	}
}

func TestProofsOfPairsHold(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 14))
	pick := func(choices ...int) int { return choices[r.IntN(len(choices))] }
	proved := 0
	for range 3000 {
		shape := Shape{[3]int{pick(1, 3), 1, 1}, [3]int{pick(2, 4, 6), 1, 1}}
		block, bits, scale, offset := pick(2, 6, 8), pick(0, 1, 2, 5, 8), pick(4, 8), pick(0, 0, 4)
		// The guard may compare the index with the partner either way round, or else with another number.
		flips, rising, guarded := pick(bits, bits, bits, 4), r.IntN(2) == 0, r.IntN(8) > 0
		sides := map[bool]string{true: "%3, %5", false: "%5, %3"}[rising]
		partner := map[bool]string{true: "%5", false: "%4"}[flips == bits]
		b := newBench(t, shape, 1<<16,
			"%0 = i32 threadIdx.x", "%1 = i32 blockIdx.x", fmt.Sprint("%2 = i32 mul %1, ", block), "%3 = i32 add %2, %0",
			fmt.Sprint("%5 = i32 xor %3, ", flips), fmt.Sprint("%4 = i32 xor %3, ", bits), "%6 = i1 lt_u "+sides,
			fmt.Sprint("%7 = ptr index %a, %3, #", scale), fmt.Sprintf("%%8 = ptr index %%a, %s, #%d", partner, scale),
			"branch %6 -> b1, b2\nb1:", "store.b32 %7, %0"+map[bool]string{false: "\njump -> b2\nb2:"}[guarded],
			fmt.Sprint("store.b32 %8, %0, #", offset)+map[bool]string{true: "\njump -> b2\nb2:"}[guarded])
		if NewKernel(b.sites).Start(b.config).Watches(0) {
			continue
		}
		proved++
		owners := map[int]int{}
		for thread := range shape.Block[0] * shape.Grid[0] {
			i, touched := thread/shape.Block[0]*block+thread%shape.Block[0], []int(nil)
			passes := flips != 0 && i < i^flips == rising
			if passes {
				touched = append(touched, i*scale)
			}
			if passes || !guarded {
				touched = append(touched, (i^bits)*scale+offset)
			}
			for _, at := range touched {
				if owner, taken := owners[at]; taken && owner != thread {
					t.Fatalf("threads %d and %d of %v share a word of\n%v", owner, thread, shape, b.sites.Funcs[0])
				}
				owners[at] = thread
			}
		}
	}
	if proved < 300 {
		t.Errorf("only %d proofs", proved)
	}
}

func TestProofsByDigitsHold(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 16))
	pick := func(choices ...int) int { return choices[r.IntN(len(choices))] }
	proved := 0
	for range 6000 {
		shape, limit, pitch := Shape{[3]int{pick(1, 3), 1, 1}, [3]int{pick(8, 10), 1, 1}}, pick(12, 24, 99), pick(8, 10, 10)
		body := []string{"%t = i32 threadIdx.x", "%k = i32 blockIdx.x", fmt.Sprintf("%%first = i32 mul %%k, %d", pitch), "%0 = i32 add %first, %t",
			fmt.Sprintf("%%in = i1 lt_s %%0, %d\nbranch %%in -> b1, b2\nb1:", limit)}
		// Each of values gives that with its number, from the index.
		values := []func(int32) int32{func(i int32) int32 { return i }}
		emit := func(op string, of, by int, f func(x int32) int32) int {
			body, values = append(body, fmt.Sprintf("%%%d = i32 %s %%%d, %d", len(values), op, of, by)), append(values, func(i int32) int32 { return f(values[of](i)) })
			return len(values) - 1
		}
		split := func(of int) (quotient, remainder int) {
			if n := pick(2, 3, 4, 6); r.IntN(2) > 0 {
				return emit("div_s", of, n, func(x int32) int32 { return x / int32(n) }), emit("rem_s", of, n, func(x int32) int32 { return x % int32(n) })
			}
			if r.IntN(2) == 0 {
				// Only the first two of these factors divide.
				factor := pick(1431655766, 715827883, 1431655765, 1200000000)
				quotient = emit("mulhi_s", of, factor, func(x int32) int32 { return int32(int64(x) * int64(factor) >> 32) })
				n := pick(3, 3, 4, 6)
				return quotient, emit("rem_s", of, n, func(x int32) int32 { return x % int32(n) })
			}
			return emit("shr_s", of, 2, func(x int32) int32 { return x >> 2 }), emit("and", of, 3, func(x int32) int32 { return x & 3 })
		}
		high, low := split(0)
		parts := []int{high, low}
		if r.IntN(2) == 0 {
			side := r.IntN(2)
			high, low = split(parts[side])
			parts = []int{parts[1-side], high, low}
		}
		sum := emit("mul", 0, 0, func(int32) int32 { return 0 })
		for _, part := range parts {
			factor, before := pick(1, 1, 2, 3, 4, 6, 12, 24, -1, 1<<30), sum
			term := emit("mul", part, factor, func(x int32) int32 { return x * int32(factor) })
			sum, body = len(values), append(body, fmt.Sprintf("%%%d = i32 add %%%d, %%%d", len(values), before, term))
			values = append(values, func(i int32) int32 { return values[before](i) + values[term](i) })
		}
		b := newBench(t, shape, 1<<16, append(body, fmt.Sprintf("%%p = ptr index %%a, %%%d, #4", sum), "store.b32 %p, %t", "jump -> b2\nb2:")...)
		if NewKernel(b.sites).Start(b.config).Watches(0) {
			continue
		}
		proved++
		taken := map[int32]bool{}
		for thread := range shape.Block[0] * shape.Grid[0] {
			if i := int32(thread/shape.Block[0]*pitch + thread%shape.Block[0]); i < int32(limit) {
				if taken[values[sum](i)] {
					t.Fatalf("threads of %v share a word of\n%v", shape, b.sites.Funcs[0])
				}
				taken[values[sum](i)] = true
			}
		}
	}
	if proved < 300 {
		t.Errorf("only %d proofs", proved)
	}
}
