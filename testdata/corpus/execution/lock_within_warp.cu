// Every lane takes one lock in turn, inside a loop whose counter is uniform, and the warp is whole again after a barrier.
#include <cassert>
__device__ int lock, total;
__global__ void add(int rounds) {
    for (int r = 1; r <= rounds; r++) {
        while (atomicCAS(&lock, 0, 1) != 0) {}
        __threadfence();
        total += r;
        __threadfence();
        atomicExch(&lock, 0);
    }
    __syncthreads();
    assert(__activemask() == 0xffffffff);
    assert(__shfl_xor_sync(0xffffffff, threadIdx.x, 1) == (threadIdx.x ^ 1));
}
int main() {
    add<<<3, 64>>>(3);
    int got = 0;
    cudaMemcpyFromSymbol(&got, total, sizeof got);
    return got != 3 * 64 * 6;
}
