// What do global atomics cost a histogram with few or many bins, and what does a copy in shared memory save?
#include "../../common.cuh"

constexpr int N = 1 << 21;

__global__ void direct(const unsigned *in, unsigned *bins, unsigned mask) {
    for (int i = thread_index(); i < N; i += gridDim.x * blockDim.x) atomicAdd(&bins[in[i] & mask], 1u);
}

__global__ void privatised(const unsigned *in, unsigned *bins, unsigned mask) {
    __shared__ unsigned mine[1024];
    for (unsigned b = threadIdx.x; b <= mask; b += blockDim.x) mine[b] = 0;
    __syncthreads();
    for (int i = thread_index(); i < N; i += gridDim.x * blockDim.x) atomicAdd(&mine[in[i] & mask], 1u);
    __syncthreads();
    for (unsigned b = threadIdx.x; b <= mask; b += blockDim.x) atomicAdd(&bins[b], mine[b]);
}

int main() {
    unsigned *in = randoms<unsigned>(N, 1 << 20), *bins = zeros<unsigned>(1 << 17);
    const unsigned sizes[] = {64, 1024, 1 << 17};
    for (unsigned size : sizes) {
        direct<<<1024, 256>>>(in, bins, size - 1);
        report("direct", bins, size);
        if (size > 1024) break;
        privatised<<<512, 256>>>(in, bins, size - 1);
        report("privatised", bins, size);
    }
}
