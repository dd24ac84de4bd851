// Kernels of image and signal processing. They are only compiled.
#include <cuda_runtime.h>

__device__ inline int clampi(int v, int low, int high) { return min(max(v, low), high); }

__global__ void to_grey(const uchar4 *in, unsigned char *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    uchar4 p = in[y * width + x];
    out[y * width + x] = (unsigned char)(0.299f * p.x + 0.587f * p.y + 0.114f * p.z);
}

__global__ void sobel(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    float n[3][3];
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++) n[j][i] = in[(y + j - 1) * width + x + i - 1];
    float gx = n[0][2] + 2 * n[1][2] + n[2][2] - n[0][0] - 2 * n[1][0] - n[2][0];
    float gy = n[2][0] + 2 * n[2][1] + n[2][2] - n[0][0] - 2 * n[0][1] - n[0][2];
    out[y * width + x] = sqrtf(gx * gx + gy * gy);
}

template <int R>
__global__ void median(const float *in, float *out, int width, int height) {
    constexpr int N = (2 * R + 1) * (2 * R + 1);
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float w[N];
#pragma unroll
    for (int k = 0; k < N; k++)
        w[k] = in[clampi(y + k / (2 * R + 1) - R, 0, height - 1) * width + clampi(x + k % (2 * R + 1) - R, 0, width - 1)];
#pragma unroll
    for (int i = 0; i <= N / 2; i++)
#pragma unroll
        for (int j = i + 1; j < N; j++) {
            float low = fminf(w[i], w[j]);
            w[j] = fmaxf(w[i], w[j]);
            w[i] = low;
        }
    out[y * width + x] = w[N / 2];
}
template __global__ void median<1>(const float *, float *, int, int);
template __global__ void median<2>(const float *, float *, int, int);
template __global__ void median<3>(const float *, float *, int, int);

__global__ void bilateral(const float *in, float *out, int width, int radius, float space, float range) {
    int x = blockIdx.x * blockDim.x + threadIdx.x + radius, y = blockIdx.y + radius;
    float centre = in[y * width + x], sum = 0, total = 0;
    for (int j = -radius; j <= radius; j++)
        for (int i = -radius; i <= radius; i++) {
            float v = in[(y + j) * width + x + i];
            float weight = __expf(-(i * i + j * j) * space - (v - centre) * (v - centre) * range);
            sum += weight * v;
            total += weight;
        }
    out[y * width + x] = sum / total;
}

__global__ void resize(const float *in, float *out, int from, int to, float scale) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float u = x * scale, v = y * scale;
    int i = (int)u, j = (int)v;
    u -= i, v -= j;
    const float *p = in + j * from + i;
    out[y * to + x] = (1 - v) * ((1 - u) * p[0] + u * p[1]) + v * ((1 - u) * p[from] + u * p[from + 1]);
}

__constant__ float basis[64];

template <int BLOCKS>
__global__ void __launch_bounds__(128, BLOCKS) dct8x8(const float *in, float *out) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    float a[8][8], b[8];
    for (int k = 0; k < 64; k++) a[k / 8][k % 8] = in[k * 4096 + t];
#pragma unroll
    for (int r = 0; r < 8; r++) {
        for (int k = 0; k < 8; k++) {
            b[k] = 0;
            for (int i = 0; i < 8; i++) b[k] += basis[k * 8 + i] * a[r][i];
        }
        for (int k = 0; k < 8; k++) a[r][k] = b[k];
    }
#pragma unroll
    for (int c = 0; c < 8; c++)
        for (int k = 0; k < 8; k++) {
            float s = 0;
            for (int i = 0; i < 8; i++) s += basis[k * 8 + i] * a[i][c];
            out[(k * 8 + c) * 4096 + t] = s;
        }
}
template __global__ void dct8x8<4>(const float *, float *);
template __global__ void dct8x8<10>(const float *, float *);

template <int STAGES>
__global__ void biquads(const float *in, const float *coefficients, float *out, int samples, int channels) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    float c[STAGES][5], z[STAGES][2] = {};
    for (int s = 0; s < STAGES; s++)
        for (int k = 0; k < 5; k++) c[s][k] = coefficients[(s * 5 + k) * channels + t];
    for (int i = 0; i < samples; i++) {
        float x = in[i * channels + t];
        for (int s = 0; s < STAGES; s++) {
            float y = c[s][0] * x + z[s][0];
            z[s][0] = c[s][1] * x - c[s][3] * y + z[s][1];
            z[s][1] = c[s][2] * x - c[s][4] * y;
            x = y;
        }
        out[i * channels + t] = x;
    }
}
template __global__ void biquads<2>(const float *, const float *, float *, int, int);
template __global__ void biquads<6>(const float *, const float *, float *, int, int);
template __global__ void biquads<16>(const float *, const float *, float *, int, int);

template <int LEVELS>
__global__ void commonest(const unsigned char *in, int *out, int length) {
    int t = blockIdx.x * blockDim.x + threadIdx.x, count[LEVELS] = {}, best = 0;
    for (int i = 0; i < length; i++) count[in[t * length + i] % LEVELS]++;
    for (int k = 1; k < LEVELS; k++)
        if (count[k] > count[best]) best = k;
    out[t] = best;
}
template __global__ void commonest<20>(const unsigned char *, int *, int);
template __global__ void commonest<128>(const unsigned char *, int *, int);
