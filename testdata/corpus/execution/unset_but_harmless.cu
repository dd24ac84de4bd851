// Unset values are computed with and discarded, staged and copied, and share words with bit-fields.
#include <cstdlib>
struct Flags { unsigned ready : 1, count : 7; };
__device__ __noinline__ float pick(bool first, float a, float b) { return first ? a : b; }
__global__ void harmless(const float* partly, float* copy, float* out, Flags* flags, int n) {
    __shared__ float tile[32];
    int t = threadIdx.x;
    tile[t] = partly[t];
    __syncthreads();
    copy[t] = tile[31 - t];
    float twice = tile[t] * 2;
    float next = __shfl_down_sync(0xffffffff, twice, 1);
    out[t] = pick(t + 1 < n, next, 0);
    flags[t].count = t;
    out[t] += flags[t].count;
    ((unsigned*)copy)[32 + t] = 0xcbcbcbcb + n - 20;
}
__global__ void reread(const unsigned* words, unsigned* out) { out[threadIdx.x] = words[32 + threadIdx.x] + 1; }
int main() {
    float *partly, *copy, *out;
    Flags* flags;
    cudaMalloc(&partly, 128), cudaMalloc(&copy, 256), cudaMalloc(&out, 128), cudaMalloc(&flags, 128);
    cudaMemset(partly, 0, 80);
    harmless<<<1, 32>>>(partly, copy, out, flags, 20);
    reread<<<1, 32>>>((unsigned*)copy, (unsigned*)out);
    Flags* mine = (Flags*)malloc(sizeof(Flags));
    mine->count = 5;
    return cudaDeviceSynchronize() + mine->count - 5;
}
