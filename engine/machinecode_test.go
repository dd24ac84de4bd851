package engine_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"warpbook/engine"
	"warpbook/engine/diag"
	"warpbook/engine/profile"
	"warpbook/engine/source"
)

// The exact figures in this file are ptxas's.

func onlyKernel(t *testing.T, text, flags string) *engine.Kernel {
	t.Helper()
	options := parse(t, flags)
	options.Verify = true
	return mustCompile(t, source.NewFile("k.cu", text), options).Kernels[0]
}

func assembly(t *testing.T, k *engine.Kernel) string {
	t.Helper()
	listing, err := k.Listing(engine.Assembly)
	if err != nil {
		t.Fatal(err)
	}
	return listing.String()
}

func TestPrintfTakesTheRegistersOfACall(t *testing.T) {
	if k := onlyKernel(t, `__global__ void k() { printf("%d\n", threadIdx.x); }`, ""); k.Registers != 24 || k.StackFrameBytes != 8 {
		t.Errorf("%d registers and %+v", k.Registers, k.Frame)
	}
}

func TestEveryByteOfTheMathsLibrarysFrameHasAnOwner(t *testing.T) {
	k := onlyKernel(t, `__global__ void k(double* p) { p[threadIdx.x] = sin(p[threadIdx.x]); }`, "")
	owned := 0
	for _, v := range k.Variables {
		owned += v.Bytes
	}
	if k.StackFrameBytes != 40 || owned != 40 {
		t.Errorf("%+v, of which %d bytes are owned", k.Frame, owned)
	}
}

func TestValuesThatShiftStayInOneRowOfRegisters(t *testing.T) {
	k := onlyKernel(t, `__global__ void k(const float* in, float* out, int n) {
		float line[64] = {};
		for (int i = 0; i < n; i++) {
			float sum = 0;
			for (int j = 63; j > 0; j--) line[j] = line[j - 1], sum += line[j] * j;
			line[0] = in[i * 32 + threadIdx.x];
			out[i * 32 + threadIdx.x] = sum;
		}
	}`, "")
	if k.Registers < 64 || k.Registers > 96 {
		t.Errorf("64 values take %d registers", k.Registers)
	}
}

func TestNothingCrossesAReadOfTheClock(t *testing.T) {
	code := assembly(t, onlyKernel(t, `__global__ void k(float* p, long long* took) {
		float x = *p;
		long long start = clock64();
		for (int i = 0; i < 20; i++) x = x * x + 1;
		*p = x;
		*took = clock64() - start;
	}`, ""))
	if parts := strings.Split(code, "CS2R"); len(parts) != 3 || strings.Count(parts[1], "FFMA") != 20 {
		t.Error(code)
	}
}

func TestHalfArithmeticIsOneInstruction(t *testing.T) {
	code := assembly(t, onlyKernel(t, "#include <cuda_fp16.h>\n__global__ void k(half* p) { p[0] = __hfma(p[1], p[2], p[3]); }", ""))
	if !strings.Contains(code, "HFMA") || strings.Contains(code, "DFMA") {
		t.Error(code)
	}
}

func TestHalf2TakesOneRegisterAndOneInstruction(t *testing.T) {
	const text = `#include <cuda_fp16.h>
	__global__ void k(const half2* in, float* out, int n) {
		half2 sums[40];
		for (int i = 0; i < 40; i++) sums[i] = in[32 * i + threadIdx.x];
		#pragma unroll 1
		for (int step = 0; step < n; step++)
			for (int i = 0; i < 40; i++) sums[i] = __hfma2(sums[i], sums[i], in[step]);
		for (int i = 0; i < 40; i++) out[32 * i + threadIdx.x] = float(sums[i].x) - float(sums[i].y);
	}`
	k := onlyKernel(t, text, "")
	if code := assembly(t, k); strings.Count(code, "HFMA") != 40 || strings.Count(code, "HFMA2") != 40 || k.Registers > 64 {
		t.Errorf("%d registers for\n%s", k.Registers, code)
	}
	if k := onlyKernel(t, text, "-maxrregcount=24"); k.StackFrameBytes == 0 || k.StackFrameBytes > 40*4 {
		t.Errorf("under a cap: %+v", k.Frame)
	}
}

func TestWhatDoesNotFitTheDeviceIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`__constant__ float table[16385]; __global__ void k(float* p) { *p = table[threadIdx.x]; }`: "take 65540 bytes",
		`struct Big { char bytes[32765]; }; __global__ void k(Big b) {}`:                            "take 32765 bytes",
	} {
		if p, diags := engine.Compile(t.Context(), []*source.File{source.NewFile("k.cu", text)}, engine.Options{}); p != nil ||
			!strings.Contains(diags[len(diags)-1].Message, want) {
			t.Errorf("%s: %v", text, diags)
		}
	}
}

func TestLoadsWaitForTheirUsesWhenRegistersAreShort(t *testing.T) {
	k := onlyKernel(t, `__global__ void k(const float* x, float* y) {
		float v[64], sum = 0;
		for (int i = 0; i < 64; i++) v[i] = x[32 * i + threadIdx.x];
		for (int i = 0; i < 64; i++) sum += v[i];
		y[threadIdx.x] = sum;
	}`, "-maxrregcount=32")
	if k.SpillStoreBytes > 0 {
		t.Errorf("%+v", k.Frame)
	}
}

func TestVariablesInRegistersAreSaidToBe(t *testing.T) {
	k := onlyKernel(t, `
__device__ float square(float inlined) { return inlined * inlined; }
__device__ __noinline__ float cube(float passed) { return passed * passed * passed; }
__global__ void k(float* io, const signed char* signs) {
    float copies[8], negated[8], fused[8], x = 0;
    for (int i = 0; i < 8; i++) {
        float d = io[i], pivot = square(d + 1);
        copies[i] = d, negated[i] = -pivot, fused[i] = (d + 2) * pivot;
    }
    signed char narrow = signs[0];
    for (int i = 7; i >= 0; i--) io[i] = x = fused[i] - negated[i] / (x + copies[i] * narrow);
    io[8] = cube(x);
}`, "")
	for _, name := range strings.Fields("copies negated fused d pivot narrow inlined passed") {
		if !slices.ContainsFunc(k.Variables, func(v profile.Variable) bool {
			return v.Name == name && v.Home == profile.InRegisters && v.Registers > 0
		}) {
			t.Errorf("%s is not in registers, in\n%+v", name, k.Variables)
		}
	}
}

func TestRecursionSavesRegistersOnTheStack(t *testing.T) {
	k := onlyKernel(t, `
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
__global__ void k(int* io) { io[threadIdx.x] = fibonacci(io[threadIdx.x]) + factorial(io[32]); }`, "")
	want := map[string]profile.Frame{"fibonacci": {StackFrameBytes: 24, SpillStoreBytes: 20, SpillLoadBytes: 20}}
	got := map[string]profile.Frame{}
	for _, callee := range k.Callees {
		got[callee.Name] = callee.Frame
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTailRecursionIsALoop(t *testing.T) {
	const text = `__device__ int sum(int n) { if (n == 0) return 0; return n + sum(n - 1); }
	__global__ void k(int* p, int n) { *p = sum(n); }
	int main() { int* p; cudaMalloc(&p, 4); k<<<1, 1>>>(p, N); return cudaDeviceSynchronize() != cudaSuccess; }`
	for depth, kind := range map[string]diag.Kind{"5000": "", "-1": diag.StackOverflow} {
		k := onlyKernel(t, text, "-DN="+depth)
		if k.Callees != nil || k.Registers > 16 {
			t.Errorf("%d registers for\n%s", k.Registers, assembly(t, k))
		}
		if got := firstFinding(t, mustCompile(t, source.NewFile("k.cu", text), parse(t, "-DN="+depth))); got.Kind != kind {
			t.Errorf("sum(%s) finds %v, want %q", depth, &got, kind)
		}
	}
}
