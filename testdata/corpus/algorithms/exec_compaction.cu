// How should the elements that pass a test be counted and gathered?
#include "../common.cuh"

__global__ void keep_atomic(const int *in, int *out, int *count, int below) {
    int x = in[thread_index()];
    if (x < below) out[atomicAdd(count, 1)] = x;
}

__global__ void keep_by_block(const int *in, int *out, int *count, int below) {
    __shared__ int kept, first;
    if (threadIdx.x == 0) kept = 0;
    __syncthreads();
    int x = in[thread_index()], place = x < below ? atomicAdd(&kept, 1) : 0;
    __syncthreads();
    if (threadIdx.x == 0) first = atomicAdd(count, kept);
    __syncthreads();
    if (x < below) out[first + place] = x;
}

__global__ void keep_ballot(const int *in, int *out, int *count, int below) {
    int lane = threadIdx.x % 32, first = thread_index() / 32 * 256, x[8], total = 0, place = 0;
    unsigned votes[8];
    for (int k = 0; k < 8; k++) {
        x[k] = in[first + k * 32 + lane];
        votes[k] = __ballot_sync(~0u, x[k] < below);
        total += __popc(votes[k]);
    }
    if (lane == 0) place = atomicAdd(count, total);
    place = __shfl_sync(~0u, place, 0);
    for (int k = 0; k < 8; k++) {
        if (x[k] < below) out[place + __popc(votes[k] & ((1u << lane) - 1))] = x[k];
        place += __popc(votes[k]);
    }
}

__global__ void largest(const int *in, int *best) { atomicMax(best, in[thread_index()]); }

int main() {
    const int n = 1 << 22;
    int *in = randoms<int>(n, 100), *out = zeros<int>(n), *counts = zeros<int>(5);
    keep_atomic<<<n / 256, 256>>>(in, out, counts, 50);
    keep_atomic<<<n / 256, 256>>>(in, out, counts + 1, 1);
    keep_by_block<<<n / 256, 256>>>(in, out, counts + 2, 50);
    keep_ballot<<<n / 8 / 256, 256>>>(in, out, counts + 3, 50);
    largest<<<n / 256, 256>>>(in, counts + 4);
    report("counts", counts, 5);
}
