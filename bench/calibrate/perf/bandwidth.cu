// The rate of L2 and DRAM, for loads and stores, with all SMs or a few.
#include "../../../testdata/corpus/common.cuh"

// Each pass starts elsewhere, so that L1 cannot serve it.
template <class T>
__global__ void reads(const T *in, float *out, unsigned mask, int stride, int each) {
    float sum = 0;
    unsigned i = thread_index();
#pragma unroll 4
    for (int r = 0; r < each; r++, i += gridDim.x * blockDim.x + 4096) {
        T v = in[i * stride & mask];
        if constexpr (sizeof(T) == 4) sum += v;
        else sum += v.x + v.y + v.z + v.w;
    }
    out[thread_index()] = sum;
}

template <class T>
__global__ void writes(T *out, T v, int stride, int passes, int each) {
    for (int p = 0; p < passes; p++)
        for (int r = 0; r < each; r++) out[(thread_index() + r * gridDim.x * blockDim.x) * stride] = v;
}

__global__ void scatter(unsigned *out, unsigned mask, int each) {
    for (int r = 0; r < each; r++) out[scramble(thread_index() * each + r) & mask] = 1;
}

__global__ void triad(const float *a, const float *b, float *c) { c[thread_index()] = a[thread_index()] + 2 * b[thread_index()]; }

int main() {
    float *data = zeros<float>(3 << 24), *out = zeros<float>(1056 * 256);
    for (int megabytes = 4; megabytes <= 128; megabytes *= 2) reads<<<1056, 256>>>(data, out, (megabytes << 18) - 1, 1, 128);
    reads<<<1056, 256>>>((float4 *)data, out, (1 << 18) - 1, 1, 32);
    reads<<<1056, 256>>>((float4 *)data, out, (1 << 23) - 1, 1, 28);
    reads<<<1056, 256>>>(data, out, (1 << 21) - 1, 8, 32);
    reads<<<1056, 256>>>(data, out, (1 << 21) - 1, 33, 16);
    reads<<<8, 1024>>>((float4 *)data, out, (1 << 23) - 1, 1, 128);
    reads<<<8, 1024>>>(data, out, (1 << 18) - 1, 33, 64);
    writes<<<1056, 256>>>(data, 1.0f, 1, 16, 4);
    writes<<<1056, 256>>>(data, 1.0f, 1, 1, 16);
    writes<<<1056, 256>>>(data, 1.0f, 1, 1, 128);
    writes<<<1056, 256>>>((float4 *)data, make_float4(1, 1, 1, 1), 1, 1, 32);
    writes<<<1056, 256>>>(data, 1.0f, 2, 8, 4);
    writes<<<1056, 256>>>(data, 1.0f, 8, 8, 1);
    writes<<<1056, 256>>>(data, 1.0f, 32, 8, 1);
    writes<<<1056, 256>>>(data, 1.0f, 8, 1, 16);
    writes<<<8, 1024>>>(data, 1.0f, 1, 16, 16);
    writes<<<8, 1024>>>(data, 1.0f, 32, 16, 4);
    scatter<<<1056, 256>>>((unsigned *)data, (1 << 20) - 1, 8);
    scatter<<<1056, 256>>>((unsigned *)data, (1 << 25) - 1, 8);
    for (int n = 1 << 18; n <= 1 << 24; n *= 4) triad<<<n / 256, 256>>>(data, data + n, data + 2 * n);
}
