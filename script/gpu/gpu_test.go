package gpu

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"warpbook/engine"
	"warpbook/engine/source"
)

const kernels = `
struct Pair { short a; float b[2]; };
__device__ float table[1 << 22];
template <class T> __global__ void echo(T value, T* out) { *out = value; }
__global__ void twice(float* out, float* in) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void twiceAgain(const float* in, float* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; out[threadIdx.x] += in[threadIdx.x]; }
__global__ void wide(float4* p) { p->w = 1; }
__global__ void bump(Pair step, Pair* p) { p->a += step.a; p->b[1] += step.b[1]; }`

type pair struct {
	a int16
	b [2]float32
}

// wantFailures checks that each call fails with the text that is its key.
func wantFailures(t *testing.T, calls map[string]func()) {
	t.Helper()
	for want, call := range calls {
		if err := Try(call); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func wantText(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestANumberIsConvertedOnlyIfItFits(t *testing.T) {
	Compile(kernels)
	var small uint8
	var large int64
	var fraction float32
	Launch("echo<unsigned char>", 1, 1, 255.0, &small)
	Launch("echo<long long>", 1, 1, math.MaxInt64-1, &large)
	Launch("echo<float>", 1, 1, 0.1, &fraction)
	wantText(t, []any{small, large, fraction}, "[255 9223372036854775806 0.1]")
	wantFailures(t, map[string]func(){
		"the int 256":        func() { Launch("echo<unsigned char>", 1, 1, 256, &small) },
		"the int -1":         func() { Launch("echo<unsigned char>", 1, 1, -1, &small) },
		"the float64 1.5":    func() { Launch("echo<long long>", 1, 1, 1.5, &large) },
		"the float64 1e+300": func() { Launch("echo<float>", 1, 1, 1e300, &fraction) },
		"the bool true":      func() { Launch("echo<float>", 1, 1, true, &fraction) },
	})
}

func TestPointersTakeWhatIsStoredAlike(t *testing.T) {
	Compile(kernels)
	floats, pairs := Zeros[float32](4), Upload([]pair{{1, [2]float32{2, 3}}})
	Launch("wide", 1, 1, floats)
	Launch("bump", 1, 1, pair{10, [2]float32{0, 20}}, pairs)
	wantText(t, []any{floats.Read(), pairs.Read(), Symbol[float32]("table").Len()}, "[[0 0 0 1] [{11 [2 23]}] 4194304]")
	wantFailures(t, map[string]func(){
		"its elements take 8 bytes": func() { Launch("twice", 1, 1, Zeros[float64](1), floats) },
		"other kinds of number":     func() { Launch("twice", 1, 1, Zeros[int32](1), floats) },
		"never allocated":           func() { Launch("twice", 1, 1, Buffer[float32]{}, floats) },
		"it has 2 members":          func() { Launch("bump", 1, 1, make([]byte, 1<<20), pairs) },
		"holds float, not int32":    func() { Symbol[int32]("table") },
	})
}

func TestOneSliceGivenTwiceIsOneMemory(t *testing.T) {
	Compile(kernels)
	x, converted := []float32{1, 2}, []float64{1, 2}
	Launch("twice", 1, 2, x, x)
	Launch("twiceAgain", 1, 2, converted, converted)
	wantText(t, []any{x, converted}, "[[2 4] [4 8]]")
	wantFailures(t, map[string]func(){"the slices for out and in overlap": func() { Launch("twice", 1, 1, x[1:], x) }})
	Launch("twice", 1, 1, x[1:], x[:1])
}

func TestBuffers(t *testing.T) {
	b := Range[int32](6)
	clone := b.Clone()
	b.Slice(1, 5).Slice(1, 3).Fill(9)
	b.Set(5, -1)
	wantText(t, []any{b, clone.Sum(), b.At(5)}, "[6 × int32 [0 1 9 9 4 -1] 15 -1]")
	wantText(t, Alloc[Half](1), "1 × gpu.Half [unset]")
	random := Rand[BFloat16](1000).Read()
	if slices.Max(random).Float32() >= 1 || slices.Max(random).Float32() < 0.9 {
		t.Errorf("the greatest random fraction is %v", slices.Max(random))
	}
	clone.Free()
	wantFailures(t, map[string]func(){
		"[6:7] are out of range": func() { b.At(6) },
		"the buffer only 6":      func() { b.Write(make([]int32, 7)) },
		"freed":                  func() { clone.Read() },
		"cannot hold string":     func() { Alloc[string](1) },
		"cannot have -1":         func() { Alloc[byte](-1) },
		"cannot have 0 threads":  func() { Blocks(1, 0) },
	})
}

func TestCompare(t *testing.T) {
	nan := float32(math.NaN())
	wantText(t, Upload([]float32{nan, 1000.05}).Compare([]float32{nan, 1000}, 1e-4).Count, "0")
	wantText(t, Upload([]float32{nan, 0.001}).Compare([]float64{1, 0}, 1e-4).Count, "2")
	wantText(t, Upload([]int64{1 << 60}).Compare([]int64{1<<60 + 1}, 1).Count, "1")
}

func TestTableColumns(t *testing.T) {
	type row struct {
		Name string
		when time.Time
	}
	for want, rows := range map[string]any{
		"Name when a 0001-01-01 00:00:00 +0000 UTC": []*row{{Name: "a", when: time.Time{}}},
		"0001-01-01 00:00:00 +0000 UTC":             []time.Time{{}},
		"a 1 0.333333 b 2":                          map[string][]float64{"b": {2}, "a": {1, 1.0 / 3}},
		strings.Repeat("x", maxCellRunes) + "…":     []string{strings.Repeat("x", 1<<20)},
	} {
		wantText(t, strings.Join(strings.Fields(strings.ReplaceAll(Table(rows).String(), "─", "")), " "), want)
	}
}

func TestWhatIsTooLargeIsRefused(t *testing.T) {
	s := NewSession(Config{Settings: engine.Settings{MaxMemoryBytes: 16 << 20}})
	s.Compile(kernels)
	wantFailures(t, map[string]func(){
		"can be shown":         func() { s.Image(image.Black) },
		"out of memory":        func() { s.Plot("", make([]byte, 32<<20)) },
		"at most 10000 points": func() { s.Sweep("twice", Axes{"n": {make([]struct{}, 1<<40)}}, nil) },
		"numbers themselves":   func() { Zeros[[1 << 21]byte](1).Sum() },
		"larger than 16 MiB":   func() { s.Compile(strings.Repeat(" ", 17<<20)) },
	})
}

func TestDeviceIsACopy(t *testing.T) {
	Compile(kernels)[0].Device.SMs = 0
	Info("wide").Device.SMs = 0
	Launch("wide", 1, 1, make([]float32, 4)).Profile.Kernel.Device.SMs = 0
	Device().Shared.CarveoutsKB[1] = 0
	if Device().SMs = 0; Device().SMs == 0 || Device().Shared.CarveoutsKB[1] == 0 {
		t.Error("the change reached the device")
	}
}

func TestAnEditedCellReplacesItsForerunner(t *testing.T) {
	const first = "#define N 1\n__global__ void k(int* p) { if (*p) { *p = N; } } // old"
	for edited, replaces := range map[string]bool{
		"#define N 2.5f\n__global__ void k(int* p) { printf(\"}\"); } // new": true,
		"#define M 1\n__global__ void k(int* p) {} // old":                    false,
		"#define N 1\n__global__ void other(int* p) {} // old":                false,
		"#define N 1\n__global__ void k(int* p) {\n#define M 1\n} // old":     false,
		"#define N 1\n__global__ void k(int* p) {} struct S {}; // old":       false,
	} {
		s := NewSession(Config{})
		for _, text := range []string{first, edited} {
			s.Define(Source{Files: []*source.File{source.NewFile("cell", text)}})
		}
		if replaces != (len(s.modules) == 1) {
			t.Errorf("after %q there are %d modules", edited, len(s.modules))
		}
	}
}

func TestACellWithTheSameOutlineDropsNoKernel(t *testing.T) {
	const a, b = "__global__ void a() {}", "__global__ void b() {}"
	const either = "\n#if V == 1\n" + a + "\n#else\n" + b + "\n#endif"
	cell := func(id, text string, flags ...string) Source {
		return Source{ID: id, Files: []*source.File{source.NewFile("cell", text)}, Flags: flags}
	}
	for _, cells := range [][]Source{
		{cell("", "#define V 1"+either), cell("", "#define V 2"+either)},
		{cell("", either, "-DV=1"), cell("", either, "-DV=2")},
		{cell("original", a), cell("copy", a), cell("copy", b)},
	} {
		s := NewSession(Config{})
		for _, src := range cells {
			s.Define(src)
		}
		wantText(t, s.KernelNames(), "[a b]")
		wantText(t, s.Info("a", "-G").Name+s.Info("b", "-G").Name, "ab")
	}
}
