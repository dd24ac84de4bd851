// Sorting a block of keys: in global memory, in shared memory, or with shuffles for the short distances?
#include "../../common.cuh"

constexpr int N = 1 << 18;

__device__ inline void network(int *keys, unsigned size) {
    unsigned t = threadIdx.x;
    for (unsigned run = 2; run <= size; run *= 2)
        for (unsigned gap = run / 2; gap > 0; gap /= 2) {
            __syncthreads();
            unsigned other = t ^ gap;
            if (other > t && (keys[t] > keys[other]) == ((t & run) == 0)) {
                int held = keys[t];
                keys[t] = keys[other];
                keys[other] = held;
            }
        }
    __syncthreads();
}

__global__ void in_global(const int *in, int *out) {
    out[thread_index()] = in[thread_index()];
    network(out + blockIdx.x * blockDim.x, blockDim.x);
}

__global__ void in_shared(const int *in, int *out) {
    extern __shared__ int keys[];
    keys[threadIdx.x] = in[thread_index()];
    network(keys, blockDim.x);
    out[thread_index()] = keys[threadIdx.x];
}

__global__ void with_shuffles(const int *in, int *out) {
    __shared__ int keys[256];
    unsigned t = threadIdx.x;
    int key = in[thread_index()];
    for (unsigned run = 2; run <= 256; run *= 2)
        for (unsigned gap = run / 2; gap > 0; gap /= 2) {
            int other;
            if (gap < 32) {
                other = __shfl_xor_sync(0xffffffffu, key, gap);
            } else {
                __syncthreads();
                keys[t] = key;
                __syncthreads();
                other = keys[t ^ gap];
            }
            key = ((t & run) == 0) == ((t & gap) == 0) ? min(key, other) : max(key, other);
        }
    out[thread_index()] = key;
}

int main() {
    int *in = randoms<int>(N, 100000), *out = zeros<int>(N);
    in_global<<<N / 256, 256>>>(in, out);
    report("global", out, N);
    in_shared<<<N / 256, 256, 256 * sizeof(int)>>>(in, out);
    report("shared", out, N);
    in_shared<<<N / 1024, 1024, 1024 * sizeof(int)>>>(in, out);
    report("shared 1024", out, N);
    with_shuffles<<<N / 256, 256>>>(in, out);
    report("shuffles", out, N);
}
