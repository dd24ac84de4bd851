// Newton's method in double precision, through a call.
// launch: grid=2048 block=256 args=f32[524288],out:f32[524288],i32:24
__device__ __noinline__ double improve(double x, double a) { return x - (x * x * x - a) / (3.0 * x * x); }
__global__ void bench(GLOBAL const float* in, GLOBAL float* out, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double a = 1.0 + 1000.0 * in[i], x = a;
    for (int s = 0; s < steps; s++) x = improve(x, a);
    out[i] = (float)x;
}
