package native_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"warpbook/devices"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/driver"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/native"
	"warpbook/engine/internal/run/trace"
	"warpbook/engine/source"
)

var (
	firstSeed = flag.Uint64("first", 0, "the first seed of the random tests")
	seeds     = flag.Uint64("seeds", 500, "how many seeds they try")
)

var testFile = source.NewFile("random", strings.Repeat("\n", 5000))

// An outcome is all that can be seen of a run, a line for each thing.
type outcome []string

func (o *outcome) notef(format string, args ...any) { *o = append(*o, fmt.Sprintf(format, args...)) }

func (o *outcome) noteFindings(findings []*diag.Finding) {
	for _, f := range findings {
		// Which threads a race names, and how many, depends on how the log was cut up.
		if f.Kind == diag.Race {
			o.notef("%v: a race", f.Pos)
		} else {
			o.notef("%v: %s (%d times)", f.Pos, f.Message, f.Count)
		}
	}
}

func (o *outcome) noteMemory(space *memory.Space) {
	const row = maxThreads * 8
	for region := range space.Regions {
		for at, data := 0, region.Contents().Data; at < len(data); at += row {
			o.notef("region %d, result %d: %x", region.ID, at/row, bytes.TrimRight(data[at:min(at+row, len(data))], "\x00"))
		}
	}
}

// arguments returns those of a random function.
func arguments(t *testing.T, space *memory.Space, kind memory.Kind, r *rand.Rand) []uint64 {
	var args []uint64
	start := oneOf[int64](r, 0, 0, 16, 32)
	for _, size := range []int64{maxResults * maxThreads * 8, memoryBytes} {
		region, err := space.Alloc(kind, start+size, source.Pos{})
		if err != nil {
			t.Fatal(err)
		}
		data := make([]byte, start+size)
		for i := 0; size == memoryBytes && i < len(data); i += 4 {
			binary.LittleEndian.PutUint32(data[i:], r.Uint32()>>oneOf(r, 0, 0, 28))
		}
		if finding := space.Write(memory.Runtime, region.Base(), data); finding != nil {
			t.Fatal(finding)
		}
		args = append(args, region.Base()+uint64(start))
	}
	return append(args, uint64(oneOf(r, 0, 3, 5, 40, r.Uint32())))
}

var blockShapes = [][3]int{{32, 1, 1}, {64, 1, 1}, {128, 1, 1}, {16, 4, 1}, {8, 8, 1}, {32, 2, 1}, {16, 2, 2}, {70, 1, 1}, {10, 7, 1}, {16, 1, 1}, {5, 1, 1}, {1, 1, 1}}

func launch(t *testing.T, code *ir.Module, seed uint64, tier string) (o outcome) {
	r, space := rand.New(rand.NewPCG(seed, 2)), memory.New(1<<30, 0)
	defer space.Close()
	module, err := driver.Load(space, code, nil)
	if err != nil {
		t.Fatal(err)
	}
	l := &driver.Launch{
		Options: driver.Options{Tier: tier, MaxThreads: 1, BoundsOnly: r.IntN(3) > 0},
		Kernel:  code.Funcs[len(code.Funcs)-1], Device: devices.Default(), Grid: [3]int{3, 1, 1}, Block: oneOf(r, blockShapes...), Registers: 16,
	}
	if l.Block[0] <= 5 {
		l.Grid[0] = 100 // enough for blocks to be claimed in runs
	}
	if r.IntN(2) == 0 {
		l.Trace = &trace.Request{Blocks: []int64{1}, MaxSteps: oneOf(r, 5, 60)}
	}
	for i, arg := range arguments(t, space, memory.Device, r) {
		l.Args = append(l.Args, binary.LittleEndian.AppendUint64(nil, arg)[:l.Kernel.Params[i].Value.Type.Bits()/8])
	}
	result, err := module.Launch(t.Context(), l)
	if err != nil || result.Tier != tier {
		t.Fatalf("ran on %q, with the error %v", result.Tier, err)
	}
	o.notef("a block of %v, BoundsOnly %v", l.Block, l.BoundsOnly)
	if o.noteFindings(result.Findings); result.Fault == nil {
		o.noteMemory(space)
	}
	if result.Trace != nil {
		o.noteTrace(code, result.Trace)
	}
	return o
}

func (o *outcome) noteTrace(code *ir.Module, record *trace.Launch) {
	for _, f := range code.Funcs {
		for _, b := range f.Blocks {
			o.notef("%s b%d ran %v", f.Name, b.ID, record.Runs[b])
			for _, v := range b.Values {
				if traffic := record.Traffic[v]; traffic != nil {
					o.notef("%s %%%d cost %v", f.Name, v.ID, *traffic)
				}
			}
		}
	}
	for i, warp := range record.Blocks[0].Warps {
		o.notef("warp %d omits %d steps", i, warp.Omitted)
		for _, step := range warp.Steps {
			o.notef("warp %d runs b%d[%d:%d] in %#x", i, step.Block.ID, step.From, step.To, step.Mask)
		}
		for _, access := range warp.Accesses {
			var addresses trace.Lanes
			warp.Addresses(&access, &addresses)
			var digest uint64
			for lane := range trace.Each(access.Mask) {
				digest = 31*digest + addresses[lane]
			}
			o.notef("warp %d at %%%d accesses %v in %#x: %x", i, access.Value.ID, access.Space, access.Mask, digest)
		}
	}
}

func call(t *testing.T, code *ir.Module, seed uint64, tier string) (o outcome) {
	r, space := rand.New(rand.NewPCG(seed, 2)), memory.New(1<<30, 0)
	defer space.Close()
	process, err := driver.Start(space, code, nil, nil, driver.Options{Tier: tier, BoundsOnly: r.IntN(2) == 0})
	if err != nil {
		t.Fatal(err)
	}
	_, err = process.Call(t.Context(), code.Funcs[len(code.Funcs)-1], arguments(t, space, memory.Host, r)...)
	o.notef("the error is %v", err)
	o.noteFindings(process.Findings())
	o.noteMemory(space)
	return o
}

// holdTiersEqual tries the seeds that the flags ask for, after some at which the tiers have once differed.
func holdTiersEqual(t *testing.T, host bool, run func(*testing.T, *ir.Module, uint64, string) outcome, regressions ...uint64) {
	if len(native.Tiers()) == 0 {
		t.Skip("this processor runs no generated code")
	}
	t.Logf("the tiers are %v", native.Tiers())
	count := *seeds
	if testing.Short() {
		count /= 10
	}
	for i := range count {
		regressions = append(regressions, *firstSeed+i)
	}
	for _, seed := range regressions {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			code := randomModule(seed, host)
			if err := code.Verify(); err != nil {
				t.Fatalf("%v in\n%v", err, code)
			}
			if testing.Verbose() && *seeds == 1 && seed == *firstSeed {
				t.Log(code)
			}
			want := run(t, code, seed, "go")
			for _, tier := range native.Tiers() {
				if got := run(t, code, seed, tier.Name); !slices.Equal(got, want) {
					same := 0
					for same < min(len(got), len(want)) && got[same] == want[same] {
						same++
					}
					excerpt := func(o outcome) string { return strings.Join(o[same:min(same+4, len(o))], "\n") + "\n" }
					t.Errorf("with %s, %s differs from go:\n%s", want[0], tier.Name, cmp.Diff(excerpt(want), excerpt(got)))
				}
			}
		})
	}
}

func TestRandomKernelsRunAsInGo(t *testing.T) { holdTiersEqual(t, false, launch, 11353) }

func TestRandomHostCodeRunsAsInGo(t *testing.T) { holdTiersEqual(t, true, call) }
