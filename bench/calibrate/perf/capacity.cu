// How hits fall off as a working set outgrows L1 and L2, and what unaligned rows cost in L1.
#include "../../../testdata/corpus/common.cuh"

// Each block passes over an array of its own.
__global__ void passes(const float *in, float *out, int each, int rounds) {
    const float *mine = in + (size_t)blockIdx.x * blockDim.x * each + threadIdx.x;
    float sum = 0;
    for (int r = 0; r < rounds; r++)
#pragma unroll 4
        for (int i = 0; i < each; i++) sum += mine[i * blockDim.x] * r;
    out[thread_index()] = sum;
}

__global__ void rows(const float *in, float *out, int shift, int pitch, int rounds) {
    const float *p = in + shift + threadIdx.x % 32 + threadIdx.x / 32 * pitch;
    float sum = 0;
#pragma unroll 1
    for (int r = 0; r < rounds; r++)
#pragma unroll
        for (int i = 0; i < 16; i++) sum += p[(r % 2 * 16 + i) * 32];
    out[thread_index()] = sum;
}

int main() {
    float *in = zeros<float>(1 << 25), *out = zeros<float>(132 * 1024);
    const int kilobytes[] = {160, 192, 224, 256, 288, 320, 384, 448, 512, 640};
    for (int size : kilobytes) passes<<<132, 1024>>>(in, out, size / 4, 2560 / size);
    rows<<<132, 1024>>>(in, out, 0, 1056, 24);
    rows<<<132, 1024>>>(in, out, 1, 1056, 24);
    rows<<<132, 1024>>>(in, out, 8, 1056, 24);
    rows<<<132, 1024>>>(in, out, 16, 1056, 24);
}
