// Warp-level idioms from forum answers: aggregation, a bitonic network in registers, and a chained scan.
#include <stdio.h>
#define FULL_MASK 0xffffffffu

static __device__ __inline__ unsigned lanemask_lt() { unsigned m; asm("mov.u32 %0, %%lanemask_lt;" : "=r"(m)); return m; }
__device__ __forceinline__ unsigned bfe(unsigned x, unsigned at, unsigned n = 1) { unsigned r; asm volatile("bfe.u32 %0, %1, %2, %3;" : "=r"(r) : "r"(x), "r"(at), "r"(n)); return r; }
__device__ int ld_acquire(const int* p) { int v; asm volatile("ld.acquire.gpu.global.s32 %0, [%1];" : "=r"(v) : "l"(p) : "memory"); return v; }
__device__ void st_release(int* p, int v) { asm volatile("st.release.gpu.global.s32 [%0], %1;" :: "l"(p), "r"(v) : "memory"); }

__device__ int aggregated(int* counters, int which) {
    unsigned peers = __match_any_sync(__activemask(), (unsigned long long)(counters + which));
    int leader = __ffs(peers) - 1, base;
    if (threadIdx.x % 32 == leader) base = atomicAdd(counters + which, __popc(peers));
    return __shfl_sync(peers, base, leader) + __popc(peers & lanemask_lt());
}
template <unsigned Mask> __device__ int exchange(int x, int dir) { int y = __shfl_xor_sync(FULL_MASK, x, Mask); return x < y == dir ? y : x; }
template <int Stage, int Step = Stage - 1> __device__ int network(int x, int lane) {
    x = exchange<1 << Step>(x, bfe(lane, Stage) ^ bfe(lane, Step));
    if constexpr (Step > 0) return network<Stage, Step - 1>(x, lane);
    else if constexpr (Stage < 5) return network<Stage + 1>(x, lane);
    return x;
}
__device__ unsigned int ticket = 0;
__device__ int flags[9] = {1}, carries[9];

__global__ void chained(int* data, int* counters) {
    __shared__ unsigned id;
    __shared__ int carry;
    if (threadIdx.x == 0) id = atomicInc(&ticket, gridDim.x - 1);
    __syncthreads();
    int* mine = &data[id * 32 + threadIdx.x];
    int x = network<1>(*mine, threadIdx.x);
    aggregated(counters, x % 3);
    for (int d = 1; d < warpSize; d <<= 1) { int y = __shfl_up_sync(FULL_MASK, x, d); if (threadIdx.x >= d) x += y; }
    if (threadIdx.x == 31) {
        while (ld_acquire(&flags[id]) == 0) __nanosleep(20);
        carries[id + 1] = (carry = carries[id]) + x;
        st_release(&flags[id + 1], 1);
    }
    __syncthreads();
    *mine = x + carry;
}

int main() {
    int *data, *counters;
    cudaMallocManaged(&data, 256 * 4); cudaMallocManaged(&counters, 12);
    for (int i = 0; i < 256; i++) data[i] = i * 73 % 41;
    cudaMemset(counters, 0, 12);
    cudaMemLocation where = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(data, 1024, where, 0);
    chained<<<8, 32>>>(data, counters);
    cudaDeviceSynchronize();
    printf("%d %d %d %d | %d %d %d\n", data[0], data[5], data[100], data[255], counters[0], counters[1], counters[2]);
}
