// How do the classic steps of a sum reduction pay off, from modulo tests to shuffles?
#include "../../common.cuh"

constexpr int N = 1 << 21, BLOCK = 256;
enum { MODULO, STRIDED, SEQUENTIAL };

template <int MODE>
__global__ void tree(const int *in, int *out) {
    __shared__ int part[BLOCK];
    unsigned t = threadIdx.x;
    part[t] = in[thread_index()];
    __syncthreads();
    for (unsigned s = 1; s < blockDim.x; s *= 2) {
        unsigned half = blockDim.x / 2 / s;
        if (MODE == MODULO && t % (2 * s) == 0) part[t] += part[t + s];
        if (MODE == STRIDED && 2 * s * t < blockDim.x) part[2 * s * t] += part[2 * s * t + s];
        if (MODE == SEQUENTIAL && t < half) part[t] += part[t + half];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = part[0];
}

__global__ void shuffles(const int *in, int *out, int n) {
    int sum = 0;
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) sum += in[i];
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffffu, sum, d);
    if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

int main() {
    int *in = randoms<int>(N, 100), *out = zeros<int>(N / BLOCK);
    tree<MODULO><<<N / BLOCK, BLOCK>>>(in, out);
    report("modulo", out, N / BLOCK);
    tree<STRIDED><<<N / BLOCK, BLOCK>>>(in, out);
    report("strided", out, N / BLOCK);
    tree<SEQUENTIAL><<<N / BLOCK, BLOCK>>>(in, out);
    report("sequential", out, N / BLOCK);
    shuffles<<<N / BLOCK, BLOCK>>>(in, out, N);
    report("an atomic for each warp", out, 1);
    shuffles<<<512, BLOCK>>>(in, out, N);
    report("grid stride", out, 1);
}
