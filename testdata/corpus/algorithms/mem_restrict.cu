// What is lost when the compiler must assume that pointers overlap?
#include "../common.cuh"

__global__ void filter_aliased(const float *in, const float *taps, float *out, int count) {
    int t = thread_index();
    out[t] = 0;
    for (int k = 0; k < count; k++) out[t] += taps[k] * in[t + k];
}

__global__ void filter_restricted(const float *__restrict__ in, const float *__restrict__ taps, float *__restrict__ out, int count) {
    int t = thread_index();
    out[t] = 0;
    for (int k = 0; k < count; k++) out[t] += taps[k] * in[t + k];
}

__global__ void copy_aliased(const float *in, float *out) {
    for (int k = 0; k < 16; k++) out[k * gridDim.x * blockDim.x + thread_index()] = in[k * gridDim.x * blockDim.x + thread_index()];
}

__global__ void copy_restricted(const float *__restrict__ in, float *__restrict__ out) {
    for (int k = 0; k < 16; k++) out[k * gridDim.x * blockDim.x + thread_index()] = in[k * gridDim.x * blockDim.x + thread_index()];
}

int main() {
    const int n = 1 << 20;
    float *in = fractions(n + 64), *taps = fractions(32), *out = zeros<float>(n);
    filter_aliased<<<n / 256, 256>>>(in, taps, out, 32);
    filter_restricted<<<n / 256, 256>>>(in, taps, out, 32);
    report("filter", out, n);
    copy_aliased<<<n / 16 / 256, 256>>>(in, out);
    copy_restricted<<<n / 16 / 256, 256>>>(in, out);
    report("copy", out, n);
}
