// Kernels of many kinds, several of them short of registers.

template <int S>
__global__ void biquad_cascade(const float* in, const float* coefficients, float* out, int channels, int length) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    if (c >= channels) return;
    float k[S][5], z1[S] = {}, z2[S] = {};
    for (int s = 0; s < S; s++)
        for (int i = 0; i < 5; i++) k[s][i] = coefficients[(s * 5 + i) * channels + c];
    for (int n = 0; n < length; n++) {
        float x = in[n * channels + c];
#pragma unroll
        for (int s = 0; s < S; s++) {
            float y = k[s][0] * x + z1[s];
            z1[s] = k[s][1] * x - k[s][3] * y + z2[s], z2[s] = k[s][2] * x - k[s][4] * y, x = y;
        }
        out[n * channels + c] = x;
    }
}
template __global__ void biquad_cascade<2>(const float*, const float*, float*, int, int);
template __global__ void biquad_cascade<6>(const float*, const float*, float*, int, int);
template __global__ void biquad_cascade<12>(const float*, const float*, float*, int, int);

template <int N>
__global__ void matrix_power(float* matrices, int times) {
    float* m = matrices + (blockIdx.x * blockDim.x + threadIdx.x) * N * N;
    float a[N][N], p[N][N];
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) p[i][j] = a[i][j] = m[i * N + j];
    for (int t = 1; t < times; t++)
#pragma unroll
        for (int i = 0; i < N; i++) {
            float row[N] = {};
            for (int k = 0; k < N; k++)
                for (int j = 0; j < N; j++) row[j] += p[i][k] * a[k][j];
            for (int j = 0; j < N; j++) p[i][j] = row[j];
        }
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) m[i * N + j] = p[i][j];
}
template __global__ void matrix_power<3>(float*, int);
template __global__ void matrix_power<6>(float*, int);

template <int STEPS, int BLOCKS>
__global__ void __launch_bounds__(128, BLOCKS) binomial_tree(const float* spot, float* price, float up, float p, float strike) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    float v[STEPS + 1], s = spot[t];
#pragma unroll
    for (int i = 0; i <= STEPS; i++) v[i] = fmaxf(s - strike, 0.0f), s *= up;
#pragma unroll 1
    for (int step = 0; step < STEPS; step++)
#pragma unroll
        for (int i = 0; i < STEPS; i++) v[i] = p * v[i + 1] + (1 - p) * v[i];
    price[t] = v[0];
}
template __global__ void binomial_tree<48, 4>(const float*, float*, float, float, float);
template __global__ void binomial_tree<48, 12>(const float*, float*, float, float, float);
template __global__ void binomial_tree<96, 8>(const float*, float*, float, float, float);

template <int D>
__global__ void covariance(const float* samples, float* out, int n, int groups) {
    int g = blockIdx.x * blockDim.x + threadIdx.x;
    float sum[D * (D + 1) / 2] = {};
    for (int s = 0; s < n; s++) {
        float x[D];
        for (int d = 0; d < D; d++) x[d] = samples[(s * D + d) * groups + g];
        int at = 0;
#pragma unroll
        for (int i = 0; i < D; i++)
#pragma unroll
            for (int j = 0; j <= i; j++) sum[at++] += x[i] * x[j];
    }
    for (int i = 0; i < D * (D + 1) / 2; i++) out[i * groups + g] = sum[i];
}
template __global__ void covariance<4>(const float*, float*, int, int);
template __global__ void covariance<10>(const float*, float*, int, int);

template <int STATES>
__global__ void viterbi(const float* __restrict__ moves, const float* __restrict__ emit, const int* seen, float* best, int length) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    float score[STATES] = {}, next[STATES];
    for (int i = 0; i < length; i++) {
        int o = seen[t * length + i];
#pragma unroll
        for (int s = 0; s < STATES; s++) next[s] = fmaxf(score[s] + moves[2 * s], score[(s + STATES - 1) % STATES] + moves[2 * s + 1]) + emit[o * STATES + s];
        for (int s = 0; s < STATES; s++) score[s] = next[s];
    }
    best[t] = score[STATES - 1];
}
template __global__ void viterbi<6>(const float*, const float*, const int*, float*, int);
template __global__ void viterbi<24>(const float*, const float*, const int*, float*, int);

template <int DEGREE>
__global__ void moments(const double* x, double* out, int n) {
    double m[DEGREE] = {};
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
        double p = 1;
        for (int d = 0; d < DEGREE; d++) m[d] += p *= x[i];
    }
    for (int d = 0; d < DEGREE; d++) atomicAdd(&out[d], m[d]);
}
template __global__ void moments<4>(const double*, double*, int);
template __global__ void moments<32>(const double*, double*, int);

__global__ void sha1_blocks(const unsigned* message, unsigned* digest, int blocks) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned h[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
    for (int n = 0; n < blocks; n++) {
        unsigned w[16], a = h[0], b = h[1], c = h[2], d = h[3], e = h[4];
        for (int i = 0; i < 16; i++) w[i] = message[(t * blocks + n) * 16 + i];
#pragma unroll
        for (int i = 0; i < 80; i++) {
            if (i >= 16) { unsigned x = w[(i + 13) & 15] ^ w[(i + 8) & 15] ^ w[(i + 2) & 15] ^ w[i & 15]; w[i & 15] = x << 1 | x >> 31; }
            unsigned f = i < 20 ? ((b & c) | (~b & d)) + 0x5a827999 : i < 40 ? (b ^ c ^ d) + 0x6ed9eba1 : i < 60 ? ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc : (b ^ c ^ d) + 0xca62c1d6;
            unsigned next = (a << 5 | a >> 27) + f + e + w[i & 15];
            e = d, d = c, c = b << 30 | b >> 2, b = a, a = next;
        }
        h[0] += a, h[1] += b, h[2] += c, h[3] += d, h[4] += e;
    }
    for (int i = 0; i < 5; i++) digest[t * 5 + i] = h[i];
}

__global__ void skinning(const float3* rest, const int4* joints, const float4* weights, const float* bones, float3* posed, int n) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= n) return;
    int4 j = joints[t];
    float4 w = weights[t];
    float m[12];
    for (int i = 0; i < 12; i++) m[i] = w.x * bones[j.x * 12 + i] + w.y * bones[j.y * 12 + i] + w.z * bones[j.z * 12 + i] + w.w * bones[j.w * 12 + i];
    float3 p = rest[t];
    posed[t] = make_float3(m[0] * p.x + m[1] * p.y + m[2] * p.z + m[3], m[4] * p.x + m[5] * p.y + m[6] * p.z + m[7], m[8] * p.x + m[9] * p.y + m[10] * p.z + m[11]);
}

__global__ void back_projection(const float* sinogram, const float2* directions, float* image, int size, int angles, int bins, bool interpolate) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= size || y >= size) return;
    float sum = 0;
    for (int a = 0; a < angles; a++) {
        float s = (x - size / 2) * directions[a].x + (y - size / 2) * directions[a].y + bins / 2;
        int b = (int)s;
        if (interpolate) sum += sinogram[a * bins + b] * (b + 1 - s) + sinogram[a * bins + b + 1] * (s - b);
        else sum += sinogram[a * bins + b];
    }
    image[y * size + x] = sum;
}

__global__ void max_pool(const float* in, float* out, int* where, int channels, int h, int w, int k, int stride) {
    int oh = (h - k) / stride + 1, ow = (w - k) / stride + 1, t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= channels * oh * ow) return;
    int x = t % ow * stride, y = t / ow % oh * stride, c = t / (ow * oh), at = 0;
    float best = -1e30f;
    for (int j = 0; j < k; j++)
        for (int i = 0; i < k; i++) {
            int p = (c * h + y + j) * w + x + i;
            if (in[p] > best) best = in[p], at = p;
        }
    out[t] = best;
    if (where) where[t] = at;
}

__global__ void page_rank(const int* starts, const int* sources, const float* rank, const int* degree, float* next, float* change, int n, float damping) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= n) return;
    float sum = 0;
    for (int e = starts[v]; e < starts[v + 1]; e++) sum += rank[sources[e]] / degree[sources[e]];
    next[v] = (1 - damping) / n + damping * sum;
    atomicAdd(change, fabsf(next[v] - rank[v]));
}

__global__ void lstm_gates(const float* gates, float* cell, float* hidden, int width, int batch) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= width * batch) return;
    const float* g = gates + t / width * 4 * width + t % width;
    auto sigmoid = [](float x) { return 1 / (1 + expf(-x)); };
    cell[t] = sigmoid(g[width]) * cell[t] + sigmoid(g[0]) * tanhf(g[2 * width]);
    hidden[t] = sigmoid(g[3 * width]) * tanhf(cell[t]);
}

__global__ void sphere_tracing(const float4* spheres, float* depth, int count, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float dx = (x - width / 2.0f) / height, dy = (y - height / 2.0f) / height, dz = rsqrtf(dx * dx + dy * dy + 1), t = 0;
    dx *= dz, dy *= dz;
    for (int step = 0; step < 64; step++) {
        float nearest = 1e9f;
        for (int i = 0; i < count; i++) {
            float4 s = spheres[i];
            float a = dx * t - s.x, b = dy * t - s.y, c = dz * t - s.z;
            nearest = fminf(nearest, sqrtf(a * a + b * b + c * c) - s.w);
        }
        if (nearest < 1e-3f || t > 100) break;
        t += nearest;
    }
    depth[y * width + x] = t;
}

template <int ROWS>
__global__ void life_bits(unsigned* boards, int count, int generations) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned row[ROWS];
    for (int r = 0; r < ROWS; r++) row[r] = boards[r * count + t];
    for (int g = 0; g < generations; g++) {
        unsigned above = 0;
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            unsigned me = row[r], below = r + 1 < ROWS ? row[r + 1] : 0, ones = 0, twos = 0, many = 0;
            unsigned around[8] = {above << 1, above, above >> 1, me << 1, me >> 1, below << 1, below, below >> 1};
            for (unsigned n : around) many |= twos & ones & n, twos ^= ones & n, ones ^= n;
            row[r] = twos & ~many & (ones | me), above = me;
        }
    }
    for (int r = 0; r < ROWS; r++) boards[r * count + t] = row[r];
}
template __global__ void life_bits<8>(unsigned*, int, int);
template __global__ void life_bits<32>(unsigned*, int, int);

template <int ITEMS>
__global__ void segment_scan(const int* in, int* out, int* totals) {
    __shared__ int warps[8];
    int v[ITEMS], base = (blockIdx.x * 256 + threadIdx.x) * ITEMS, lane = threadIdx.x & 31;
    for (int i = 0; i < ITEMS; i++) v[i] = in[base + i] + (i ? v[i - 1] : 0);
    int sum = v[ITEMS - 1];
    for (int d = 1; d < 32; d *= 2) { int o = __shfl_up_sync(~0u, sum, d); if (lane >= d) sum += o; }
    if (lane == 31) warps[threadIdx.x / 32] = sum;
    __syncthreads();
    for (int w = 0; w < threadIdx.x / 32; w++) sum += warps[w];
    for (int i = 0; i < ITEMS; i++) out[base + i] = v[i] + sum - v[ITEMS - 1];
    if (threadIdx.x == 255) totals[blockIdx.x] = sum;
}
template __global__ void segment_scan<4>(const int*, int*, int*);
template __global__ void segment_scan<40>(const int*, int*, int*);

__global__ void newton_fractal(int* root, int width, int limit, double scale) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, n = 0;
    double re = (x - width / 2) * scale, im = (y - width / 2) * scale;
    for (; n < limit; n++) {
        double r2 = re * re - im * im, i2 = 2 * re * im, fr = r2 * re - i2 * im - 1, fi = r2 * im + i2 * re, d = 3 * (r2 * r2 + i2 * i2);
        if (fr * fr + fi * fi < 1e-12) break;
        re -= (fr * r2 + fi * i2) / d, im -= (fi * r2 - fr * i2) / d;
    }
    root[y * width + x] = n * 4 + (re > 0 ? 0 : im > 0 ? 1 : 2);
}

__global__ void ell_product(const int* columns, const double* values, const double* x, double* y, int rows, int width, double alpha, double beta) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows) return;
    double sum = 0;
    for (int k = 0; k < width; k++) {
        int c = columns[k * rows + r];
        if (c >= 0) sum += values[k * rows + r] * x[c];
    }
    y[r] = beta == 0 ? alpha * sum : alpha * sum + beta * y[r];
}
