package front

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/source"
)

func compile(t testing.TB, options Options, texts ...string) (*Unit, diag.List) {
	var files []*source.File
	for i, text := range texts {
		files = append(files, source.NewFile(fmt.Sprint("file", i), text))
	}
	options.Arch = 900
	unit, diags := Compile(t.Context(), files, options)
	if unit != nil {
		for _, m := range []*ir.Module{unit.Device, unit.Host} {
			if m == nil {
				continue
			}
			if err := m.Verify(); err != nil {
				t.Error(err)
			}
		}
	}
	return unit, diags
}

func mustCompile(t testing.TB, options Options, texts ...string) *Unit {
	unit, diags := compile(t, options, texts...)
	if unit == nil {
		t.Fatal(diags)
	}
	return unit
}

func wantCode(t *testing.T, m *ir.Module, parts ...string) {
	t.Helper()
	for _, part := range parts {
		part, unwanted := strings.CutPrefix(part, "no ")
		if code := m.String(); strings.Contains(code, part) == unwanted {
			t.Errorf("having %q should be %v in\n%s", part, !unwanted, code)
		}
	}
}

func read(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestSymbolsAreThoseOfNvcc(t *testing.T) {
	var got []string
	for _, f := range mustCompile(t, Options{}, read(t, "testdata/symbols.cu")).Device.Funcs {
		got = append(got, f.Symbol)
	}
	for want := range strings.FieldsSeq(read(t, "testdata/symbols.txt")) {
		if !slices.Contains(got, want) {
			t.Errorf("%s is not among %v", want, got)
		}
	}
}

// TestWarnings wants exactly the warnings that comments of the form "// warning KIND" mark.
func TestWarnings(t *testing.T) {
	text := read(t, "testdata/warnings.cu")
	var want, got []string
	for i, line := range strings.Split(text, "\n") {
		if _, kind, ok := strings.Cut(strings.TrimSpace(line), "// warning "); ok {
			want = append(want, fmt.Sprint(i+1, " ", kind))
		}
	}
	_, diags := compile(t, Options{}, text)
	for _, d := range diags {
		mark := fmt.Sprint(d.Pos.Line(), " ", d.Kind)
		if got = append(got, mark); !slices.Contains(want, mark) {
			t.Errorf("unwanted: %v", d)
		}
	}
	for _, mark := range want {
		if !slices.Contains(got, mark) {
			t.Errorf("missing: %s", mark)
		}
	}
}

func TestCells(t *testing.T) {
	unit := mustCompile(t, Options{Cells: true, Instantiate: []string{"second<7>"}},
		"#define N 111\n#define M 222\n__device__ int f() { return 333; }\n__global__ void first(int* p) { *p = f() + N; }",
		"template <int N> __global__ void second(int* p) { p[N] = M; }",
		"__device__ int f() { return 444; }")
	wantCode(t, unit.Device, "111", "222", "444", "no 333", unit.Instances[0])
	if len(unit.Templates) != 1 || !slices.Equal(unit.Templates[0].Params, []string{"N"}) || !slices.Equal(unit.Macros, []string{"M", "N"}) {
		t.Errorf("templates are %v and macros %v", unit.Templates, unit.Macros)
	}
}

// TestReplacedDefinitions wants what is left of earlier cells to use the newest of everything.
func TestReplacedDefinitions(t *testing.T) {
	unit := mustCompile(t, Options{Cells: true},
		`#include <type_traits>
		struct V { int x; __device__ int get() const; };
		__device__ int V::get() const { return 901; }
		struct W {};
		__device__ int operator+(W, W) { return 111; }
		const int a = 902, b = 222;
		enum { old = 903 };
		namespace n { __device__ int f(int) { return 904; } }
		template <class T> __device__ int g() { return 905; }
		template <> __device__ int g<int>() { return 906; }
		__global__ void gone(int* p) { *p = 907; }`,
		`__global__ void k(V v, int* p) { p[0] = v.get(); p[1] = W() + W(); p[2] = a; p[3] = b; p[4] = old; p[5] = n::f(1); p[6] = g<int>(); }`,
		`using namespace std;
		struct Inner { conditional_t<true, int, void> y; };
		struct V { Inner inner; __device__ int get() const { return 333; } };
		__device__ int operator+(V, V) { return 0; }
		const int a = 444;
		enum { old = 555 };
		namespace n { __device__ int f(long) { return 666; } }
		template <class T> __device__ int g() { return 777; }
		__global__ void gone(float* p) { *p = 0; }`)
	wantCode(t, unit.Device, "111", "222", "333", "444", "555", "666", "777", "no 901", "no 902", "no 903", "no 904", "no 905", "no 906", "no 907")
}

func TestOverrides(t *testing.T) {
	options := Options{Instantiate: []string{"k"}, Overrides: map[string]string{"A": "101", "B": "102", "C": "103", "T": "double"}}
	unit := mustCompile(t, options, `
		#define A 901
		template <class T, int C = 903> __global__ void k(T* p, int* q) { *p = 1; q[0] = A; q[1] = B; q[2] = C; }`)
	wantCode(t, unit.Device, "101", "102", "103", "store.b64", "no 901", "no 903")
}

func TestEachSideSeesItsOwnText(t *testing.T) {
	unit := mustCompile(t, Options{}, `
		__host__ __device__ int where() {
		#ifdef __CUDA_ARCH__
			return __CUDA_ARCH__;
		#else
			return 777;
		#endif
		}
		__device__ int unreached() { return 555; }
		__global__ void k(int* p) { *p = where(); }
		int main() { return where(); }`)
	wantCode(t, unit.Device, "900", "no 777", "no 555")
	wantCode(t, unit.Host, "777", "no 900")
}

func TestLinking(t *testing.T) {
	const user = "extern int shared; int twice(int); static int own() { return 111; } int main() { return twice(shared) + own(); }"
	const library = "int shared = 4; static int own() { return 222; } int twice(int x) { return x + own(); }"
	wantCode(t, mustCompile(t, Options{}, user, library).Host, "111", "222")
	for want, texts := range map[string][]string{
		"'twice' is declared but never defined": {user, "int shared;"},
		"'shared' is defined in two":            {user, library, "int shared;"},
	} {
		if _, diags := compile(t, Options{}, texts...); len(diags) != 1 || !strings.Contains(diags[0].Message, want) {
			t.Errorf("got %v, want %q", diags, want)
		}
	}
}

func TestOptions(t *testing.T) {
	const text = "__global__ void k(float* p) { assert(p); *p /= D; }\n__global__ void other() {}"
	only := func(name string, _ source.Pos) bool { return name == "k" }
	wantCode(t, mustCompile(t, Options{Defines: []string{"D=3"}}, text).Device, "assert_fail", "other", "no fdiv.approx")
	wantCode(t, mustCompile(t, Options{Defines: []string{"D=3", "NDEBUG"}, FastMath: true, Floats: ir.FloatMode{Flush: true, ApproxDivide: true}, Only: only}, text).Device,
		"no assert_fail", "no other", "fdiv.approx.ftz")
}

func TestKernelReachesHostVariable(t *testing.T) {
	_, diags := compile(t, Options{}, "int g; __host__ __device__ int f() { return g; } __global__ void k(int* p) { *p = f(); }")
	if len(diags) != 1 || !strings.Contains(diags[0].Message, "host variable 'g'") {
		t.Error(diags)
	}
}

func TestUnsupportedPTXIsNamed(t *testing.T) {
	_, diags := compile(t, Options{}, `__global__ void k() { asm("cp.async.wait_all;"); }`)
	if len(diags) != 1 || diags[0].Kind != diag.Unsupported || !strings.Contains(diags[0].Message, "cp.async.wait_all") {
		t.Error(diags)
	}
}

const sampleKernel = `
template <int TILE> struct Tile { float v[TILE][TILE + 1]; __device__ float& at(int y, int x) { return v[y][x]; } };
__global__ void multiply(const float* __restrict__ a, const float* b, float* c, int n) {
    __shared__ Tile<16> left, right;
    int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
    float sum = 0;
    for (int t = 0; t < n; t += 16) {
        left.at(threadIdx.y, threadIdx.x) = row < n ? a[row * n + t + threadIdx.x] : 0;
        right.at(threadIdx.y, threadIdx.x) = b[(t + threadIdx.y) * n + column];
        __syncthreads();
        #pragma unroll
        for (int k = 0; k < 16; k++) sum += left.at(threadIdx.y, k) * right.at(k, threadIdx.x);
        __syncthreads();
    }
    switch (n & 3) { case 1: asm("abs.f32 %0, %0;" : "+f"(sum)); break; default: atomicAdd(c, fmaxf(sum, 0)); }
}`

const sampleProgram = `
#include <iostream>
#include <vector>` + sampleKernel + `
int main() {
    std::vector<float> values(256, 1);
    float* d;
    cudaMalloc(&d, 1024);
    cudaMemcpy(d, values.data(), 1024, cudaMemcpyHostToDevice);
    multiply<<<1, dim3(16, 16)>>>(d, d, d, 16);
    for (auto v : values) std::cout << v << ' ' << std::endl;
}`

func BenchmarkCompile(b *testing.B) {
	b.Run("prelude", func(b *testing.B) {
		for b.Loop() {
			dialect{}.parsePrelude()
		}
	})
	for name, text := range map[string]string{"kernel": sampleKernel, "program": sampleProgram} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mustCompile(b, Options{}, text)
			}
		})
	}
}

func TestHeadersOutsideTheSubsetAreRefusedOnlyIfUsed(t *testing.T) {
	const includes = "#include <conio.h>\n#include <cublas_v2.h>\n"
	mustCompile(t, Options{}, includes+"int main() {}")
	for _, c := range []struct {
		cells      bool
		body, want string
	}{
		{false, "int main() { cublasHandle_t h; cublasCreate(&h); }", ":2:10: error: warpbook does not support cuBLAS"},
		{false, "int main() { getch(); }", ":1:10: error: warpbook does not support the Windows API"},
		{false, "int main() { cudaGraph_t g; }", "error: warpbook does not support graphs"},
		{true, "", ":1:10: error: warpbook does not support the Windows API"},
	} {
		if _, diags := compile(t, Options{Cells: c.cells}, includes+c.body); len(diags) != 1 || !strings.Contains(diags[0].Error(), c.want) {
			t.Errorf("%q: got %v, want only %q", c.body, diags, c.want)
		}
	}
}

func TestOwnReduceWinsOverThatOfCooperativeGroups(t *testing.T) {
	mustCompile(t, Options{}, `#include <cooperative_groups.h>
		using namespace cooperative_groups;
		__device__ int reduce(thread_group, int* scratch, int x) { return *scratch = x; }
		__global__ void k(int* p) { reduce(tiled_partition(this_thread_block(), 8), p, 1); }`)
}

func TestPrintfOfVectorsIsSpelledOut(t *testing.T) {
	unit := mustCompile(t, Options{OpenCL: true}, `kernel void k(float2 v) { printf("%%v2 %5.1v2hlf!", v); }`)
	if !slices.ContainsFunc(unit.Device.Vars, func(v *ir.Var) bool { return string(v.Init) == "%%v2 %5.1f,%5.1f!" }) {
		t.Errorf("the format was not rewritten in\n%v", unit.Device)
	}
}

func TestInlineDeviceCodeIsJudgedOnlyIfReached(t *testing.T) {
	const ray = "struct Ray { __device__ int jitter() { return rand(); } };"
	mustCompile(t, Options{}, ray)
	if _, diags := compile(t, Options{}, ray+"__global__ void k(int* p) { *p = Ray().jitter(); }"); len(diags) != 1 || !strings.Contains(diags[0].Message, "'rand'") {
		t.Errorf("got %v, want one error about rand", diags)
	}
}
