// How do the stages of a transform fare in global memory, shared memory and shuffles?
#include "../common.cuh"

__global__ void hadamard_stage(float *data, int half) {
    int t = thread_index(), i = t / half * 2 * half + t % half;
    float a = data[i], b = data[i + half];
    data[i] = a + b;
    data[i + half] = a - b;
}

__global__ void hadamard_shared(const float *in, float *out) {
    __shared__ float s[512];
    int t = threadIdx.x, first = blockIdx.x * 512;
    s[t] = in[first + t];
    s[t + 256] = in[first + t + 256];
    for (int half = 1; half < 512; half *= 2) {
        __syncthreads();
        int i = (t & ~(half - 1)) * 2 + (t & (half - 1));
        float a = s[i], b = s[i + half];
        s[i] = a + b;
        s[i + half] = a - b;
    }
    __syncthreads();
    out[first + t] = s[t];
    out[first + t + 256] = s[t + 256];
}

__global__ void hadamard_shuffles(const float *in, float *out) {
    int lane = threadIdx.x % 32, first = thread_index() / 32 * 512 + lane;
    float x[16];
    for (int k = 0; k < 16; k++) x[k] = in[first + 32 * k];
#pragma unroll
    for (int d = 1; d < 32; d *= 2)
        for (int k = 0; k < 16; k++) {
            float other = __shfl_xor_sync(~0u, x[k], d);
            x[k] = lane & d ? other - x[k] : other + x[k];
        }
    for (int k = 0; k < 16; k++) out[first + 32 * k] = x[k];
}

__global__ void fourier_shared(const float2 *in, float2 *out) {
    __shared__ float2 s[256];
    int t = threadIdx.x, first = blockIdx.x * 256;
    for (int i = t; i < 256; i += 128) s[__brev(i) >> 24] = in[first + i];
    for (int half = 1; half < 256; half *= 2) {
        __syncthreads();
        int k = t % half, i = (t - k) * 2 + k;
        float sine, cosine;
        __sincosf(-3.14159265f * k / half, &sine, &cosine);
        float2 a = s[i], b = s[i + half], w = {b.x * cosine - b.y * sine, b.x * sine + b.y * cosine};
        s[i] = {a.x + w.x, a.y + w.y};
        s[i + half] = {a.x - w.x, a.y - w.y};
    }
    __syncthreads();
    for (int i = t; i < 256; i += 128) out[first + i] = s[i];
}

int main() {
    const int n = 1 << 22;
    float *in = randoms<float>(n, 16), *out = zeros<float>(n);
    fourier_shared<<<n / 1024, 128>>>((float2 *)in, (float2 *)out);
    hadamard_shared<<<n / 512, 256>>>(in, out);
    hadamard_shuffles<<<n / 16 / 256, 256>>>(in, out);
    hadamard_stage<<<n / 512, 256>>>(out, 1);
    hadamard_stage<<<n / 512, 256>>>(out, 1024);
    report("transform", out, n);
}
