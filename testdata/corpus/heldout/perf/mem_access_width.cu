// Inverting an image: how much does it matter whether a thread moves 1, 4 or 16 bytes, or walks a run of its own?
#include "../../common.cuh"

constexpr int BYTES = 12 << 20;

__device__ inline unsigned char flip(unsigned char v) { return ~v; }
__device__ inline unsigned flip(unsigned v) { return ~v; }
__device__ inline uint4 flip(uint4 v) { return make_uint4(~v.x, ~v.y, ~v.z, ~v.w); }

template <class T>
__global__ void invert(const T *in, T *out) { out[thread_index()] = flip(in[thread_index()]); }

__global__ void invert_runs(const unsigned *in, unsigned *out, int run) {
    for (int i = thread_index() * run, end = i + run; i < end; i++) out[i] = ~in[i];
}

int main() {
    unsigned char *in = randoms<unsigned char>(BYTES, 256), *out = zeros<unsigned char>(BYTES);
    invert<<<BYTES / 512, 512>>>(in, out);
    report("bytes", out, BYTES);
    invert<<<BYTES / 4 / 512, 512>>>((unsigned *)in, (unsigned *)out);
    report("words", out, BYTES);
    invert<<<BYTES / 4 / 64, 64>>>((unsigned *)in, (unsigned *)out);
    report("words, small blocks", out, BYTES);
    invert<<<BYTES / 16 / 512, 512>>>((uint4 *)in, (uint4 *)out);
    report("vectors", out, BYTES);
    invert_runs<<<BYTES / 4 / 24 / 256, 256>>>((unsigned *)in, (unsigned *)out, 24);
    report("runs", out, BYTES);
}
