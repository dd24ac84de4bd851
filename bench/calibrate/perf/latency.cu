// The latency of each level of memory, from one thread that follows a chain of indices.
#include "../../../testdata/corpus/common.cuh"

__constant__ int constants[256];

__global__ void setup_ring(int *p, int n, int step) { p[thread_index()] = (thread_index() + step) % n; }

__device__ inline int follow(const int *p, int steps) {
    int i = threadIdx.x;
#pragma unroll 8
    for (int s = 0; s < steps; s++) i = p[i];
    return i;
}

__global__ void in_global(const int *p, int *out, int steps) { *out = follow(p, steps); }
__global__ void in_constant(int *out, int steps) { *out = follow(constants, steps); }

__global__ void in_shared(int *out, int steps) {
    __shared__ int ring[32];
    for (int i = 0; i < 32; i++) ring[i] = (i + steps + 1) % 32;
    *out = follow(ring, steps);
}

__global__ void by_atomics(int *p, int *out, int steps) {
    int i = threadIdx.x;
    for (int s = 0; s < steps; s++) i = atomicMax(&p[i], 0);
    *out = i;
}

int main() {
    int *p = zeros<int>(1 << 22), *out = zeros<int>(1);
    in_shared<<<1, 1>>>(out, 4096);
    in_constant<<<1, 1>>>(out, 4096);
    by_atomics<<<1, 1>>>(p, out, 512);
    // Elements, their step, and the steps taken: L1; one pass and four through L2; DRAM.
    const int rings[][3] = {{256, 32, 4096}, {1 << 17, 32, 4096}, {1 << 17, 32, 16384}, {1 << 22, 4128, 512}, {1 << 22, 8, 1024}};
    for (auto &ring : rings) {
        setup_ring<<<ring[0] / 256, 256>>>(p, ring[0], ring[1]);
        in_global<<<1, 1>>>(p, out, ring[2]);
    }
}
