// What does it cost to write to scattered places?
#include "../common.cuh"

template <class T>
__global__ void scatter(const T *in, T *out, unsigned multiplier, unsigned mask, int run) {
    unsigned t = thread_index();
    out[((t / run * multiplier) * run + t % run) & mask] = in[t];
}

__global__ void reverse(const float *in, float *out, int n) { out[n - 1 - thread_index()] = in[thread_index()]; }

__global__ void fill(float *out, int stride) { out[thread_index() * stride] = thread_index() % 64; }

int main() {
    const int n = 1 << 22;
    float *in = fractions(n), *out = zeros<float>(2 * n);
    reverse<<<n / 256, 256>>>(in, out, n);
    scatter<<<n / 256, 256>>>(in, out, 0x9e3779b1u, n - 1, 1);
    scatter<<<n / 256, 256>>>(in, out, 0x9e3779b1u, n - 1, 8);
    scatter<<<n / 1024, 256>>>((float4 *)in, (float4 *)out, 0x9e3779b1u, n / 4 - 1, 1);
    report("scatter", out, n);
    fill<<<n / 128, 256>>>(out, 1);
    fill<<<n / 512, 256>>>(out, 4);
    report("fill", out, 2 * n);
}
