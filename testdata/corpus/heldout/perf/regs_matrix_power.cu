// Powers of a small matrix in each thread: which sizes fit in registers, and what does a cap or a rolled loop cost?
#include "../../common.cuh"

constexpr int THREADS = 1 << 16;

template <int N, int UNROLL, int BLOCKS>
__global__ void __launch_bounds__(128, BLOCKS) power(const float *in, float *out, int times) {
    float a[N][N], p[N][N], trace = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) p[i][j] = a[i][j] = in[thread_index() + 32 * (i * N + j)] * (2.0f / N);
    for (int s = 0; s < times; s++)
#pragma unroll UNROLL
        for (int i = 0; i < N; i++) {
            float row[N] = {};
            for (int k = 0; k < N; k++)
                for (int j = 0; j < N; j++) row[j] += p[i][k] * a[k][j];
            for (int j = 0; j < N; j++) p[i][j] = row[j];
        }
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) trace += p[i][j];
    out[thread_index()] = trace;
}

template <int N, int UNROLL, int BLOCKS>
void run(const float *in, float *out) {
    power<N, UNROLL, BLOCKS><<<THREADS / 128, 128>>>(in, out, 16);
    report("sum", out, THREADS);
}

int main() {
    float *in = fractions(THREADS + 4096), *out = zeros<float>(THREADS);
    run<4, 4, 1>(in, out);
    run<6, 6, 1>(in, out);
    run<6, 1, 1>(in, out);
    run<6, 6, 8>(in, out);
    run<8, 8, 1>(in, out);
}
