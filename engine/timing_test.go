package engine_test

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"warpbook/devices"
	"warpbook/engine"
	"warpbook/engine/profile"
	"warpbook/engine/source"
)

// modelled runs kernels from the statements of a main that has two zeroed arrays, a and b.
func modelled(t *testing.T, device string, settings engine.Settings, kernels, statements string) (stdout string, models []*profile.Model) {
	t.Helper()
	d, err := devices.Lookup(device)
	if err != nil {
		t.Fatal(err)
	}
	text := kernels + `
#include <cstdio>
int main() {
	float *a, *b;
	cudaMalloc(&a, 1 << 24); cudaMemset(a, 0, 1 << 24);
	cudaMalloc(&b, 1 << 24); cudaMemset(b, 0, 1 << 24);
	` + statements + `
	return cudaDeviceSynchronize();
}`
	options := engine.Options{Device: d, Defines: []string{"TID=(blockIdx.x * blockDim.x + threadIdx.x)"}}
	stdout, launches := profiles(t, source.NewFile("case.cu", text), options, settings)
	for _, l := range launches {
		models = append(models, l.Model)
	}
	return stdout, models
}

func within(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance*want {
		t.Errorf("%s is %.4g, want %.4g within %g%%", what, got, want, 100*tolerance)
	}
}

const (
	copyKernel    = `__global__ void copy(const float *a, float *b, int stride) { b[TID] = a[TID * stride]; }`
	scratchKernel = `template <bool LOCAL> __global__ void scratch(float *a, int rounds) {
	float v[8];
	for (int k = 0; k < 8; k++) v[k] = a[TID] + k;
	for (int r = 0; r < rounds; r++)
		for (int k = 0; k < 8; k++) v[LOCAL ? (k + r) % 8 : k] *= 1.5f;
	float sum = 0;
	for (int k = 0; k < 8; k++) sum += v[k];
	a[TID] = sum;
}`
)

func TestLocalMemoryReachesDRAMOnlyWhereItIsUncached(t *testing.T) {
	slowdown := map[string]float64{}
	for _, device := range []string{"8800gtx", "gtx280", "gtx580"} {
		_, m := modelled(t, device, engine.Settings{}, scratchKernel, `scratch<false><<<80, 64>>>(a, 32); scratch<true><<<80, 64>>>(a, 32);`)
		slowdown[device] = m[1].Microseconds / m[0].Microseconds
		local, dram := 32*float64(m[1].LocalLoadSectors+m[1].LocalStoreSectors), float64(m[1].DRAMReadBytes+m[1].DRAMWriteBytes)
		if device != "gtx580" {
			within(t, device+"'s DRAM traffic", dram, local, 0.1)
		} else if dram > local/10 {
			t.Errorf("%g of Fermi's %g local bytes reached DRAM", dram, local)
		}
	}
	if min(slowdown["8800gtx"], slowdown["gtx280"]) < 1.4*slowdown["gtx580"] {
		t.Errorf("a local array slows the boards by %v, want Fermi far the least", slowdown)
	}
}

func TestEveryBoardStreamsNearItsBandwidth(t *testing.T) {
	for _, d := range devices.All() {
		_, m := modelled(t, d.Name, engine.Settings{Sample: true}, copyKernel, `copy<<<16384, 256>>>(a, b, 1); copy<<<4096, 256>>>(a, b, 1); copy<<<4096, 256>>>(a, b, 4);`)
		rate := float64(m[0].DRAMReadBytes+m[0].DRAMWriteBytes) / m[0].Microseconds / 1000
		if peak := d.Memory.GBPerSecond; rate < 0.35*peak || rate > peak {
			t.Errorf("%s copies at %.0f of %.0f GB/s", d.Name, rate, peak)
		}
		if m[2].Microseconds < 1.2*m[1].Microseconds {
			t.Errorf("%s takes %.1f µs with a stride, and %.1f without", d.Name, m[2].Microseconds, m[1].Microseconds)
		}
		if strings.Contains(m[0].Accuracy, "uncalibrated") != (d.Name != "h100") {
			t.Errorf("%s says: %s", d.Name, m[0].Accuracy)
		}
	}
}

func TestModelDependsOnNeitherCoresNorTier(t *testing.T) {
	var first []*profile.Model
	for _, settings := range []engine.Settings{{Tier: "go", MaxThreads: 1}, {Tier: "go", MaxThreads: 3}, {}} {
		_, models := modelled(t, "h100", settings, copyKernel+scratchKernel, `copy<<<2000, 96>>>(a, b, 3); scratch<true><<<300, 64>>>(a, 9);`)
		for _, m := range models {
			// Each run compiles a file of its own.
			for i := range m.Lines {
				m.Lines[i].Pos.File = nil
			}
			for i := range m.Accesses {
				m.Accesses[i].Pos.File = nil
			}
		}
		if first == nil {
			first = models
		} else if !reflect.DeepEqual(models, first) {
			t.Errorf("%+v gives\n%+v\n%+v\nwant\n%+v\n%+v", settings, models[0], models[1], first[0], first[1])
		}
	}
}

func TestSampleAgreesWithTheWholeLaunch(t *testing.T) {
	const launches = `copy<<<8192, 128>>>(a, b, 2); scratch<true><<<8192, 64>>>(a, 4);`
	_, whole := modelled(t, "h100", engine.Settings{}, copyKernel+scratchKernel, launches)
	_, sampled := modelled(t, "h100", engine.Settings{Sample: true}, copyKernel+scratchKernel, launches)
	for i, want := range whole {
		if sampled[i].Counters != want.Counters {
			t.Errorf("counted %+v, want %+v", sampled[i].Counters, want.Counters)
		}
		within(t, "the sample's time", sampled[i].Microseconds, want.Microseconds, 0.15)
	}
}

func TestOneBlockMoreThanTheSMsTakesASecondWave(t *testing.T) {
	const kernel = `__global__ void spin(float *a, int n) { float x = a[TID]; for (int i = 0; i < n; i++) x = x * x + 0.1f; a[TID] = x; }`
	_, m := modelled(t, "h100", engine.Settings{Sample: true}, kernel, `spin<<<1, 1024>>>(a, 8000); spin<<<132, 1024>>>(a, 8000); spin<<<133, 1024>>>(a, 8000);`)
	within(t, "a full wave", m[1].Microseconds, m[0].Microseconds, 0.05)
	within(t, "one block more", m[2].Microseconds, 2*m[1].Microseconds, 0.1)
}

func TestALongFirstBlockSetsTheTime(t *testing.T) {
	const kernel = `__global__ void lead(float *a, int n) { float x = a[TID]; if (blockIdx.x == 0) for (int i = 0; i < n; i++) x = x * x + 0.1f; a[TID] = x; }`
	_, m := modelled(t, "h100", engine.Settings{}, kernel, `lead<<<1, 64>>>(a, 50000); lead<<<100, 64>>>(a, 50000); lead<<<20000, 64>>>(a, 50000);`)
	for _, many := range m[1:] {
		within(t, "the time with idle blocks", many.Microseconds, m[0].Microseconds, 0.15)
	}
}

func TestWarpsThatEndMakeRoomForBlocks(t *testing.T) {
	const kernel = `__global__ void tail(float *a, int n) { float x = a[TID]; if (threadIdx.x < 32) for (int i = 0; i < n; i++) x = x * x + 0.1f; a[TID] = x; }`
	_, m := modelled(t, "h100", engine.Settings{Sample: true}, kernel, `tail<<<132, 512>>>(a, 2000); tail<<<132 * 16, 512>>>(a, 2000);`)
	if waves := m[1].Microseconds / m[0].Microseconds; waves > 2.5 {
		t.Errorf("blocks that soon shrink to one warp take %.1f times as long for 4 waves as for one block each", waves)
	}
}

func TestASleepTakesItsTime(t *testing.T) {
	_, m := modelled(t, "h100", engine.Settings{}, `__global__ void nap(int n) { for (int i = 0; i < n; i++) __nanosleep(50000); }`, `nap<<<1, 1>>>(10);`)
	within(t, "ten sleeps of 50 µs", m[0].Microseconds, 500, 0.05)
}

func TestPartOfASectorIsReadBeforeItIsWritten(t *testing.T) {
	_, m := modelled(t, "h100", engine.Settings{Sample: true}, `__global__ void fill(float *a, int stride) { a[TID * stride] = 1; }`,
		`fill<<<4096, 256>>>(a, 1); fill<<<4096, 256>>>(a, 4);`)
	if m[0].DRAMReadBytes != 0 {
		t.Errorf("whole sectors read %d bytes", m[0].DRAMReadBytes)
	}
	within(t, "what parts of sectors read", float64(m[1].DRAMReadBytes), 1<<24, 0.1)
}

func TestBottleneckNamesTheCause(t *testing.T) {
	for _, c := range []struct{ body, launch, want string }{
		{`a[TID] = 1;`, "1, 32", "fixed cost of a launch"},
		{`if (n == 0) a[0] = 1;`, "60000, 32", "block scheduler"},
		{`a[TID * 8] = 1;`, "2048, 256", "line 1 does not coalesce, and takes 32 sectors where 4 would do"},
		{`atomicAdd(a, 1.0f);`, "256, 256", "those at line 1 wait for each other"},
		{`for (int i = 0; i < n; i++) a[TID] += a[TID + 300000 + i];`, "1056, 256", "Line 1 stores to the same places again"},
		{`float x = a[TID]; for (int i = 0; i < n; i++) x = x * 0.3 + 0.1; a[TID] = x;`, "1056, 256", "100% of it on converting between float and double"},
		{`int x = TID; for (int i = 0; i < n; i++) x = (x * 7 + i) % (n + i); a[TID] = x;`, "1056, 256", "on integer division"},
		{`__shared__ float s[2048]; s[TID % 32 * 32] = n; __syncthreads(); for (int i = 0; i < n; i++) a[TID] += s[TID % 32 * 32 + i];`, "1056, 256", "bank conflicts"},
		{`float v[8] = {}; for (int i = 0; i < n; i++) v[i * n % 7] += i; a[TID] = v[n % 8];`, "1056, 256", "local memory"},
		{`float x = a[TID]; for (int i = 0; i < 8 * n; i++) x = __sinf(x); a[TID] = x;`, "1056, 256", "special function"},
		{`int i = TID; for (int k = 0; k < n; k++) i += a[i] + 8192; a[TID] = i;`, "8, 32", "global or local memory, and the grid gives an SM only 1 of the 64 warps"},
	} {
		_, m := modelled(t, "h100", engine.Settings{Sample: true}, "__global__ void k(float *a, int n) {"+c.body+"}", "k<<<"+c.launch+">>>(a, 64);")
		if !strings.Contains(m[0].Bottleneck, c.want) {
			t.Errorf("%s\nsaid %q, want %q", c.body, m[0].Bottleneck, c.want)
		}
	}
}

func TestLinesAndAccesses(t *testing.T) {
	_, models := modelled(t, "h100", engine.Settings{}, `__global__ void k(const float *a, float *b) {
		float x = a[TID * 8];
		b[TID] = 2 * x + 1;
	}`, `k<<<512, 256>>>(a, b);`)
	m, threads := models[0], int64(512*256)
	byLine, percent := map[int]profile.Line{}, 0.0
	for _, line := range m.Lines {
		byLine[line.Pos.Line()], percent = line, percent+line.TimePercent
	}
	within(t, "the lines' share of the time", percent, 100, 0.02)
	if byLine[2].GlobalLoadSectors != threads || byLine[3].GlobalStoreSectors != threads/8 || byLine[3].FP32Flops != 2*threads {
		t.Errorf("counted %+v", m.Lines)
	}
	if a := m.Accesses[0]; a.Pos.Line() != 2 || a.Store || a.Cost != 32 || a.Ideal != 4 || a.Addresses[1]-a.Addresses[0] != 32 {
		t.Errorf("the costliest access is %+v", a)
	}
}

func TestClockCountsModelledCycles(t *testing.T) {
	stdout, _ := modelled(t, "h100", engine.Settings{}, `#include <cstdio>
	__global__ void chain(volatile float *a, float x) {
		long long start = clock64();
		#pragma unroll
		for (int i = 0; i < 500; i++) x = x * x + 0.1f;
		*a = x;
		printf("%lld", clock64() - start);
	}`, `chain<<<1, 1>>>(a, 0.5f);`)
	cycles, err := strconv.ParseFloat(stdout, 64)
	if err != nil {
		t.Fatal(err)
	}
	within(t, "500 dependent FMAs", cycles, 500*4, 0.1)
}

func TestSpinningOnTheClockTakesThatLongInEachStream(t *testing.T) {
	stdout, models := modelled(t, "h100", engine.Settings{},
		`__global__ void spin(long long cycles) { for (long long start = clock64(); clock64() - start < cycles;); }`, `
	cudaEvent_t start, stop; cudaEventCreate(&start); cudaEventCreate(&stop);
	cudaStream_t streams[4];
	for (auto &s : streams) cudaStreamCreate(&s);
	float ms, least = 1e9;
	for (int attempt = 0; attempt < 5; attempt++) { // a busy host only adds time
		cudaEventRecord(start);
		for (auto s : streams) { spin<<<1, 1, 0, s>>>(990000); spin<<<1, 1, 0, s>>>(990000); }
		cudaEventRecord(stop); cudaEventSynchronize(stop);
		cudaEventElapsedTime(&ms, start, stop);
		if (ms < least) least = ms;
	}
	printf("%f", least);`)
	within(t, "a spin of 500 µs", models[0].Microseconds, 500, 0.05)
	milliseconds, err := strconv.ParseFloat(stdout, 64)
	if err != nil {
		t.Fatal(err)
	}
	within(t, "two spins in each of four streams", milliseconds, 1, 0.5)
}

// TestTimersAgreeWithHardware runs the program whose output an H100 gave.
func TestTimersAgreeWithHardware(t *testing.T) {
	if testing.Short() {
		t.Skip("moves gigabytes")
	}
	read := func(name string) string {
		text, err := os.ReadFile("../bench/calibrate/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	events := func(output string) map[string]float64 {
		cases := map[string]float64{}
		for line := range strings.Lines(output) {
			var name, size string
			var microseconds float64
			if _, err := fmt.Sscan(line, &name, &size, &microseconds); err != nil {
				t.Fatalf("%q: %v", line, err)
			}
			cases[name+" "+size] = microseconds
		}
		return cases
	}
	stdout, _ := profiles(t, source.NewFile("timers.cu", read("timers.cu")), parse(t, "-arch=sm_90 -DRUNS=2"), engine.Settings{Sample: true})
	got := events(stdout)
	var errors []float64
	for name, measured := range events(read("timers.txt")) {
		errors = append(errors, 100*math.Abs(got[name]/measured-1))
	}
	// Host code counts its real time, so a busy machine can spoil any one timer.
	slices.Sort(errors)
	median := errors[len(errors)/2]
	if t.Logf("median error of %d timers: %.1f%%", len(errors), median); median > 20 {
		t.Errorf("events read\n%s", stdout)
	}
}

func TestALaunchIsModelledAlikeWhateverCameBefore(t *testing.T) {
	const kernels = `__global__ void fill(int* index, int step) { int i = blockIdx.x * 256 + threadIdx.x; index[i] = i * step % 65536; }
__global__ void look(const int* index, const int* table, int* out) { int i = blockIdx.x * 256 + threadIdx.x; out[i] = table[index[i]]; }`
	last := func(steps string) profile.Model {
		_, models := modelled(t, "h100", engine.Settings{}, kernels, `int *index, *table, *out;
cudaMalloc(&index, 1 << 18); cudaMalloc(&table, 1 << 18); cudaMalloc(&out, 1 << 18); cudaMemset(table, 0, 1 << 18);
int steps[] = {`+steps+`};
for (int step : steps) { fill<<<256, 256>>>(index, step); look<<<256, 256>>>(index, table, out); }`)
		return *models[len(models)-1]
	}
	// Both steps cost a sector for each lane, but they reach different numbers of lines.
	alone, other := last("32"), last("8")
	if alone.Counters != other.Counters || alone.Microseconds == other.Microseconds {
		t.Fatalf("the two launches count %v and %v, and take %v and %v", alone.Counters, other.Counters, alone.Microseconds, other.Microseconds)
	}
	for _, steps := range []string{"32, 32", "8, 32", "32, 8, 32"} {
		if got := last(steps); got.Microseconds != alone.Microseconds || got.WarmMicroseconds != alone.WarmMicroseconds {
			t.Errorf("after the steps %s it takes %v and %v, and alone %v and %v", steps, got.Microseconds, got.WarmMicroseconds, alone.Microseconds, alone.WarmMicroseconds)
		}
	}
}

func TestLoadsThatBypassL1NeverHitIt(t *testing.T) {
	const program = `__global__ void k(const float *a, float *b) { b[threadIdx.x] = a[threadIdx.x] + a[threadIdx.x ^ 32]; }
int main() { float *a; cudaMalloc(&a, 1024); cudaMemset(a, 0, 1024); k<<<1, 64>>>(a, a + 64); }`
	for flags, hits := range map[string]bool{"-Xptxas -dlcm=ca": true, "-Xptxas -dlcm=cg": false} {
		_, launches := profiles(t, source.NewFile("case.cu", program), parse(t, flags), engine.Settings{})
		if percent := launches[0].Model.L1HitPercent; (percent > 0) != hits {
			t.Errorf("with %s, %g%% of sectors hit L1", flags, percent)
		}
	}
}
