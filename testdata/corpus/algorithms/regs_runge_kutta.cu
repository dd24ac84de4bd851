// How do the registers of a Runge-Kutta step grow with the system, and what does a cap cost?
#include "../common.cuh"

template <int N>
__device__ void slope(const float *y, float *dy) {
#pragma unroll
    for (int i = 0; i < N; i++) dy[i] = 0.1f * (y[(i + 1) % N] - y[(i + N - 2) % N]) * y[(i + N - 1) % N] - y[i] + 1;
}

template <int N, int BLOCKS>
__global__ void __launch_bounds__(256, BLOCKS) advance(const float *in, float *out, float h, int steps) {
    int t = thread_index(), threads = gridDim.x * blockDim.x;
    float y[N], k[N], trial[N], sum[N];
    for (int i = 0; i < N; i++) y[i] = in[i * threads + t];
    for (int s = 0; s < steps; s++) {
        slope<N>(y, k);
        for (int i = 0; i < N; i++) sum[i] = k[i], trial[i] = y[i] + h / 2 * k[i];
        slope<N>(trial, k);
        for (int i = 0; i < N; i++) sum[i] += 2 * k[i], trial[i] = y[i] + h / 2 * k[i];
        slope<N>(trial, k);
        for (int i = 0; i < N; i++) sum[i] += 2 * k[i], trial[i] = y[i] + h * k[i];
        slope<N>(trial, k);
        for (int i = 0; i < N; i++) y[i] += h / 6 * (sum[i] + k[i]);
    }
    for (int i = 0; i < N; i++) out[i * threads + t] = y[i];
}

int main() {
    const int n = 528 * 256 * 24;
    float *in = fractions(n), *out = zeros<float>(n);
    advance<6, 1><<<528, 256>>>(in, out, 0.01f, 32);
    advance<24, 1><<<528, 256>>>(in, out, 0.01f, 8);
    advance<24, 4><<<528, 256>>>(in, out, 0.01f, 8);
    advance<24, 6><<<528, 256>>>(in, out, 0.01f, 8);
    report("advance", out, n);
}
