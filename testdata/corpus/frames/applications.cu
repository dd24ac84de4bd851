// Kernels in the styles of courses and forums, each with a private array.
#include <cuda_fp16.h>
#define THREAD int t = blockIdx.x * blockDim.x + threadIdx.x

template <int R> __global__ void median(const unsigned char* in, unsigned char* out, int width) {
    THREAD;
    constexpr int N = (2 * R + 1) * (2 * R + 1);
    unsigned char window[N];
    int count = 0;
    for (int y = -R; y <= R; y++) for (int x = -R; x <= R; x++) window[count++] = in[t + y * width + x];
    for (int i = 0; i < N; i++)
        for (int j = i + 1; j < N; j++)
            if (window[j] < window[i]) { unsigned char old = window[i]; window[i] = window[j]; window[j] = old; }
    out[t] = window[N / 2];
}
template __global__ void median<1>(const unsigned char*, unsigned char*, int);
template __global__ void median<2>(const unsigned char*, unsigned char*, int);
template __global__ void median<3>(const unsigned char*, unsigned char*, int);

__global__ void clipped_median(const float* in, float* out, int width, int height) {
    THREAD;
    float window[9];
    int count = 0, cx = t % width, cy = t / width;
    for (int y = cy - 1; y <= cy + 1; y++)
        for (int x = cx - 1; x <= cx + 1; x++)
            if (x >= 0 && x < width && y >= 0 && y < height) window[count++] = in[y * width + x];
    for (int i = 1; i < count; i++) for (int j = i; j > 0 && window[j - 1] > window[j]; j--) { float v = window[j]; window[j] = window[j - 1]; window[j - 1] = v; }
    out[t] = window[count / 2];
}

__global__ void sobel(const float* in, float* out, int width) {
    THREAD;
    int gx[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    float x = 0, y = 0;
    for (int i = -1; i <= 1; i++) for (int j = -1; j <= 1; j++) { x += gx[i + 1][j + 1] * in[t + i * width + j]; y += gx[j + 1][i + 1] * in[t + i * width + j]; }
    out[t] = sqrtf(x * x + y * y);
}

template <int Q> __global__ void lattice(const float* in, float* out, const int* wall, int n) {
    THREAD;
    float f[Q], density = 0;
    for (int q = 0; q < Q; q++) { f[q] = in[q * n + t]; density += f[q]; }
    for (int q = 0; q < Q; q++) f[q] += 0.6f * (density / Q - f[q]);
    for (int q = 0; q < Q; q++) out[q * n + t] = f[wall[t] ? Q - 1 - q : q];
}
template __global__ void lattice<9>(const float*, float*, const int*, int);
template __global__ void lattice<19>(const float*, float*, const int*, int);

template <int N> __device__ void slope(const double* y, double* dy) { for (int i = 0; i < N; i++) dy[i] = (y[(i + 1) % N] - y[(i + N - 2) % N]) * y[(i + N - 1) % N] - y[i] + 8; }
template <int N> __global__ void runge_kutta(double* state, int steps) {
    THREAD;
    double y[N], k[4][N], probe[N];
    for (int i = 0; i < N; i++) y[i] = state[t * N + i];
    for (int s = 0; s < steps; s++) {
        slope<N>(y, k[0]);
        for (int stage = 1; stage < 4; stage++) {
            for (int i = 0; i < N; i++) probe[i] = y[i] + (stage == 3 ? 0.01 : 0.005) * k[stage - 1][i];
            slope<N>(probe, k[stage]);
        }
        for (int i = 0; i < N; i++) y[i] += (k[0][i] + 2 * k[1][i] + 2 * k[2][i] + k[3][i]) / 600;
    }
    for (int i = 0; i < N; i++) state[t * N + i] = y[i];
}
template __global__ void runge_kutta<4>(double*, int);
template __global__ void runge_kutta<12>(double*, int);

__global__ void stream_cipher(const unsigned char* key, unsigned char* data, int n) {
    THREAD;
    unsigned char box[256];
    for (int i = 0; i < 256; i++) box[i] = i;
    for (int i = 0, j = 0; i < 256; i++) { j = (j + box[i] + key[t * 16 + i % 16]) & 255; unsigned char v = box[i]; box[i] = box[j]; box[j] = v; }
    for (int i = 0; i < n; i++) data[t * n + i] ^= box[(box[i & 255] + i) & 255];
}

__device__ void quarter(unsigned* x, int a, int b, int c, int d) {
    x[a] += x[b]; x[d] ^= x[a]; x[d] = x[d] << 16 | x[d] >> 16;
    x[c] += x[d]; x[b] ^= x[c]; x[b] = x[b] << 12 | x[b] >> 20;
}
__global__ void mixing(unsigned* io, int rounds) {
    THREAD;
    unsigned x[16];
    memcpy(x, io + 16 * t, sizeof x);
    for (int r = 0; r < rounds; r++) {
        for (int i = 0; i < 4; i++) quarter(x, i, 4 + i, 8 + i, 12 + i);
        for (int i = 0; i < 4; i++) quarter(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
    memcpy(io + 16 * t, x, sizeof x);
}

__global__ void queens(int* solutions, int n) {
    THREAD;
    unsigned columns[16], left[16], right[16], open[16];
    int depth = 0, found = 0;
    columns[0] = left[0] = right[0] = 0; open[0] = 1u << t % n;
    while (depth >= 0) {
        if (!open[depth]) { depth--; continue; }
        unsigned bit = open[depth] & -open[depth];
        open[depth] ^= bit;
        if (depth == n - 1) { found++; continue; }
        columns[depth + 1] = columns[depth] | bit; left[depth + 1] = (left[depth] | bit) << 1; right[depth + 1] = (right[depth] | bit) >> 1;
        depth++;
        open[depth] = ~(columns[depth] | left[depth] | right[depth]) & ((1u << n) - 1);
    }
    solutions[t] = found;
}

template <int STEPS> __global__ void binomial(const float* spot, float* price) {
    THREAD;
    float value[STEPS + 1];
    for (int i = 0; i <= STEPS; i++) value[i] = fmaxf(spot[t] * __expf(0.05f * (2 * i - STEPS)) - 100, 0);
    for (int level = STEPS; level > 0; level--) for (int i = 0; i < level; i++) value[i] = 0.49f * value[i] + 0.5f * value[i + 1];
    price[t] = value[0];
}
template __global__ void binomial<16>(const float*, float*);
template __global__ void binomial<100>(const float*, float*);
template __global__ void binomial<512>(const float*, float*);

template <int K, int D> __global__ void assign(const float* points, const float* centres, int* label, int n) {
    THREAD;
    float p[D], distance[K];
    for (int d = 0; d < D; d++) p[d] = points[d * n + t];
    for (int k = 0; k < K; k++) { distance[k] = 0; for (int d = 0; d < D; d++) distance[k] += (p[d] - centres[k * D + d]) * (p[d] - centres[k * D + d]); }
    int best = 0;
    for (int k = 1; k < K; k++) if (distance[k] < distance[best]) best = k;
    label[t] = best;
}
template __global__ void assign<4, 3>(const float*, const float*, int*, int);
template __global__ void assign<10, 16>(const float*, const float*, int*, int);
template __global__ void assign<32, 32>(const float*, const float*, int*, int);

__global__ void any_dimension(const float* points, float* out, int dimensions, int n) {
    THREAD;
    float p[32], nearest = 1e30f;
    for (int d = 0; d < dimensions; d++) p[d] = points[t * dimensions + d];
    for (int j = 0; j < n; j++) { float s = 0; for (int d = 0; d < dimensions; d++) s += fabsf(p[d] - points[j * dimensions + d]); nearest = fminf(nearest, s); }
    out[t] = nearest;
}

template <int ITEMS> __global__ void thread_scan(const int* in, int* out, int n) {
    THREAD;
    int item[ITEMS];
    for (int i = 0; i < ITEMS; i++) { if (t * ITEMS + i >= n) break; item[i] = in[t * ITEMS + i]; }
    for (int i = 1; i < ITEMS; i++) item[i] += item[i - 1];
    for (int i = 0; i < ITEMS && t * ITEMS + i < n; i++) out[t * ITEMS + i] = item[i];
}
template __global__ void thread_scan<8>(const int*, int*, int);
template __global__ void thread_scan<48>(const int*, int*, int);

__global__ void strided_cache(const float* in, float* out, int columns) {
    float cached[32], sum = 0;
    int count = 0;
    for (int c = threadIdx.x; c < columns; c += blockDim.x) { cached[count] = in[blockIdx.x * columns + c]; sum += cached[count++]; }
    for (int c = threadIdx.x, i = 0; c < columns; c += blockDim.x, i++) out[blockIdx.x * columns + c] = cached[i] / sum;
}

__global__ void transposed_in_warp(float* io) {
    float row[8];
    for (int i = 0; i < 8; i++) row[i] = io[threadIdx.x * 8 + i];
    for (int i = 0; i < 8; i++) { int j = (i + threadIdx.x) & 7; row[j] = __shfl_xor_sync(~0u, row[j], i); }
    for (int i = 0; i < 8; i++) io[threadIdx.x * 8 + i] = row[i];
}

__global__ void double_buffered(const float* a, float* out, int n) {
    THREAD;
    float staged[2][8], sum = 0;
    for (int i = 0; i < 8; i++) staged[0][i] = a[t + i * n];
    for (int k = 1, now = 0; k < n; k++, now ^= 1)
        for (int i = 0; i < 8; i++) { staged[now ^ 1][i] = a[t + i * n + k]; sum += staged[now][i] * i; }
    out[t] = sum;
}

struct Vector { float e[3]; __device__ float operator[](int i) const { return e[i]; } };
__global__ void slabs(const Vector* origin, const Vector* bounds, int* axis, int n) {
    THREAD;
    Vector o = origin[t];
    int node = 0;
    while (node < n) node = 2 * node + 1 + (o[axis[node]] > bounds[node].e[0]);
    axis[n + t] = node;
}

__global__ void halves(const uint4* in, float* out) {
    THREAD;
    uint4 packed = in[t];
    const __half* h = reinterpret_cast<const __half*>(&packed);
    float s = 0;
    for (int i = 0; i < 8; i++) s += __half2float(h[i]);
    out[t] = s;
}

__global__ void walks_by_pointer(const float* in, float* out) {
    THREAD;
    float a[24], s = 0;
    for (float* p = a; p != a + 24; ++p) *p = in[t++];
    for (float v : a) s = s * s + v;
    out[t] = s;
}

__global__ void unravel(const float* in, float* out, const int* shape, int rank) {
    THREAD;
    int coordinate[8], rest = t, at = 0;
    for (int d = rank - 1; d >= 0; d--) { coordinate[d] = rest % shape[d]; rest /= shape[d]; }
    for (int d = 0; d < rank; d++) at += coordinate[shape[8 + d]] * shape[16 + d];
    out[t] = in[at];
}

__global__ void dct(float* io) {
    THREAD;
    float block[8][8], rows[8][8];
    for (int i = 0; i < 64; i++) block[i / 8][i % 8] = io[t * 64 + i];
    for (int y = 0; y < 8; y++) for (int u = 0; u < 8; u++) { rows[y][u] = 0; for (int x = 0; x < 8; x++) rows[y][u] += block[y][x] * cospif((2 * x + 1) * u / 16.0f); }
    for (int i = 0; i < 64; i++) io[t * 64 + i] = rows[i % 8][i / 8];
}

__global__ void guesses(const char* alphabet, unsigned* hashes, int length) {
    THREAD;
    char word[16] = {};
    for (int i = 0, rest = t; i < length; i++, rest /= 26) word[i] = alphabet[rest % 26];
    unsigned h = 5381;
    for (const char* c = word; *c; c++) h = h * 33 + *c;
    hashes[t] = h;
}
