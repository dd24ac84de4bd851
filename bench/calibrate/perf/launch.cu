// The fixed cost of a launch, the rate at which blocks start, and the cost of first touches.
#include "../../../testdata/corpus/common.cuh"

__global__ void empty() {}
__global__ void store(int *out) { out[thread_index()] = 1; }
__global__ void load_store(const int *in, int *out) { out[thread_index()] = in[thread_index()]; }

int main() {
    const int shapes[][2] = {{1, 32}, {132, 256}, {1056, 256}, {32768, 32}, {32768, 128}, {32768, 256}, {16384, 512}, {8192, 1024}};
    for (auto &shape : shapes) empty<<<shape[0], shape[1]>>>();
    int *in = zeros<int>(1 << 20), *out = zeros<int>(1 << 20);
    for (int blocks = 1; blocks <= 4096; blocks *= 16) {
        store<<<blocks, 256>>>(out);
        load_store<<<blocks, 256>>>(in, out);
    }
}
