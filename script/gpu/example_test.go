package gpu_test

import (
	"fmt"

	"warpbook/script/gpu"
)

const saxpy = `__global__ void saxpy(float a, const float* x, float* y, int n) {
	int i = blockIdx.x * blockDim.x + threadIdx.x;
	if (i < n) y[i] += a * x[i];
}`

func Example() {
	gpu.Compile(saxpy)
	const n = 1000
	x, y := gpu.Range[float32](n), gpu.Zeros[float32](n)
	run := gpu.Launch("saxpy", gpu.Blocks(n, 256), 256, 2.5, x, y, n)
	fmt.Println(y.Read()[:4], run.GlobalStoreSectors)
	// Output: [0 2.5 5 7.5] 125
}

// A slice is copied to the device and back.
func ExampleLaunch() {
	gpu.Compile(`template <int N> __global__ void add(int* x) { x[threadIdx.x] += N; }`)
	x := []int32{1, 2, 3}
	gpu.Launch("add<10>", 1, len(x), x)
	fmt.Println(x)
	// Output: [11 12 13]
}

func ExampleTry() {
	gpu.Compile(saxpy)
	x := gpu.Zeros[float32](8)
	fmt.Println(gpu.Try(func() { gpu.Launch("saxpy", 1, 8, 1, x, x, "eight") }))
	// Output: saxpy: n is int, and cannot take the string "eight"
}

func ExampleSymbol() {
	gpu.Compile(`__constant__ float gain; __global__ void amplify(float* x) { *x *= gain; }`)
	gpu.Symbol[float32]("gain").Fill(3)
	x := float32(2)
	gpu.Launch("amplify", 1, 1, &x)
	fmt.Println(x)
	// Output: 6
}

func ExampleMemory_Compare() {
	fmt.Println(gpu.Range[float32](3).Compare([]float32{0, 1.00001, 3}, 1e-4))
	// Output: 1 of 3 elements differ; the first is [2]: 2, not 3
}

func ExampleSweep() {
	gpu.Compile(saxpy)
	const n = 1 << 16
	x, y := gpu.Rand[float32](n), gpu.Rand[float32](n)
	result := gpu.Sweep("saxpy", gpu.Axes{"block": {32, 256}, "device": {"gtx580", "h100"}}, func(p gpu.Point) {
		p.Launch(n/p.Int("block"), p.Int("block"), 2, x, y, n)
	})
	fmt.Println(result.Best().Int("block"))
}
