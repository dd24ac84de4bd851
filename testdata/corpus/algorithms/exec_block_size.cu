// How does the size of a block change the time of the same work?
#include <initializer_list>

#include "../common.cuh"

__global__ void blend(const float *a, const float *b, float *out, int n) {
    int i = thread_index();
    if (i < n) out[i] = 0.25f * a[i] + 0.75f * b[i];
}

__global__ void iterate(const float *a, float *out, int rounds) {
    float x = a[thread_index()] * 0.5f + 0.1f;
    for (int r = 0; r < rounds; r++) x = 2.8f * x * (1 - x);
    out[thread_index()] = x;
}

int main() {
    const int n = 3 << 20;
    float *a = fractions(n), *b = fractions(n + 1), *out = zeros<float>(n);
    for (int threads : {32, 96, 256, 1024}) blend<<<n / threads, threads>>>(a, b, out, n);
    report("blend", out, n);
    for (int threads : {8, 48, 512}) iterate<<<n / 16 / threads, threads>>>(a, out, 400);
    iterate<<<4, 256>>>(a, out, 4000);
    report("iterate", out, n / 16);
}
