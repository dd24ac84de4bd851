// How does a small neural network for each thread fare as its layers widen?
#include "../common.cuh"

template <int WIDTH, int BLOCKS>
__global__ void __launch_bounds__(128, BLOCKS) infer(const float *in, const float *weights, float *out, int layers) {
    __shared__ float w[WIDTH * WIDTH];
    for (int i = threadIdx.x; i < WIDTH * WIDTH; i += 128) w[i] = (weights[i] - 0.4f) / WIDTH;
    __syncthreads();
    int t = thread_index();
    float x[WIDTH], y[WIDTH];
    for (int i = 0; i < WIDTH; i++) x[i] = in[t + i];
    for (int l = 0; l < layers; l++) {
#pragma unroll
        for (int o = 0; o < WIDTH; o++) {
            y[o] = 0.5f;
#pragma unroll
            for (int i = 0; i < WIDTH; i++) y[o] += w[((o + l) % WIDTH) * WIDTH + i] * x[i];
        }
        for (int o = 0; o < WIDTH; o++) x[o] = fmaxf(y[o], 0);
    }
    float sum = 0;
    for (int i = 0; i < WIDTH; i++) sum += x[i];
    out[t] = sum;
}

int main() {
    const int n = 1056 * 128;
    float *in = fractions(n + 64), *weights = fractions(4096), *out = zeros<float>(n);
    infer<8, 1><<<1056, 128>>>(in, weights, out, 48);
    infer<16, 1><<<1056, 128>>>(in, weights, out, 12);
    infer<32, 1><<<1056, 128>>>(in, weights, out, 3);
    infer<32, 10><<<1056, 128>>>(in, weights, out, 3);
    report("infer", out, n);
}
