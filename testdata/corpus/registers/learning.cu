// Kernels of machine learning and of image and signal processing.

template <int H>
__global__ void tiny_mlp(const float* __restrict__ in, const float* __restrict__ weights, float* out, int layers) {
    __shared__ float w[H * H];
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    float x[H], y[H];
    for (int i = 0; i < H; i++) x[i] = in[t * H + i];
    for (int l = 0; l < layers; l++) {
        __syncthreads();
        for (int i = threadIdx.x; i < H * H; i += blockDim.x) w[i] = weights[l * H * H + i];
        __syncthreads();
#pragma unroll
        for (int o = 0; o < H; o++) {
            y[o] = 0;
#pragma unroll
            for (int i = 0; i < H; i++) y[o] += w[o * H + i] * x[i];
        }
        for (int i = 0; i < H; i++) x[i] = fmaxf(y[i], 0.0f);
    }
    for (int i = 0; i < H; i++) out[t * H + i] = x[i];
}
template __global__ void tiny_mlp<8>(const float*, const float*, float*, int);
template __global__ void tiny_mlp<24>(const float*, const float*, float*, int);

template <int D>
__global__ void attention_row(const float* q, const float* k, const float* v, float* out, int n, float scale) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    float query[D], acc[D], top = -1e30f, total = 0;
    for (int d = 0; d < D; d++) query[d] = q[row * D + d] * scale, acc[d] = 0;
    for (int j = 0; j < n; j++) {
        float s = 0;
        for (int d = 0; d < D; d++) s += query[d] * k[j * D + d];
        float m = fmaxf(top, s), old = __expf(top - m), p = __expf(s - m);
        total = total * old + p, top = m;
        for (int d = 0; d < D; d++) acc[d] = acc[d] * old + p * v[j * D + d];
    }
    for (int d = 0; d < D; d++) out[row * D + d] = acc[d] / total;
}
template __global__ void attention_row<16>(const float*, const float*, const float*, float*, int, float);
template __global__ void attention_row<48>(const float*, const float*, const float*, float*, int, float);

template <int TAPS, int BLOCKS>
__global__ void __launch_bounds__(256, BLOCKS) fir_stream(const float* in, const float* taps, float* out, int channels, int length) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    float h[TAPS], line[TAPS] = {};
    for (int i = 0; i < TAPS; i++) h[i] = taps[i * channels + c];
    for (int s = 0; s < length; s++) {
        for (int i = TAPS - 1; i > 0; i--) line[i] = line[i - 1];
        line[0] = in[s * channels + c];
        float sum = 0;
        for (int i = 0; i < TAPS; i++) sum += h[i] * line[i];
        out[s * channels + c] = sum;
    }
}
template __global__ void fir_stream<8, 4>(const float*, const float*, float*, int, int);
template __global__ void fir_stream<32, 2>(const float*, const float*, float*, int, int);
template __global__ void fir_stream<32, 4>(const float*, const float*, float*, int, int);

template <int K>
__global__ void top_k(const float* scores, float* best, int* where, int rows, int n) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows) return;
    float value[K];
    int index[K];
    for (int i = 0; i < K; i++) value[i] = -1e30f, index[i] = -1;
    for (int j = 0; j < n; j++) {
        float s = scores[j * rows + r];
        int at = j;
#pragma unroll
        for (int i = 0; i < K; i++)
            if (s > value[i]) {
                float held = value[i];
                int was = index[i];
                value[i] = s, index[i] = at, s = held, at = was;
            }
    }
    for (int i = 0; i < K; i++) best[r * K + i] = value[i], where[r * K + i] = index[i];
}
template __global__ void top_k<4>(const float*, float*, int*, int, int);
template __global__ void top_k<20>(const float*, float*, int*, int, int);

__global__ void bias_activation(float* x, const float* bias, int rows, int columns, int kind) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    if (c >= columns) return;
    for (int r = 0; r < rows; r++) {
        float v = x[r * columns + c];
        if (bias) v += bias[c];
        if (kind == 1) v = fmaxf(v, 0.0f);
        else if (kind == 2) v = tanhf(v);
        x[r * columns + c] = v;
    }
}

__global__ void gemv_either_way(const float* a, const float* x, float* y, int m, int n, bool transposed) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= m) return;
    float sum = 0;
    for (int j = 0; j < n; j++) {
        if (transposed) sum += a[j * m + i] * x[j];
        else sum += a[i * n + j] * x[j];
    }
    y[i] = sum;
}

template <int OUT>
__global__ void conv3x3_channels(const float* __restrict__ in, const float* __restrict__ w, float* __restrict__ out, int channels, int height, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width - 2 || y >= height - 2) return;
    float acc[OUT] = {};
    for (int c = 0; c < channels; c++) {
        float patch[9];
        for (int i = 0; i < 9; i++) patch[i] = in[(c * height + y + i / 3) * width + x + i % 3];
#pragma unroll
        for (int o = 0; o < OUT; o++)
            for (int i = 0; i < 9; i++) acc[o] += patch[i] * w[(c * OUT + o) * 9 + i];
    }
    for (int o = 0; o < OUT; o++) out[(o * height + y) * width + x] = acc[o];
}
template __global__ void conv3x3_channels<4>(const float*, const float*, float*, int, int, int);
template __global__ void conv3x3_channels<32>(const float*, const float*, float*, int, int, int);

__global__ void median5x5(const unsigned char* in, unsigned char* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int v[25];
    for (int i = 0; i < 25; i++) v[i] = in[min(max(y + i / 5 - 2, 0), height - 1) * width + min(max(x + i % 5 - 2, 0), width - 1)];
#pragma unroll
    for (int i = 0; i < 13; i++)
#pragma unroll
        for (int j = i + 1; j < 25; j++) {
            int low = min(v[i], v[j]);
            v[j] = max(v[i], v[j]), v[i] = low;
        }
    out[y * width + x] = v[12];
}

__global__ void adam(float* p, const float* g, float* m, float* v, size_t n, float rate, float b1, float b2, float c1, float c2, float decay) {
    for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += (size_t)gridDim.x * blockDim.x) {
        float grad = g[i];
        if (decay != 0) grad += decay * p[i];
        m[i] = b1 * m[i] + (1 - b1) * grad;
        v[i] = b2 * v[i] + (1 - b2) * grad * grad;
        p[i] -= rate * (m[i] / c1) / (sqrtf(v[i] / c2) + 1e-8f);
    }
}

template <int ITEMS>
__global__ void rms_norm(const float4* in, const float4* gain, float4* out) {
    float4 v[ITEMS];
    float sum = 0;
    int lane = threadIdx.x % 32, row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    for (int i = 0; i < ITEMS; i++) {
        v[i] = in[(row * ITEMS + i) * 32 + lane];
        sum += v[i].x * v[i].x + v[i].y * v[i].y + v[i].z * v[i].z + v[i].w * v[i].w;
    }
    for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
    float s = rsqrtf(sum / (128 * ITEMS) + 1e-5f);
    for (int i = 0; i < ITEMS; i++) {
        float4 g = gain[i * 32 + lane];
        out[(row * ITEMS + i) * 32 + lane] = make_float4(v[i].x * s * g.x, v[i].y * s * g.y, v[i].z * s * g.z, v[i].w * s * g.w);
    }
}
template __global__ void rms_norm<2>(const float4*, const float4*, float4*);
template __global__ void rms_norm<12>(const float4*, const float4*, float4*);

__global__ void bilinear_resize(const uchar4* in, uchar4* out, int w, int h, int ow, int oh) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= ow || y >= oh) return;
    float fx = (x + 0.5f) * w / ow - 0.5f, fy = (y + 0.5f) * h / oh - 0.5f;
    int x0 = max((int)floorf(fx), 0), y0 = max((int)floorf(fy), 0), x1 = min(x0 + 1, w - 1), y1 = min(y0 + 1, h - 1);
    float u = fx - x0, v = fy - y0;
    uchar4 a = in[y0 * w + x0], b = in[y0 * w + x1], c = in[y1 * w + x0], d = in[y1 * w + x1];
    auto mix = [=](float p, float q, float r, float s) { return (unsigned char)((p + (q - p) * u) * (1 - v) + (r + (s - r) * u) * v + 0.5f); };
    out[y * ow + x] = make_uchar4(mix(a.x, b.x, c.x, d.x), mix(a.y, b.y, c.y, d.y), mix(a.z, b.z, c.z, d.z), 255);
}

__global__ void block_matching(const unsigned char* left, const unsigned char* right, int* disparity, int width, int radius, int range) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, best = 1 << 30, at = 0;
    for (int d = 0; d < range; d++) {
        int cost = 0;
        for (int j = -radius; j <= radius; j++)
            for (int i = -radius; i <= radius; i++) cost += abs(left[(y + j) * width + x + i] - right[(y + j) * width + x + i - d]);
        if (cost < best) best = cost, at = d;
    }
    disparity[y * width + x] = at;
}

template <int N>
__global__ void hadamard(float* data, int count) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    float v[N];
#pragma unroll
    for (int i = 0; i < N; i++) v[i] = data[i * count + t];
#pragma unroll
    for (int span = 1; span < N; span *= 2)
#pragma unroll
        for (int i = 0; i < N; i++)
            if (!(i & span)) {
                float a = v[i], b = v[i + span];
                v[i] = a + b, v[i + span] = a - b;
            }
#pragma unroll
    for (int i = 0; i < N; i++) data[i * count + t] = v[i];
}
template __global__ void hadamard<16>(float*, int);
template __global__ void hadamard<64>(float*, int);
