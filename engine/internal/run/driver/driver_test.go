package driver

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"warpbook/devices"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/source"
)

var tiers = []string{"go", "auto"}

// rig is a module whose last function is a kernel, and a buffer of zeros to pass it.
type rig struct {
	*Module
	tb     testing.TB
	buffer *memory.Region
}

func newRig(tb testing.TB, text string, bufferBytes int64) rig {
	tb.Helper()
	code, err := ir.Parse(text)
	if err == nil {
		err = code.Verify()
	}
	if err != nil {
		tb.Fatalf("%v in\n%s", err, text)
	}
	space := memory.New(1<<30, 0)
	tb.Cleanup(space.Close)
	module, err := Load(space, code, nil)
	if err != nil {
		tb.Fatal(err)
	}
	r := rig{Module: module, tb: tb}
	r.buffer = r.alloc(memory.Device, bufferBytes)
	return r
}

func (r rig) alloc(kind memory.Kind, bytes int64) *memory.Region {
	region, err := r.Space.Alloc(kind, bytes, source.Pos{})
	if err != nil {
		r.tb.Fatal(err)
	}
	clear(region.Contents().Data)
	return region
}

func (r rig) request(blocks, threads int) *Launch {
	return &Launch{
		Kernel: r.IR.Funcs[len(r.IR.Funcs)-1], Device: devices.Default(), Grid: [3]int{blocks, 1, 1}, Block: [3]int{threads, 1, 1},
		Args: [][]byte{binary.LittleEndian.AppendUint64(nil, r.buffer.Base())}, Registers: 16,
	}
}

func (r rig) run(l *Launch) Result {
	r.tb.Helper()
	result, err := r.Launch(r.tb.Context(), l)
	if err != nil {
		r.tb.Fatal(err)
	}
	return result
}

// halvings writes how many halvings make each thread's number odd.
const halvings = `kernel @halvings(ptr %out) {
b0:
  %t = i32 threadIdx.x
  %b = i32 blockIdx.x
  %width = i32 blockDim.x
  %base = i32 mul %b, %width
  %i = i32 add %base, %t
  %start = i32 add %i, 1
  jump -> b1
b1: from b0, b2
  %n = i32 phi %start, %half
  %count = i32 phi 0, %more
  %low = i32 and %n, 1
  %odd = i1 ne %low, 0
  branch %odd -> b3, b2
b2:
  %half = i32 shr_u %n, 1
  %more = i32 add %count, 1
  jump -> b1
b3:
  %p = ptr index %out, %i, #4
  store.b32 %p, %count
  return
}
`

func TestTracesDependOnNeitherCoresNorTier(t *testing.T) {
	r := newRig(t, halvings, 100*48*4)
	var first *trace.Launch
	for _, tier := range tiers {
		for cores := range 3 {
			l := r.request(100, 48)
			l.Tier, l.MaxThreads, l.Trace = tier, cores, &trace.Request{Blocks: []int64{0, 57}}
			got := r.run(l).Trace
			if first == nil {
				first = got
			}
			if !reflect.DeepEqual(got, first) {
				t.Errorf("the trace differs on %d cores of the tier %s", cores, tier)
			}
		}
	}
	blocks := r.IR.Funcs[0].Blocks
	if got, want := first.Runs[blocks[3]], (trace.Runs{Warps: 200, Threads: 4800}); got != want {
		t.Errorf("lanes met after the loop %v times, want %v", got, want)
	}
	warp := first.Blocks[0].Warps[1]
	if last, want := warp.Steps[len(warp.Steps)-1], (trace.Step{Block: blocks[3], To: 3, Mask: 0xffff}); last != want || len(warp.Accesses) != 1 {
		t.Errorf("the path ends with %v after %d accesses, want %v after one", last, len(warp.Accesses), want)
	}
	if got := memory.Get(r.buffer.Contents().Data[4095*4:], 4); got != 12 {
		t.Errorf("4096 was halved %d times", got)
	}
}

func TestRecordedBlocksRunAheadAndChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	for _, tier := range tiers {
		// The second buffer is too short for the recorded blocks but the first, and for some before them.
		for _, blocks := range []int64{100, 30} {
			r := newRig(t, halvings, blocks*48*4)
			l := r.request(100, 48)
			l.Tier, l.Trace = tier, &trace.Request{Blocks: []int64{0, 57, 99}}
			want := r.run(l)
			var steps []int
			l.Trace.Recorded = func(early *trace.Launch) {
				for _, b := range early.Blocks {
					steps = append(steps, len(b.Warps[1].Steps))
				}
			}
			if got := r.run(l); !reflect.DeepEqual(got, want) {
				t.Errorf("%s: the result changes from %+v to %+v", tier, want, got)
			}
			if want.Fault != nil && steps != nil || want.Fault == nil && (len(steps) != 3 || steps[2] != len(want.Trace.Blocks[2].Warps[1].Steps)) {
				t.Errorf("%s: with the fault %v, the early paths have %v steps", tier, want.Fault, steps)
			}
		}
	}
}

func TestGarbageIsCountedAlikeWhenBlocksRunAhead(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	const double = `kernel @double(ptr %blank) {
b0:
  %t = i32 threadIdx.x
  %b = i32 blockIdx.x
  %row = ptr index %blank, %b, #1024
  %p = ptr index %row, %t, #4
  %x = i32 load.b32 %p
  %y = i32 add %x, %x
  store.b32 %p, %y
  return
}
`
	for range 40 {
		r := newRig(t, double, 200*1024)
		r.buffer.Forget()
		l := r.request(200, 256)
		l.Trace = &trace.Request{Blocks: []int64{0, 199}, Recorded: func(*trace.Launch) {}}
		if found := r.run(l).Findings; len(found) != 1 || found[0].Count != 1024 {
			t.Fatalf("found %v, want one mistake 1024 times", found)
		}
	}
}

func TestSampleLeavesItsOutputUnset(t *testing.T) {
	r := newRig(t, halvings, 100*32*4)
	l := r.request(100, 32)
	l.Trace, l.Sample = &trace.Request{Blocks: []int64{3, 57}}, true
	if got := r.run(l).Trace; got.Ran != 2 || got.Runs[l.Kernel.Blocks[0]].Warps != 2 {
		t.Errorf("%d blocks ran, want 2", got.Ran)
	}
	if got := r.buffer.UnsetRanges(0, r.buffer.Size); len(got) != 1 || got[0] != [2]int64{0, r.buffer.Size} {
		t.Errorf("only %v is unset", got)
	}
}

func TestFirstFaultIsReportedOnAnyCores(t *testing.T) {
	r := newRig(t, halvings, (500*32+7)*4)
	for _, tier := range tiers {
		for range 20 {
			l := r.request(2000, 32)
			l.Tier = tier
			if f := r.run(l).Fault; f == nil || f.Kind != diag.OutOfBounds || !strings.HasPrefix(f.Message, "thread 7 of block 500 writes") {
				t.Fatalf("%s found %v", tier, f)
			}
		}
	}
}

func TestOutputIsInBlockOrder(t *testing.T) {
	r := newRig(t, `var @format global 4 align 1 readonly = "%d "
kernel @count(ptr %out) {
  local $slots 8 align 8
b0:
  %b = i32 blockIdx.x
  store.b32 $slots, %b
  %n = i32 printf @format, $slots
  return
}
`, 4)
	var got, want strings.Builder
	l := r.request(3000, 1)
	l.Stdout = &got
	for i := range 3000 {
		fmt.Fprintf(&want, "%d ", i)
	}
	if result := r.run(l); result.Findings != nil || got.String() != want.String() {
		t.Errorf("printed %.80s, and found %v", &got, result.Findings)
	}
}

const endless = `kernel @endless(ptr %out) {
b0:
  jump -> b1
b1: from b0, b1
  jump -> b1
}
`

func TestInterruptSaysWhere(t *testing.T) {
	r := newRig(t, endless, 4)
	for _, tier := range tiers {
		ctx, cancel := context.WithCancel(t.Context())
		l := r.request(1<<30, 64)
		l.Tier, l.Progress = tier, func(string, int64, int64) { cancel() }
		_, err := r.Launch(ctx, l)
		if cancel(); !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "kernel endless") {
			t.Errorf("%s: %v", tier, err)
		}
	}
}

// doneOnceBegun is a context that is cancelled as soon as a buffer's first word is not zero.
type doneOnceBegun struct {
	context.Context
	buffer *memory.Region
}

func (c doneOnceBegun) Err() error {
	if memory.Get(c.buffer.Contents().Data, 4) != 0 {
		return context.Canceled
	}
	return nil
}

func TestLoopsOfSlowOperationsLookForInterruptsOften(t *testing.T) {
	const loop = `kernel @slow(ptr %out) {
  local $array 100000 align 4
b0:
  %t = i32 threadIdx.x
  %x = f64 itof_s %t
  jump -> b1
b1: from b0, b1
  %n = i32 phi 1, %more
  store.b32 %out, %n
  OPERATION
  %more = i32 add %n, 1
  jump -> b1
}
`
	for _, operation := range []string{"fill.align4 $array, 0, 100000L", "%y = f64 math.tgamma %x", "%y = f64 fdiv.rm %x, 3.0", "%p = ptr malloc 100000L"} {
		for _, tier := range tiers {
			r := newRig(t, strings.Replace(loop, "OPERATION", operation, 1), 4)
			l := r.request(1, 32)
			l.Tier = tier
			_, err := r.Launch(doneOnceBegun{t.Context(), r.buffer}, l)
			if turns := memory.Get(r.buffer.Contents().Data, 4); !errors.Is(err, context.Canceled) || turns > 200 {
				t.Errorf("%s on the tier %s ends after %d turns, with %v", operation, tier, turns, err)
			}
		}
	}
}

func TestHostCodeIsInterrupted(t *testing.T) {
	r := newRig(t, strings.Replace(endless, "kernel", "func", 1), 4)
	r.IR.Host = true
	for _, tier := range tiers {
		p, err := Start(r.Space, r.IR, nil, nil, Options{Tier: tier})
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		_, err = p.Call(ctx, r.IR.Funcs[0], 0)
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %v", tier, err)
		}
	}
}

func TestVariablesAreKeptWhileDeclaredAlike(t *testing.T) {
	space, kept := memory.New(1<<20, 0), map[string]*memory.Region{}
	load := func(text string) *memory.Region {
		code, err := ir.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		m, err := Load(space, code, kept)
		if err != nil {
			t.Fatal(err)
		}
		return m.Variable("v")
	}
	first := load("var @v global 4 align 4\n")
	if load("var @v global 4 align 4\n") != first {
		t.Error("the same declaration lost its contents")
	}
	if load("var @v global 8 align 4\n") == first || !first.Freed {
		t.Error("a larger variable did not replace the old")
	}
}

func BenchmarkSmallLaunch(b *testing.B) {
	r := newRig(b, halvings, 32*4)
	l := r.request(1, 32)
	l.Trace = &trace.Request{Blocks: []int64{0}}
	b.ReportAllocs()
	for b.Loop() {
		r.run(l)
	}
}
