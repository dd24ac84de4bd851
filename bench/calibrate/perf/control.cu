// What branches, barriers, fences and long code cost.
#include "../../../testdata/corpus/common.cuh"

__global__ void loop(float *out, float y, int rounds) {
    float x = threadIdx.x;
#pragma unroll 1
    for (int r = 0; r < rounds; r++) x = x * y + y;
    out[thread_index()] = x;
}

__global__ void barriers(float *out, float y, int rounds) {
    float x = threadIdx.x;
#pragma unroll 8
    for (int r = 0; r < rounds; r++) {
        x = x * y + y;
        __syncthreads();
    }
    out[thread_index()] = x;
}

__global__ void fences(float *out, int rounds) {
    for (int r = 0; r < rounds; r++) {
        out[thread_index()] = r;
        __threadfence();
    }
}

template <int LENGTH>
__global__ void straight(float *out, float y, int rounds) {
    float x[4] = {y, 2 * y, 3 * y, (float)threadIdx.x};
#pragma unroll 1
    for (int r = 0; r < rounds; r++)
#pragma unroll
        for (int i = 0; i < LENGTH / 4; i++)
            for (int c = 0; c < 4; c++) x[c] = x[c] * y + y;
    out[thread_index()] = x[0] + x[1] + x[2] + x[3];
}

template <int LENGTH>
void run(float *out) {
    straight<LENGTH><<<132, 128>>>(out, 0.5f, 1);
    straight<LENGTH><<<132, 128>>>(out, 0.5f, 49152 / LENGTH);
    straight<LENGTH><<<132, 512>>>(out, 0.5f, 12288 / LENGTH);
}

int main() {
    float *out = zeros<float>(264 * 1024);
    loop<<<1, 32>>>(out, 0.5f, 4096);
    loop<<<132, 1024>>>(out, 0.5f, 1024);
    for (int threads = 64; threads <= 1024; threads *= 4) barriers<<<132, threads>>>(out, 0.5f, 1024);
    barriers<<<1056, 256>>>(out, 0.5f, 512);
    fences<<<1, 32>>>(out, 64);
    fences<<<264, 256>>>(out, 64);
    run<1024>(out);
    run<4096>(out);
    run<12288>(out);
}
