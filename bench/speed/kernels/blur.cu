// A box blur with clamped edges, in blocks that do not divide into warps.
// launch: grid=100x100 block=10x10 args=f32[1000000],out:f32[1000000],i32:1000
__global__ void bench(GLOBAL const float* in, GLOBAL float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0.0f;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) sum += in[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
    out[y * n + x] = sum / 9.0f;
}
