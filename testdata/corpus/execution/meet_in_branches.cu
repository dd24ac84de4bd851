// Lanes may meet at different calls, and those that have exited are not waited for.
#include <cassert>
__global__ void swap() {
    int lane = threadIdx.x, got;
    if (lane >= 30) return;
    if (lane & 1) got = __shfl_sync(0xffffffff, lane * 10, lane - 1);
    else got = __shfl_sync(0xffffffff, lane * 100, lane + 1);
    assert(got == (lane & 1 ? (lane - 1) * 100 : (lane + 1) * 10));
    assert(__ballot_sync(0xffffffff, lane < 40) == 0x3fffffff);
    unsigned half = lane < 16 ? 0xffff : 0x3fff0000;
    assert(__reduce_add_sync(half, 1) == (lane < 16 ? 16 : 14));
    assert(__match_any_sync(0x3fffffff, lane / 2) == 3u << (lane & ~1));
    assert(__syncthreads_count(lane % 3 == 0) == 10);
}
int main() {
    swap<<<1, 32>>>();
    return cudaDeviceSynchronize();
}
