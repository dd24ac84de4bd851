// The same number of random points, spread over few threads or many, with a 32-bit or a 64-bit generator.
#include "../../common.cuh"

constexpr int POINTS = 1 << 24;

__device__ inline unsigned next(unsigned &s) {
    s ^= s << 13;
    s ^= s >> 17;
    return s ^= s << 5;
}

__device__ inline unsigned next(unsigned long long &s) {
    s = s * 6364136223846793005ull + 1442695040888963407ull;
    return (unsigned)((s ^ (s >> 22)) >> (22 + (s >> 61)));
}

template <class State>
__global__ void darts(int *hits, int each) {
    State s = scramble(thread_index()) | 1;
    int count = 0;
    for (int i = 0; i < each; i++) {
        float x = next(s) * 0x1p-32f, y = next(s) * 0x1p-32f;
        count += x * x + y * y < 1;
    }
    hits[thread_index()] = count;
}

template <class State>
void run(int *hits, int blocks, int threads) {
    darts<State><<<blocks, threads>>>(hits, POINTS / blocks / threads);
    report("hits", hits, blocks * threads);
}

int main() {
    int *hits = zeros<int>(1 << 19);
    run<unsigned>(hits, 128, 32);
    run<unsigned>(hits, 16, 1024);
    run<unsigned>(hits, 140, 1024);
    run<unsigned>(hits, 2048, 256);
    run<unsigned long long>(hits, 2048, 256);
}
