// How do the two products of attention compare, and what does fusing them give?
#include "../common.cuh"

constexpr int TOKENS = 1024, HEAD = 32;

__global__ void scores(const float *q, const float *k, float *out) {
    int j = thread_index(), i = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int d = 0; d < HEAD; d++) sum += q[i * HEAD + d] * k[j * HEAD + d];
    out[i * TOKENS + j] = __expf(sum * 0.1f);
}

__global__ void mix(const float *weights, const float *v, float *out) {
    int d = threadIdx.x, i = blockIdx.x * blockDim.y + threadIdx.y;
    float sum = 0, total = 0;
    for (int j = 0; j < TOKENS; j++) {
        sum += weights[i * TOKENS + j] * v[j * HEAD + d];
        total += weights[i * TOKENS + j];
    }
    out[i * HEAD + d] = sum / total;
}

__global__ void fused(const float *q, const float *k, const float *v, float *out, int keys) {
    __shared__ float ks[32 * HEAD], vs[32 * HEAD];
    int i = thread_index();
    float query[HEAD], sum[HEAD] = {}, total = 0;
    for (int d = 0; d < HEAD; d++) query[d] = q[i * HEAD + d];
    for (int first = blockIdx.y * keys; first < (blockIdx.y + 1) * keys; first += 32) {
        __syncthreads();
        for (int e = threadIdx.x; e < 32 * HEAD; e += blockDim.x) ks[e] = k[first * HEAD + e], vs[e] = v[first * HEAD + e];
        __syncthreads();
        for (int j = 0; j < 32; j++) {
            float score = 0;
            for (int d = 0; d < HEAD; d++) score += query[d] * ks[j * HEAD + d];
            float weight = __expf(score * 0.1f);
            total += weight;
            for (int d = 0; d < HEAD; d++) sum[d] += weight * vs[j * HEAD + d];
        }
    }
    for (int d = 0; d < HEAD; d++) out[(blockIdx.y * HEAD + d) * TOKENS + i] = sum[d] / total;
}

int main() {
    float *q = fractions(TOKENS * HEAD), *k = fractions(TOKENS * HEAD + 1), *v = fractions(TOKENS * HEAD + 2);
    float *weights = zeros<float>(TOKENS * TOKENS), *out = zeros<float>(TOKENS * TOKENS);
    scores<<<dim3(TOKENS / 32, TOKENS / 8), dim3(32, 8)>>>(q, k, weights);
    mix<<<TOKENS / 4, dim3(32, 4)>>>(weights, v, out);
    fused<<<dim3(TOKENS / 64, 4), 64>>>(q, k, v, out, TOKENS / 4);
    fused<<<dim3(TOKENS / 128, 32), 128>>>(q, k, v, out, 32);
    report("attention", out, TOKENS * TOKENS);
}
