// How do rotating, shrinking and enlarging an image use the caches?
#include "../common.cuh"

constexpr int SIDE = 2048;

__global__ void rotate(const float *in, float *out, float cosine, float sine) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    int u = (int)(cosine * x - sine * y) & (SIDE - 1), v = (int)(sine * x + cosine * y) & (SIDE - 1);
    out[y * SIDE + x] = in[v * SIDE + u];
}

template <int FACTOR>
__global__ void pool(const float *in, float *out) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    float best = 0;
    for (int j = 0; j < FACTOR; j++)
        for (int i = 0; i < FACTOR; i++) best = fmaxf(best, in[(y * FACTOR + j) * SIDE + x * FACTOR + i]);
    out[y * SIDE / FACTOR + x] = best;
}

__global__ void enlarge(const float *in, float *out, float scale) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    float u = x * scale, v = y * scale, fu = u - floorf(u), fv = v - floorf(v);
    const float *p = in + (int)v * SIDE + (int)u;
    out[y * SIDE + x] = (1 - fv) * ((1 - fu) * p[0] + fu * p[1]) + fv * ((1 - fu) * p[SIDE] + fu * p[SIDE + 1]);
}

int main() {
    float *in = fractions(SIDE * SIDE), *out = zeros<float>(SIDE * SIDE);
    dim3 block(32, 8), grid(SIDE / 32, SIDE / 8);
    rotate<<<grid, block>>>(in, out, 1, 0);
    rotate<<<grid, block>>>(in, out, 0.75f, 0.625f);
    rotate<<<dim3(SIDE / 256, SIDE), 256>>>(in, out, 0, 1);
    report("rotate", out, SIDE * SIDE);
    pool<2><<<dim3(grid.x / 2, grid.y / 2), block>>>(in, out);
    pool<8><<<dim3(grid.x / 8, grid.y / 8), block>>>(in, out);
    enlarge<<<grid, block>>>(in, out, 0.375f);
    report("enlarge", out, SIDE * SIDE);
}
