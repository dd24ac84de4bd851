// Where should the values of a binomial tree live?
#include "../common.cuh"

template <int STEPS, int UNROLL>
__global__ void tree_private(const float *prices, float *out) {
    float value[STEPS + 1], price = prices[thread_index()];
    for (int i = 0; i <= STEPS; i++) value[i] = fmaxf(price + 0.02f * i - 0.5f, 0);
#pragma unroll UNROLL
    for (int s = STEPS; s > 0; s--)
#pragma unroll UNROLL
        for (int i = 0; i < s; i++) value[i] = 0.49f * value[i] + 0.5f * value[i + 1];
    out[thread_index()] = value[0];
}

template <int STEPS>
__global__ void tree_shared(const float *prices, float *out) {
    __shared__ float value[STEPS + 1][128];
    int t = threadIdx.x;
    float price = prices[thread_index()];
    for (int i = 0; i <= STEPS; i++) value[i][t] = fmaxf(price + 0.02f * i - 0.5f, 0);
#pragma unroll 1
    for (int s = STEPS; s > 0; s--)
        for (int i = 0; i < s; i++) value[i][t] = 0.49f * value[i][t] + 0.5f * value[i + 1][t];
    out[thread_index()] = value[0][t];
}

int main() {
    const int n = 1 << 18;
    float *prices = fractions(n), *out = zeros<float>(n);
    tree_private<32, 32><<<n / 128, 128>>>(prices, out);
    tree_private<32, 1><<<n / 512, 128>>>(prices, out);
    tree_shared<32><<<n / 128, 128>>>(prices, out);
    tree_shared<64><<<n / 512, 128>>>(prices, out);
    report("tree", out, n);
}
