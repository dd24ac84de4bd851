// A 33-tap convolution: taps in global or constant memory, the signal in a shared tile, or four outputs a thread?
#include "../../common.cuh"

constexpr int N = 1 << 21, TAPS = 33, BLOCK = 256;
__constant__ float fixed_taps[TAPS];

__global__ void plain(const float *in, const float *taps, float *out, int count) {
    int i = thread_index();
    float sum = 0;
    for (int k = 0; k < count; k++) sum += in[i + k] * taps[k];
    out[i] = sum;
}

__global__ void constant_taps(const float *in, float *out) {
    int i = thread_index();
    float sum = 0;
    for (int k = 0; k < TAPS; k++) sum += in[i + k] * fixed_taps[k];
    out[i] = sum;
}

template <int EACH>
__global__ void tiled(const float *in, float *out) {
    __shared__ float tile[BLOCK * EACH + TAPS];
    int start = blockIdx.x * BLOCK * EACH;
    for (int j = threadIdx.x; j < BLOCK * EACH + TAPS; j += BLOCK) tile[j] = in[start + j];
    __syncthreads();
    float sum[EACH] = {};
    for (int k = 0; k < TAPS; k++)
        for (int e = 0; e < EACH; e++) sum[e] += tile[threadIdx.x * EACH + e + k] * fixed_taps[k];
    for (int e = 0; e < EACH; e++) out[start + threadIdx.x * EACH + e] = sum[e];
}

int main() {
    float *in = fractions(N + TAPS), *taps = fractions(TAPS), *out = zeros<float>(N);
    cudaMemcpyToSymbol(fixed_taps, taps, sizeof fixed_taps, 0, cudaMemcpyDeviceToDevice);
    plain<<<N / BLOCK, BLOCK>>>(in, taps, out, TAPS);
    report("plain", out, N);
    constant_taps<<<N / BLOCK, BLOCK>>>(in, out);
    report("constant", out, N);
    tiled<1><<<N / BLOCK, BLOCK>>>(in, out);
    report("tiled", out, N);
    tiled<4><<<N / BLOCK / 4, BLOCK>>>(in, out);
    report("four each", out, N);
}
