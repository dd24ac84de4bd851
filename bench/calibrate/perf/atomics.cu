// The rate of atomics in global and shared memory, by type and by how their addresses collide.
#include "../../../testdata/corpus/common.cuh"

// A mask of -1 gives each thread its own element; any other picks at random.
__device__ inline unsigned pick(int mask, int r) { return mask < 0 ? thread_index() : scramble(thread_index() * 64 + r) & mask; }

template <class T>
__global__ void to_global(T *p, T v, int mask, int stride, int rounds) {
    for (int r = 0; r < rounds; r++) atomicAdd(&p[pick(mask, r) * stride], v);
}

template <class T>
__global__ void to_one(T *p, const T *in, int lanes) {
    if (threadIdx.x % 32 < lanes) atomicAdd(p, in[threadIdx.x]);
}

__global__ void tickets(int *counter, int *out) { out[thread_index()] = atomicAdd(counter, 1) >= 0; }

template <class T>
__global__ void to_shared(T *out, T v, int mask, int rounds) {
    __shared__ T bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int r = 0; r < rounds; r++) atomicAdd(&bins[pick(mask, r) % 256], v);
    __syncthreads();
    out[thread_index()] = bins[threadIdx.x];
}

__global__ void count_shared(int *out, int mask, int rounds) {
    __shared__ int bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int r = 0; r < rounds; r++) atomicAdd(&bins[pick(mask, r) % 256], 1);
    __syncthreads();
    out[thread_index()] = bins[threadIdx.x];
}

template <class T>
void run() {
    T *p = zeros<T>(1 << 20), *in = randoms<T>(256, 4);
    const int masks[] = {0, 7, 31, 255, 4095, (1 << 20) - 1};
    for (int mask : masks) to_global<<<528, 256>>>(p, (T)2, mask, 1, mask < 255 ? 1 : 8);
    to_global<<<528, 256>>>(p, (T)2, 31, 32, 4);
    to_global<<<528, 256>>>(p, (T)2, -1, 1, 32);
    to_one<<<1056, 256>>>(p, in, 32);
    to_one<<<4224, 256>>>(p, in, 1);
    const int few[] = {-1, 0, 7, 255};
    for (int mask : few) to_shared<<<528, 256>>>(p, (T)2, mask, 16);
}

int main() {
    run<int>();
    run<float>();
    run<double>();
    int *out = zeros<int>(4224 * 256);
    tickets<<<4224, 256>>>(zeros<int>(1), out);
    count_shared<<<528, 256>>>(out, 0, 64);
    count_shared<<<528, 256>>>(out, 255, 64);
}
