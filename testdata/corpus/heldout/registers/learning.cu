// Kernels of machine learning and of data processing. They are only compiled.
#include <cuda_runtime.h>

__device__ inline float warp_sum(float v) {
    for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
    return v;
}

__global__ void gelu(const float *in, float *out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float x = in[i];
        out[i] = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
    }
}

__global__ void adam(float *w, float *m, float *v, const float *gradient, float rate, float b1, float b2, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float g = gradient[i];
        m[i] = b1 * m[i] + (1 - b1) * g;
        v[i] = b2 * v[i] + (1 - b2) * g * g;
        w[i] -= rate * m[i] / (sqrtf(v[i]) + 1e-8f);
    }
}

template <int EACH>
__global__ void layer_norm(const float *in, const float *gain, float *out) {
    int row = blockIdx.x * 32 * EACH, lane = threadIdx.x;
    float x[EACH], mean = 0, spread = 0;
    for (int k = 0; k < EACH; k++) mean += x[k] = in[row + 32 * k + lane];
    mean = warp_sum(mean) / (32 * EACH);
    for (int k = 0; k < EACH; k++) spread += (x[k] - mean) * (x[k] - mean);
    float scale = rsqrtf(warp_sum(spread) / (32 * EACH) + 1e-5f);
    for (int k = 0; k < EACH; k++) out[row + 32 * k + lane] = (x[k] - mean) * scale * gain[32 * k + lane];
}
template __global__ void layer_norm<4>(const float *, const float *, float *);
template __global__ void layer_norm<32>(const float *, const float *, float *);

__global__ void max_pool(const float *in, float *out, int channels, int side) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, half = side / 2;
    int x = i % half, y = i / half % half, c = i / (half * half);
    if (c >= channels) return;
    const float *p = in + (c * side + 2 * y) * side + 2 * x;
    out[i] = fmaxf(fmaxf(p[0], p[1]), fmaxf(p[side], p[side + 1]));
}

template <int WIDTH>
__global__ void perceptron(const float *in, const float *weights, float *out, int layers) {
    __shared__ float w[WIDTH][WIDTH];
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    float a[WIDTH], b[WIDTH];
    for (int i = 0; i < WIDTH; i++) a[i] = in[i * 65536 + t];
    for (int l = 0; l < layers; l++) {
        __syncthreads();
        for (int k = threadIdx.x; k < WIDTH * WIDTH; k += blockDim.x) w[k / WIDTH][k % WIDTH] = weights[l * WIDTH * WIDTH + k];
        __syncthreads();
#pragma unroll
        for (int o = 0; o < WIDTH; o++) {
            b[o] = 0;
#pragma unroll
            for (int i = 0; i < WIDTH; i++) b[o] += w[o][i] * a[i];
        }
        for (int o = 0; o < WIDTH; o++) a[o] = fmaxf(b[o], 0);
    }
    for (int i = 0; i < WIDTH; i++) out[i * 65536 + t] = a[i];
}
template __global__ void perceptron<8>(const float *, const float *, float *, int);
template __global__ void perceptron<24>(const float *, const float *, float *, int);

__global__ void assign_clusters(const float *points, const float *centres, int *label, int n, int dimensions, int k) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
    if (i >= n) return;
    float least = 1e30f;
    for (int c = 0; c < k; c++) {
        float distance = 0;
        for (int d = 0; d < dimensions; d++) {
            float gap = points[d * n + i] - centres[c * dimensions + d];
            distance += gap * gap;
        }
        if (distance < least) least = distance, best = c;
    }
    label[i] = best;
}

template <int STATES>
__global__ void viterbi(const float *move, const float *emit, float *out, int steps) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    float score[STATES] = {}, next[STATES];
    for (int s = 0; s < steps; s++) {
        for (int to = 0; to < STATES; to++) {
            next[to] = -1e30f;
            for (int from = 0; from < STATES; from++) next[to] = fmaxf(next[to], score[from] + move[from * STATES + to]);
            next[to] += emit[(s * STATES + to) * 4096 + t];
        }
        for (int k = 0; k < STATES; k++) score[k] = next[k];
    }
    out[t] = score[STATES - 1];
}
template __global__ void viterbi<4>(const float *, const float *, float *, int);
template __global__ void viterbi<6>(const float *, const float *, float *, int);

__global__ void insert_keys(const unsigned *keys, unsigned *table, unsigned mask, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned key = keys[i];
    for (unsigned slot = key * 2654435761u & mask;; slot = (slot + 1) & mask) {
        unsigned old = atomicCAS(&table[slot], 0, key);
        if (old == 0 || old == key) break;
    }
}

__global__ void frontier(const int *first, const int *edges, int *depth, int *changed, int level, int n) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v < n && depth[v] == level)
        for (int e = first[v]; e < first[v + 1]; e++)
            if (depth[edges[e]] < 0) depth[edges[e]] = level + 1, *changed = 1;
}

__global__ void decimal(const unsigned *values, char *text) {
    int t = blockIdx.x * blockDim.x + threadIdx.x, n = 0;
    char digits[40];
    for (unsigned v = values[t]; v > 0; v /= 10) digits[n++] = '0' + v % 10;
    for (int i = 0; i < n; i++) text[12 * t + i] = digits[n - 1 - i];
}
