// How many outputs should a thread of a filter keep in registers?
#include "../common.cuh"

template <int OUTPUTS, int BLOCKS>
__global__ void __launch_bounds__(128, BLOCKS) correlate(const float *__restrict__ in, const float *__restrict__ taps, float *out, int count) {
    int t = thread_index(), threads = gridDim.x * blockDim.x;
    float sum[OUTPUTS] = {}, window[OUTPUTS];
    for (int o = 0; o < OUTPUTS; o++) window[o] = in[o * threads + t];
#pragma unroll 4
    for (int k = 0; k < count; k++) {
        float tap = taps[k];
        for (int o = 0; o < OUTPUTS; o++) sum[o] += tap * window[o];
        for (int o = 0; o + 1 < OUTPUTS; o++) window[o] = window[o + 1];
        window[OUTPUTS - 1] = in[(k + OUTPUTS) % 8 * threads + t];
    }
    for (int o = 0; o < OUTPUTS; o++) out[o * threads + t] = sum[o];
}

int main() {
    const int n = 1 << 21;
    float *in = fractions(4 * n), *taps = fractions(64), *out = zeros<float>(n);
    correlate<2, 1><<<n / 2 / 128, 128>>>(in, taps, out, 64);
    correlate<8, 1><<<n / 8 / 128, 128>>>(in, taps, out, 64);
    correlate<32, 1><<<n / 32 / 128, 128>>>(in, taps, out, 64);
    correlate<32, 10><<<n / 32 / 128, 128>>>(in, taps, out, 64);
    report("correlate", out, n);
}
