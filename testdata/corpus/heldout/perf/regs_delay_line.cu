// A delay line for each thread: shifted through registers, kept as a ring, or squeezed by launch bounds?
#include "../../common.cuh"

constexpr int THREADS = 1 << 16, STEPS = 80;

template <int N, int BLOCKS>
__global__ void __launch_bounds__(256, BLOCKS) shifted(const float *in, float *out, int steps) {
    float line[N] = {}, sum = 0;
    for (int s = 0; s < steps; s++) {
#pragma unroll
        for (int k = N - 1; k > 0; k--) line[k] = 0.9f * line[k - 1] + 0.05f * line[k];
        line[0] = in[s * THREADS + thread_index()];
        sum += line[N - 1];
    }
    out[thread_index()] = sum;
}

template <int N>
__global__ void ring(const float *in, float *out, int steps) {
    float line[N] = {}, sum = 0;
    for (int s = 0; s < steps; s++) {
        line[s % N] = in[s * THREADS + thread_index()];
        for (int k = 0; k < N; k += 2) sum += line[(s + k) % N];
    }
    out[thread_index()] = sum;
}

int main() {
    float *in = fractions(THREADS * STEPS), *out = zeros<float>(THREADS);
    shifted<16, 1><<<THREADS / 256, 256>>>(in, out, STEPS);
    report("shift 16", out, THREADS);
    shifted<48, 1><<<THREADS / 256, 256>>>(in, out, STEPS);
    report("shift 48", out, THREADS);
    shifted<48, 6><<<THREADS / 256, 256>>>(in, out, STEPS);
    report("shift 48 in 40 registers", out, THREADS);
    ring<16><<<THREADS / 256, 256>>>(in, out, STEPS);
    report("ring 16", out, THREADS);
    ring<48><<<THREADS / 256, 256>>>(in, out, STEPS);
    report("ring 48", out, THREADS);
}
