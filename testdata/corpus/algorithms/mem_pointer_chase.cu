// What does a chain of dependent loads cost, as its table outgrows each cache?
#include "../common.cuh"

__global__ void chase(const int *next, int *out, int mask, int hops) {
    int at = thread_index() * 7 & mask;
    for (int h = 0; h < hops; h++) at = (next[at] + h + thread_index()) & mask;
    out[thread_index()] = at;
}

__global__ void probe(const int *slots, int *out, int mask) {
    int at = scramble(thread_index()) & mask, probes = 1;
    for (; slots[at] % 4 != 0; probes++) at = (at + 1) & mask;
    out[thread_index()] = probes;
}

int main() {
    const int n = 1 << 23;
    int *next = randoms<int>(n, n), *out = zeros<int>(1 << 20);
    chase<<<264, 256>>>(next, out, (1 << 12) - 1, 128);
    chase<<<264, 256>>>(next, out, (1 << 18) - 1, 48);
    chase<<<264, 256>>>(next, out, n - 1, 24);
    chase<<<8, 32>>>(next, out, n - 1, 100);
    report("chase", out, 264 * 256);
    probe<<<4096, 256>>>(next, out, (1 << 20) - 1);
    report("probe", out, 1 << 20);
}
