// Cooperative groups: tiles of every size, partitions, collectives and staged copies.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
using namespace cooperative_groups;

__device__ int sumThrough(thread_group g, int* scratch, int value) {
    int lane = g.thread_rank();
    for (int i = g.size() / 2; i > 0; i /= 2) {
        scratch[lane] = value;
        g.sync();
        if (lane < i) value += scratch[lane + i];
        g.sync();
    }
    return value;
}
__device__ int claim(int* counter) {
    auto active = coalesced_threads();
    int first = 0;
    if (active.thread_rank() == 0) first = atomicAdd(counter, active.size());
    return active.shfl(first, 0) + active.thread_rank();
}
struct Span { int low, high; };

__global__ void groups(const int* in, int (*out)[128], int* counter) {
    __shared__ int scratch[128], staged[128];
    thread_block block = this_thread_block();
    int t = block.thread_rank();
    memcpy_async(block, staged, in, sizeof staged);
    wait(block);
    int v = staged[127 - t];
    out[0][t] = sumThrough(block, scratch, v);
    out[1][t] = sumThrough(tiled_partition(block, 8), scratch + t / 8 * 8, v);
    thread_block_tile<32> warp = tiled_partition<32>(block);
    auto quad = tiled_partition<4>(warp);
    out[2][t] = reduce(warp, v, greater<int>()) + 1000 * reduce(quad, v, plus<int>());
    out[3][t] = exclusive_scan(warp, v) + 1000 * inclusive_scan(quad, v, less<int>());
    out[4][t] = quad.meta_group_rank() + 100 * quad.meta_group_size() + 10000 * quad.ballot(v & 1);
    auto same = labeled_partition(warp, v % 3), odd = binary_partition(warp, v & 1);
    out[5][t] = same.size() + 100 * same.thread_rank() + 10000 * reduce(odd, 1, plus<int>());
    Span s = cooperative_groups::reduce(quad, Span{v, v}, [](Span a, Span b) { return Span{min(a.low, b.low), max(a.high, b.high)}; });
    out[6][t] = s.high - s.low;
    auto pair = tiled_partition<64>(block);
    out[7][t] = cooperative_groups::reduce(pair, v, plus<int>()) + 10000 * pair.shfl(v, 40) + pair.meta_group_rank() + pair.any(v == 7);
    out[8][t] = cooperative_groups::inclusive_scan(pair, v);
    if (v % 5 == 0) claim(counter);
}

int main() {
    int *in, (*out)[128], *counter;
    cudaMallocManaged(&in, 512); cudaMallocManaged(&out, 9 * 512); cudaMallocManaged(&counter, 4);
    *counter = 0;
    for (int i = 0; i < 128; i++) in[i] = i * 37 % 101;
    groups<<<1, dim3(16, 8)>>>(in, out, counter);
    cudaDeviceSynchronize();
    for (int row = 0; row < 9; row++) printf("%d %d %d %d\n", out[row][0], out[row][9], out[row][72], out[row][127]);
    printf("claimed %d\n", *counter);
}
