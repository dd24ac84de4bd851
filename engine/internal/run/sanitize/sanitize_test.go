package sanitize

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/source"
)

// bench feeds made-up events of a kernel to the detector. Site i is on line i+1.
type bench struct {
	sites   *trace.Sites
	config  Config
	buffers [2]*memory.Region
}

func newBench(t *testing.T, shape Shape, bufferBytes int64, body ...string) *bench {
	t.Helper()
	m, err := ir.Parse("var @s shared 4096 align 16\nkernel @k(ptr %a, ptr %b) {\nb0:\n  " + strings.Join(body, "\n  ") + "\n  return\n}\n")
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{sites: trace.NewSites(m.Funcs)}
	file := source.NewFile("k.cu", strings.Repeat("\n", len(body)))
	for i, site := range b.sites.All {
		site.Value.Pos = file.At(i)
	}
	b.config = Config{Shape: shape, Space: memory.New(1<<30, 0), Threads: trace.Layout(shape.Block)}
	b.config.Shared = func(memory.ID) memory.Object { return memory.Variable(m.Vars[0]) }
	for i := range b.buffers {
		b.buffers[i], _ = b.config.Space.Alloc(memory.Device, bufferBytes, source.Pos{})
		b.config.Args = append(b.config.Args, binary.LittleEndian.AppendUint64(nil, b.buffers[i].Base()))
	}
	return b
}

// step is an event with the address of each lane.
type step struct {
	trace.Event
	addresses trace.Lanes
	stored    trace.Stored
}

// access returns a step whose stores all change memory, each to a value of its own.
func (b *bench) access(site, warp int, mask uint32, address func(thread int) uint64) step {
	s := step{Event: trace.Event{Site: uint32(site), Mask: mask, Warp: uint16(warp), Bytes: uint8(b.sites.All[site].Value.Bytes())}}
	for lane := range trace.Each(mask) {
		s.addresses[lane] = address(32*warp + lane)
	}
	s.stored = trace.Stored{Changed: mask, Lost: mask, Sample: rand.Uint32()}
	return s
}

// run gives the blocks, in an order, to workers in turn. Their logs are read every few events.
func (b *bench) run(blocks [][]step, order []int, workers, every int) []*diag.Finding {
	l, log := NewKernel(b.sites).Start(b.config), trace.NewLog()
	crew := make([]*Worker, workers)
	for i := range crew {
		crew[i] = l.NewWorker()
	}
	for i, index := range order {
		block := crew[i%workers].Begin(int64(index))
		for _, s := range blocks[index] {
			if log.Stored[len(log.Events)] = s.stored; s.Kind > trace.Listed {
				log.Events = append(log.Events, s.Event)
			} else {
				log.Append(s.Event, &s.addresses, &b.config.Threads[s.Warp])
			}
			if len(log.Events) >= every || log.Full() {
				block.Read(&log)
				log.Reset()
			}
		}
		block.End(&log)
		log.Reset()
	}
	for _, w := range crew {
		w.Close()
	}
	var findings Findings
	l.Finish(&findings, true)
	return findings.Sorted()
}

func inOrder(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}

type lines [2]int

func linesOf(a, b int) lines { return lines{min(a, b), max(a, b)} }

// vectorClock gives, for each thread of a launch, the last step that is known.
type vectorClock map[Thread]int

func (c vectorClock) with(other vectorClock) vectorClock {
	sum := vectorClock{}
	maps.Copy(sum, c)
	for t, time := range other {
		sum[t] = max(sum[t], time)
	}
	return sum
}

// plainRaces is the definition of a race, with a vector clock for each thread
// and every access remembered. Only the threads of lanes ever act.
func (b *bench) plainRaces(blocks [][]step, lanes uint32) map[lines]bool {
	type made struct {
		by         Thread
		time, site int
		from, to   uint64
	}
	var all []made
	races, released, time := map[lines]bool{}, map[uint64]vectorClock{}, 0
	for block, steps := range blocks {
		known, fenced := map[Thread]vectorClock{}, map[Thread]vectorClock{}
		for _, s := range steps {
			time++
			var threads []Thread
			for warp := range b.config.Threads {
				for lane := range trace.Each(lanes) {
					if s.Kind == trace.Barrier || warp == int(s.Warp) && s.Mask>>lane&1 != 0 {
						threads = append(threads, Thread{int64(block), 32*warp + lane})
					}
				}
			}
			var pooled, pooledFences vectorClock
			for _, t := range threads {
				known[t] = known[t].with(vectorClock{t: time})
				pooled, pooledFences = pooled.with(known[t]), pooledFences.with(fenced[t])
			}
			for _, t := range threads {
				site, from := b.sites.All[s.Site], s.addresses[t.Index%32]
				switch {
				case s.Kind == trace.Fence:
					fenced[t] = pooled.with(pooledFences)
					continue
				case s.Kind > trace.Listed:
					known[t], fenced[t] = pooled, pooledFences
					continue
				case site.Value.Op.Is(ir.Atomic):
					known[t] = known[t].with(released[from])
					released[from] = released[from].with(fenced[t])
				}
				if inShared(memory.ID(from >> memory.OffsetBits)) {
					from += uint64(block) << 20
				}
				now := made{t, time, int(s.Site), from, from + uint64(s.Bytes)}
				for _, m := range all {
					other := b.sites.All[m.site]
					if m.from < now.to && now.from < m.to && known[t][m.by] < m.time && (site.Write || other.Write) &&
						(!site.Value.Op.Is(ir.Atomic) || !other.Value.Op.Is(ir.Atomic)) {
						races[linesOf(m.site+1, now.site+1)] = true
					}
				}
				all = append(all, now)
			}
		}
	}
	return races
}

var randomSites = []string{
	"%0 = i32 load.b32 @s", "store.b32 @s, 0", "%1 = i64 load.b64 @s", "store.b8 @s, 0",
	"%2 = i32 load.b32 %a", "store.b32 %a, 0", "%3 = i32 load.b8 %a", "store.b64 %a, 0L",
	"%4 = i32 atomic_add.b32 %a, 1", "%5 = i32 atomic_exch.b32 %b, 1", "fence.device",
}

const (
	flagSite, fenceSite = 9, 10
	// someLanes keeps the plain detector quick.
	someLanes = 0x80000007
)

// randomBlock returns a few accesses near each other, well mixed with ways to order them.
func (b *bench) randomBlock(r *rand.Rand, block int, fences bool) (steps []step) {
	for range 2 + r.IntN(7) {
		site, warp, mask := r.IntN(flagSite), r.IntN(2), []uint32{someLanes, 1, 2, 6, 0x80000001}[r.IntN(5)]
		base, bytes := memory.FirstShared.Base(), int(b.sites.All[site].Value.Bytes())
		if site >= 4 {
			base = b.buffers[0].Base() + uint64(block*r.IntN(3)*248)
		}
		shift, stride, scatter := r.IntN(3), min(r.IntN(6), 1+r.IntN(2)), r.IntN(5)/4
		access := b.access(site, warp, mask, func(t int) uint64 { return base + uint64(bytes*(shift+stride*t^scatter)) })
		flag := b.access(flagSite, warp, mask, func(int) uint64 { return b.buffers[1].Base() + uint64(4*(shift/2)) })
		if fences && r.IntN(4) > 0 {
			steps = append(steps, flag, access, step{Event: trace.Event{Kind: trace.Fence, Site: fenceSite, Warp: uint16(warp), Mask: mask}}, flag)
		} else {
			steps = append(steps, access)
		}
		switch r.IntN(4) {
		case 0:
			steps = append(steps, step{Event: trace.Event{Kind: trace.Barrier}})
		case 1, 2:
			steps = append(steps, step{Event: trace.Event{Kind: trace.WarpSync, Warp: uint16(warp), Mask: []uint32{trace.AllLanes, 3, 6}[r.IntN(3)]}})
		}
	}
	return steps
}

func TestAgreesWithVectorClocks(t *testing.T) {
	for _, fences := range []bool{false, true} {
		body := randomSites
		if !fences {
			body = body[:fenceSite]
		}
		b, r := newBench(t, Shape{[3]int{3, 1, 1}, [3]int{64, 1, 1}}, 4096, body...), rand.New(rand.NewPCG(5, 6))
		var clean, racy, missed int
		for trial := range 600 {
			blocks := [][]step{b.randomBlock(r, 0, fences), b.randomBlock(r, 1, fences), b.randomBlock(r, 2, fences)}[:1+r.IntN(3)]
			want, got := b.plainRaces(blocks, someLanes), b.run(blocks, inOrder(len(blocks)), 1, 1+r.IntN(30))
			for _, f := range got {
				if !want[linesOf(f.Pos.Line(), f.Other.Line())] {
					t.Fatalf("trial %d, fences %t: false alarm %v; the races are %v", trial, fences, f, want)
				}
			}
			if len(want) == 0 {
				clean++
			} else if racy++; len(got) == 0 {
				missed++
			}
		}
		// The shadow keeps only two reads and one atomic of a granule.
		if t.Logf("fences %t: %d clean, %d racy, %d missed", fences, clean, racy, missed); clean < 100 || racy < 100 || missed > racy/50 {
			t.Fail()
		}
	}
}

func describe(findings []*diag.Finding) (text []string) {
	for _, f := range findings {
		text = append(text, fmt.Sprint(f, f.Other, f.Count))
	}
	return text
}

func TestFindingsDoNotDependOnTheOrderOfBlocks(t *testing.T) {
	b, r := newBench(t, Shape{[3]int{6, 1, 1}, [3]int{64, 1, 1}}, 8192, randomSites[:fenceSite]...), rand.New(rand.NewPCG(7, 8))
	for range 100 {
		var blocks [][]step
		for block := range 6 {
			blocks = append(blocks, b.randomBlock(r, block, false))
		}
		if diff := cmp.Diff(describe(b.run(blocks, inOrder(6), 1, 100)), describe(b.run(blocks, []int{3, 0, 4, 1, 5, 2}, 2, 3))); diff != "" {
			t.Fatal(diff)
		}
	}
}

// A log that is read in pieces is never taken for a twin's.
func TestTwinsHaveTheFindingsOfBlocksThatAreRead(t *testing.T) {
	const count = 6
	b, r := newBench(t, Shape{[3]int{count, 1, 1}, [3]int{64, 1, 1}}, 1<<16, randomSites[:fenceSite]...), rand.New(rand.NewPCG(9, 10))
	var racy int
	for range 300 {
		kinds, blocks := [][]step{b.randomBlock(r, 0, false), b.randomBlock(r, 0, false)}, make([][]step, count)
		for i := range blocks {
			blocks[i] = slices.Clone(kinds[r.IntN(5)/4])
			shift := uint64(2048*(i-r.IntN(i+1)/3) + 8*(r.IntN(8)/7))
			for j := range blocks[i] {
				for lane, address := range blocks[i][j].addresses {
					if address < memory.FirstWindow.Base() {
						blocks[i][j].addresses[lane] += shift
					}
				}
			}
		}
		want := describe(b.run(blocks, inOrder(count), 1, 1))
		if diff := cmp.Diff(want, describe(b.run(blocks, inOrder(count), 1, 100))); diff != "" {
			t.Fatal(diff)
		}
		racy += min(len(want), 1)
	}
	if racy < 50 || racy > 280 {
		t.Errorf("%d of 300 launches have a race", racy)
	}
}

func TestOnlyContestedMemoryIsWatched(t *testing.T) {
	b := newBench(t, Shape{[3]int{2, 1, 1}, [3]int{32, 1, 1}}, 64, "%0 = i32 load.b32 %a", "store.b32 %b, %0", "%1 = i32 atomic_add.b32 @s, 1")
	watched := func() []bool {
		l := NewKernel(b.sites).Start(b.config)
		return []bool{l.Watches(0), l.Watches(1), l.Watches(2)}
	}
	if got := watched(); !slices.Equal(got, []bool{false, true, false}) {
		t.Errorf("with two buffers, watches %v", got)
	}
	b.config.Args[1] = b.config.Args[0]
	if got := watched(); !slices.Equal(got, []bool{true, true, false}) {
		t.Errorf("in place, watches %v", got)
	}
}

// A block that outgrows every limit on what is held back must still have its races found.
func TestLongBlocks(t *testing.T) {
	const rounds = maxPending + 100
	b := newBench(t, Shape{[3]int{2, 1, 1}, [3]int{64, 1, 1}}, 1<<28, "store.b32 %a, 0", "%0 = i32 load.b32 %a", "%1 = i32 load.b32 %a")
	at := func(element int) func(int) uint64 {
		return func(t int) uint64 { return b.buffers[0].Base() + uint64(4*(element+t%32*64)) }
	}
	var long []step
	for round := range rounds {
		long = append(long, b.access(0, 0, 7, at(round*192)))
	}
	long = append(long, b.access(1, 1, 1, at((rounds-1)*192)))
	var got []lines
	for _, f := range b.run([][]step{long, {b.access(2, 0, 1, at(192))}}, inOrder(2), 1, 1000) {
		got = append(got, linesOf(f.Pos.Line(), f.Other.Line()))
	}
	if want := []lines{{1, 2}, {1, 3}}; !slices.Equal(got, want) {
		t.Errorf("races on lines %v, want %v", got, want)
	}
}

func TestFindingsKeepTheFirstThread(t *testing.T) {
	file := source.NewFile("k.cu", "a\nb\n")
	var one Findings
	one.Add(&diag.Finding{Kind: diag.Uninitialized, Pos: file.At(2), Message: "late", Count: 5}, Thread{3, 0})
	one.Add(&diag.Finding{Kind: diag.Uninitialized, Pos: file.At(3), Message: "early"}, Thread{1, 9})
	one.Add(&diag.Finding{Kind: diag.Uninitialized, Pos: file.At(0), Message: "above"}, Thread{2, 0})
	var got []string
	for _, f := range one.Sorted() {
		got = append(got, fmt.Sprint(f.Message, f.Count))
	}
	if want := []string{"above1", "early6"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
