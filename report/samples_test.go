package report

import (
	"fmt"
	"math"
	"strings"
	"time"

	"warpbook/devices"
	"warpbook/engine/diag"
	"warpbook/engine/profile"
	"warpbook/engine/source"
	"warpbook/report/doc"
)

// The samples are made-up data, chosen to reach every part of the views.

var sampleFile = source.NewFile("In[1]", `__global__ void pick(const float* x, float* y, int j) {
	__shared__ float tile[32][32];
	float a[20], 合計 = 0; int unused;
	for (int k = 0; k < 20; k++) a[k] = x[8 * threadIdx.x + k];  // "<b>gather</b>"
	y[threadIdx.x] = a[j] + tile[threadIdx.x][0];
}
`)

func at(text string) source.Pos { return sampleFile.At(strings.Index(sampleFile.Text, text)) }

func sampleKernel() *profile.Kernel {
	return &profile.Kernel{
		Name: "pick<8, true>", Symbol: "_Z4pickPKfPfi", Pos: at("pick"), Device: devices.Default(), Flags: "-maxrregcount=24",
		Registers: 24, RegisterLimit: 24, LimitReason: "-maxrregcount=24", SharedBytes: 4096, UsesBarrier: true, Instructions: 4,
		Frame:   profile.Frame{StackFrameBytes: 84, SpillStoreBytes: 4, SpillLoadBytes: 8},
		Callees: []profile.Callee{{Name: "helper", Symbol: "_Z6helperv"}},
		Variables: []profile.Variable{
			{Name: "tile", Type: "float[32][32]", Pos: at("tile"), Home: profile.InShared, Bytes: 4096},
			{Name: "a", Type: "float[20]", Pos: at("a[20]"), Home: profile.InLocal, Bytes: 80, Reason: "run-time index", Cause: at("a[j]")},
			{Name: "k", Type: "int", Pos: at("k = 0"), Home: profile.Spilled, Registers: 1, Assigned: "R4", Bytes: 4},
			{Name: "unused", Type: "int", Pos: at("unused"), Home: profile.Gone, Reason: "never read"},
		},
		Pressure: []profile.Pressure{{Pos: at("for"), Registers: 22}, {Pos: at("y["), Registers: 5}},
		Remarks: []diag.Remark{
			{Topic: diag.Placement, Pos: at("a[20]"), Message: "'a' stays in local memory", Help: "index it with constants",
				Notes: []diag.Note{{Pos: at("j]"), Message: "this index is known only at run time"}}},
			{Topic: diag.Unrolling, Pos: at("for"), Message: "unrolled fully: 20 iterations"},
		},
	}
}

func sampleLaunch() *profile.Launch {
	access := func(space, text string, stride, cost, ideal int) profile.WarpAccess {
		a := profile.WarpAccess{Pos: at(text), Space: space, Bytes: 4, Mask: math.MaxUint32 >> 4, Cost: cost, Ideal: ideal}
		for lane := range a.Addresses {
			a.Addresses[lane] = uint64(4096 + stride*lane)
		}
		return a
	}
	return &profile.Launch{
		Kernel: sampleKernel(), Grid: [3]int{64, 64, 1}, Block: [3]int{256, 1, 1}, Wall: 12 * time.Millisecond, Tier: "avx2",
		Occupancy: devices.Occupancy{Blocks: 8, Warps: 64, MaxWarps: 64},
		Model: &profile.Model{
			Counters:     profile.Counters{WarpInstructions: 1_234_567, GlobalLoadSectors: 65536, FP32Flops: 20e6},
			Microseconds: 21.37, Waves: 3.88, L2HitPercent: 41.25, DRAMReadBytes: 40e6,
			Stalls:     []profile.Share{{Name: "long scoreboard", Percent: 71}, {Name: "issuing", Percent: 29}, {Name: "barrier"}},
			Units:      []profile.Share{{Name: "DRAM", Percent: 56}, {Name: "FP32", Percent: 3}},
			Bottleneck: "Memory latency bounds it.", Accuracy: "A sentence on accuracy.",
			Lines: []profile.Line{
				{Pos: at("for"), TimePercent: 80, Counters: profile.Counters{WarpInstructions: 1_000_000, GlobalLoadSectors: 65536}},
				{Pos: at("y["), TimePercent: 20, Counters: profile.Counters{WarpInstructions: 234_567, SharedLoadWavefronts: 900}},
			},
			Accesses: []profile.WarpAccess{access("global", "x[8", 16, 14, 4), access("shared", "tile[t", 16, 4, 1)},
		},
	}
}

func sampleListing(store string) source.Listing {
	return source.Listing{
		{Text: "pick:"},
		{Text: "  LDG.E R4, [R2+0x10]", Pos: at("x[8")},
		{Text: "  " + store, Pos: at("a[k]")},
		{Text: "  @P0 FADD R0, R4, 1.5", Pos: at("y[")},
	}
}

// sampleSweep sweeps the first few of three axes.
func sampleSweep(axes int) Sweep {
	s := Sweep{Kernel: "pick", Axes: []string{"maxrregcount", "flags", "block"}[:axes]}
	for i := range 4 << (axes - 1) {
		registers := 24 << (i % 4)
		s.Points = append(s.Points, SweepPoint{
			Values:    []string{fmt.Sprint(registers), []string{"-DA=<b>", "-G"}[i/4%2], fmt.Sprint(64 << (i / 8))}[:axes],
			Registers: min(registers, 72), SpillBytes: max(72-registers, 0) * 8, Occupancy: 24 / float64(min(registers, 72)),
			Microseconds: float64(20 + 7*i/4 + 9*(i%4-2)*(i%4-2)), Differs: i == 5,
		})
	}
	s.Points[3].Failure = "too few registers"
	return s
}

type sample struct {
	name string
	view doc.Doc
}

func samples() []sample {
	var list diag.List
	list.Errorf(at("unused"), "'unused' is <b>wrong</b>").Notef(at("pick"), "in this kernel").Helpf("remove it")
	list.Warnf(diag.Shadow, sampleFile.At(len(sampleFile.Text)), "at the end of the file")
	race := &diag.Finding{Kind: diag.Race, Pos: at("tile[t"), Other: at("a[k]"), Kernel: "pick", Message: "two threads meet", Count: 4096}
	fermi, _ := devices.Lookup("gtx580")
	launch, other := sampleLaunch(), sampleLaunch()
	other.Kernel.Flags, other.Kernel.Registers, other.Kernel.Frame, other.Model.Microseconds = "", 40, profile.Frame{}, 10
	var tally Tally
	tally.Add(launch)
	tally.Add(other)
	return []sample{
		{"diagnostics", Diagnostics(list)},
		{"finding", Error(fmt.Errorf("launch: %w", race))},
		{"progress", Progress("pick", 1024, 4096, 2*time.Second)},
		{"occupancy", Occupancy(fermi, devices.Usage{Threads: 224, Registers: 48, SharedBytes: 3000})},
		{"no occupancy", Occupancy(fermi, devices.Usage{Threads: 520, Registers: 63})[:4]},
		{"kernels", Kernels(launch.Kernel, other.Kernel)},
		{"ptxas", Ptxas(launch.Kernel)},
		{"regs", Regs(launch.Kernel, profile.VirtualRegisters{Predicates: 1, Bits32: 60, Bits64: 9})},
		{"why", Why(launch.Kernel)},
		{"code", Code("Assembly of pick", sampleListing("STL [R1], R4"))},
		{"launch", Launch(launch)},
		{"launches", tally.Doc()},
		{"profile", Profile(launch)},
		{"compare", Comparison{
			A:        Side{Kernel: launch.Kernel, Launch: launch, Assembly: sampleListing("STL [R1], R4")},
			B:        Side{Kernel: other.Kernel, Launch: other, Assembly: sampleListing("MOV R5, R4")},
			Replayed: true,
		}.Doc()},
		{"sweep of one axis", sampleSweep(1).Doc()},
		{"sweep of two axes", sampleSweep(2).Doc()},
		{"sweep of three axes", sampleSweep(3).Doc()},
	}
}
