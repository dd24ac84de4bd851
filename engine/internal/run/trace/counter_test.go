package trace

import (
	"math/rand/v2"
	"slices"
	"testing"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/source"
)

func board(t testing.TB, name string) *devices.Device {
	d, err := devices.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestCostOf(t *testing.T) {
	stride := func(base, step int) func(int) int { return func(lane int) int { return base + step*lane } }
	swapped := func(lane int) int { return 4 * (lane ^ 1) }
	for _, c := range []struct {
		name, board           string
		space                 ir.Space
		bytes                 int
		address               func(lane int) int
		transactions, sectors int64
	}{
		{"coalesced", "h100", ir.Global, 4, stride(0, 4), 4, 4},
		{"offset", "h100", ir.Global, 4, stride(4, 4), 5, 5},
		{"broadcast", "h100", ir.Global, 4, stride(8, 0), 1, 1},
		{"strided", "h100", ir.Global, 4, stride(0, 4096), 32, 32},
		{"two rows", "h100", ir.Global, 4, func(lane int) int { return lane % 2 * 4096 }, 2, 2},
		{"vectors", "h100", ir.Global, 16, stride(0, 16), 16, 16},
		{"local doubles", "h100", ir.Local, 8, stride(0, 4), 8, 8},
		{"offset", "gtx480", ir.Global, 4, stride(4, 4), 2, 8},
		{"double broadcast", "gtx480", ir.Global, 8, stride(0, 0), 2, 8},
		{"swapped", "gtx280", ir.Global, 4, swapped, 2, 4},
		{"offset", "gtx280", ir.Global, 4, stride(4, 4), 3, 4 + 2 + 1},
		{"coalesced", "8800gtx", ir.Global, 4, stride(0, 4), 2, 4},
		{"vectors", "8800gtx", ir.Global, 16, stride(0, 16), 4, 16},
		{"swapped", "8800gtx", ir.Global, 4, swapped, 32, 32},
		{"bytes", "8800gtx", ir.Global, 1, stride(0, 1), 32, 32},
		{"row", "h100", ir.Shared, 4, stride(0, 4), 1, 0},
		{"column", "h100", ir.Shared, 4, stride(0, 128), 32, 0},
		{"padded column", "h100", ir.Shared, 4, stride(0, 132), 1, 0},
		{"bytes", "h100", ir.Shared, 1, stride(0, 1), 1, 0},
		{"doubles", "h100", ir.Shared, 8, stride(0, 8), 2, 0},
		{"vectors", "h100", ir.Shared, 16, stride(0, 16), 4, 0},
		{"vector broadcast", "h100", ir.Shared, 16, stride(0, 0), 2, 0},
		{"row", "gtx280", ir.Shared, 4, stride(0, 4), 2, 0},
		{"broadcast", "gtx280", ir.Shared, 4, stride(0, 0), 2, 0},
		{"bytes", "gtx280", ir.Shared, 1, stride(0, 1), 8, 0},
		{"broadcast", "h100", ir.Constant, 4, stride(0, 0), 1, 0},
		{"four entries", "h100", ir.Constant, 4, func(lane int) int { return lane % 4 * 4 }, 4, 0},
	} {
		var addresses Lanes
		for lane := range addresses {
			addresses[lane] = uint64(c.address(lane))
		}
		got := CostOf(board(t, c.board), c.space, AllLanes, c.bytes, false, &addresses)
		if want := (Cost{1, c.transactions, c.sectors}); got != want {
			t.Errorf("%s in %v memory on %s costs %+v, want %+v", c.name, c.space, c.board, got, want)
		}
	}
}

func TestVectorRoutinesAgreeWithPlainOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		var offsets Offsets
		spread := int32(1) << random.IntN(31)
		for lane := range offsets {
			offsets[lane] = random.Int32N(spread) - spread/2
		}
		base, shift, last := random.Uint32(), random.Uint32N(8), uint32(31>>random.IntN(3))
		mask, tags := random.Uint32()|-random.Uint32N(2), []*Offsets{&noTags, &localSectors}[random.IntN(2)]
		if random.IntN(3) == 0 {
			slices.Sort(offsets[:])
			mask = []uint32{mask, AllLanes >> random.IntN(16) << random.IntN(16)}[random.IntN(2)]
		}
		if got, want := leaders(&offsets, tags, base, shift, mask), plainLeaders(&offsets, tags, base, shift, mask); got != want {
			t.Fatalf("leaders of %v under %#x: %#x, want %#x", offsets, mask, got, want)
		}
		if got, want := busiest(&offsets, base, shift, last, mask), plainBusiest(&offsets, base, shift, last, mask); got != want {
			t.Fatalf("busiest bank of %v under %#x: %d, want %d", offsets, mask, got, want)
		}
	}
}

func TestEventsKeepAddressesThatLieFarApart(t *testing.T) {
	var addresses, logged Lanes
	for lane := range addresses {
		addresses[lane] = memory.ID(1).Base() + uint64(lane*lane%11)<<30
	}
	log, threads := NewLog(), &Layout([3]int{32, 1, 1})[0]
	for rest := uint32(AllLanes); rest != 0; {
		rest = log.Append(Event{Mask: rest, Bytes: 4}, &addresses, threads)
	}
	for _, e := range log.Events {
		for lane := range Each(e.Mask) {
			logged[lane] += e.AddressOf(log.Offsets, threads, lane)
		}
	}
	if logged != addresses {
		t.Errorf("logged %x, want %x", logged, addresses)
	}
}

func oneLoad(t testing.TB) *Sites {
	m, err := ir.Parse("kernel @k(ptr %p) {\nb0:\n  %0 = i32 load.b32 %p\n  return\n}\n")
	if err != nil {
		t.Fatal(err)
	}
	return NewSites(m.Funcs)
}

// The counter remembers prices, which must never differ from those worked out afresh.
func TestCounterAgreesWithCostOf(t *testing.T) {
	space, sites, random := memory.New(1<<30, 0), oneLoad(t), rand.New(rand.NewPCG(1, 2))
	global, _ := space.Alloc(memory.Device, 1<<20, source.Pos{})
	constant, _ := space.Alloc(memory.Constant, 1<<16, source.Pos{})
	bases := []uint64{global.Base(), constant.Base(), memory.FirstShared.Base(), memory.FirstLocal.Base()}
	for _, name := range []string{"8800gtx", "gtx280", "gtx480", "h100"} {
		for _, block := range [][3]int{{128, 1, 1}, {16, 8, 1}, {12, 4, 2}} {
			d, threads, log := board(t, name), Layout(block), NewLog()
			counter := NewCounter(d, space, sites, threads)
			var want Traffic
			for range 8000 {
				e := Event{Mask: []uint32{AllLanes, 0xffff, random.Uint32()&random.Uint32() | 2}[random.IntN(3)], Warp: uint16(random.IntN(len(threads))), Bytes: 1 << random.IntN(5)}
				base, start, stepX, stepY := bases[random.IntN(len(bases))], random.IntN(20), random.IntN(3), 17*random.IntN(2)
				jitter, top, in := random.IntN(8)/7, 1<<20, SpaceOf(space, base)
				if random.IntN(2) == 0 { // Clamped indices give lists that come again.
					e.Mask, e.Bytes, start, top = AllLanes, 4, start%2, 9
				}
				var addresses, seen Lanes
				for lane := range addresses {
					element := start + stepX*int(threads[e.Warp][0][lane]) + stepY*int(threads[e.Warp][1][lane]) + jitter*random.IntN(64)
					offset := int64(min(element, top)) * int64(e.Bytes)
					if addresses[lane], seen[lane] = base+uint64(offset), uint64(offset); in == ir.Local {
						seen[lane] = uint64(LocalAddress(offset, lane))
					}
				}
				want.Reads[in].Add(CostOf(d, in, e.Mask, int(e.Bytes), false, &seen), 1)
				log.Append(e, &addresses, &threads[e.Warp])
				counter.Read(&log)
				log.Reset()
			}
			got := map[*ir.Value]*Traffic{}
			if counter.AddTo(got); *got[sites.All[0].Value] != want {
				t.Errorf("%s, block %v: counted %+v, want %+v", name, block, got[sites.All[0].Value].Reads, want.Reads)
			}
		}
	}
}

func BenchmarkCounter(b *testing.B) {
	space, threads := memory.New(1<<30, 0), Layout([3]int{256, 1, 1})
	global, _ := space.Alloc(memory.Device, 1<<20, source.Pos{})
	for _, c := range []struct {
		name   string
		base   uint64
		offset func(lane int) int
	}{
		{"affine", global.Base(), func(lane int) int { return lane }},
		{"gather", global.Base(), func(int) int { return rand.IntN(1 << 18) }},
		{"shared", memory.FirstShared.Base(), func(int) int { return rand.IntN(256) }},
		{"local", memory.FirstLocal.Base(), func(int) int { return rand.IntN(32) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			log, counter := NewLog(), NewCounter(board(b, "h100"), space, oneLoad(b), threads)
			for !log.Full() {
				var addresses Lanes
				for lane := range addresses {
					addresses[lane] = c.base + 4*uint64(c.offset(lane))
				}
				log.Append(Event{Mask: AllLanes, Bytes: 4}, &addresses, &threads[0])
			}
			for b.Loop() {
				counter.Read(&log)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(log.Events)), "ns/event")
		})
	}
}
