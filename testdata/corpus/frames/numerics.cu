// Small dense algebra, filters and recurrences in private arrays.
#define ARGS const float* in, float* out, int n
#define THREAD int t = blockIdx.x * blockDim.x + threadIdx.x
#define SIZES(k, a, b, c, d, e) template __global__ void k<a>(ARGS); template __global__ void k<b>(ARGS); template __global__ void k<c>(ARGS); \
    template __global__ void k<d>(ARGS); template __global__ void k<e>(ARGS);

template <int N> __global__ void product(ARGS) {
    THREAD;
    float a[N][N], b[N][N], c[N][N];
    for (int i = 0; i < N; i++) for (int j = 0; j < N; j++) { a[i][j] = in[(i * N + j) * n + t]; b[i][j] = out[(i * N + j) * n + t]; }
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            c[i][j] = 0;
            for (int k = 0; k < N; k++) c[i][j] += a[i][k] * b[k][j];
        }
    for (int i = 0; i < N; i++) for (int j = 0; j < N; j++) out[(i * N + j) * n + t] = c[i][j];
}
SIZES(product, 3, 4, 6, 8, 16)

template <int N> __global__ void cholesky(ARGS) {
    THREAD;
    float a[N][N], trace = 0;
    for (int i = 0; i < N; i++) for (int j = 0; j <= i; j++) a[i][j] = in[(i * N + j) * n + t];
    for (int j = 0; j < N; j++) {
        for (int k = 0; k < j; k++) a[j][j] -= a[j][k] * a[j][k];
        a[j][j] = sqrtf(a[j][j]);
        for (int i = j + 1; i < N; i++) {
            for (int k = 0; k < j; k++) a[i][j] -= a[i][k] * a[j][k];
            a[i][j] /= a[j][j];
        }
        trace += a[j][j];
    }
    out[t] = trace;
}
SIZES(cholesky, 3, 4, 6, 8, 12)

template <int N> __global__ void gauss(ARGS) {
    THREAD;
    float a[N][N + 1], x[N];
    for (int i = 0; i < N; i++) for (int j = 0; j <= N; j++) a[i][j] = in[(i * (N + 1) + j) * n + t];
    for (int k = 0; k < N; k++)
        for (int i = k + 1; i < N; i++) {
            float factor = a[i][k] / a[k][k];
            for (int j = k; j <= N; j++) a[i][j] -= factor * a[k][j];
        }
    for (int i = N - 1; i >= 0; i--) {
        float s = a[i][N];
        for (int j = i + 1; j < N; j++) s -= a[i][j] * x[j];
        x[i] = s / a[i][i];
    }
    for (int i = 0; i < N; i++) out[i * n + t] = x[i];
}
SIZES(gauss, 3, 4, 6, 8, 12)

template <int N> __global__ void tridiagonal(ARGS) {
    THREAD;
    float c[N], d[N];
    c[0] = 1 / in[t]; d[0] = out[t] / in[t];
    for (int i = 1; i < N; i++) {
        float m = 1 / (in[i * n + t] - c[i - 1]);
        c[i] = m; d[i] = (out[i * n + t] - d[i - 1]) * m;
    }
    for (int i = N - 2; i >= 0; i--) d[i] -= c[i] * d[i + 1];
    for (int i = 0; i < N; i++) out[i * n + t] = d[i];
}
SIZES(tridiagonal, 8, 32, 64, 100, 256)

template <int N> __global__ void ring_filter(ARGS) {
    THREAD;
    float window[N] = {};
    for (int p = 0; p < n; p++) {
        window[p % N] = in[p * n + t];
        float sum = 0;
        for (int i = 0; i < N; i++) sum += window[i] * (i + 1);
        out[p * n + t] = sum;
    }
}
SIZES(ring_filter, 3, 4, 8, 16, 48)

template <int N> __global__ void running_mean(ARGS) {
    THREAD;
    float window[N] = {}, sum = 0;
    int head = 0;
    for (int p = 0; p < n; p++) {
        float v = in[p * n + t];
        sum += v - window[head];
        window[head] = v;
        head = head + 1 == N ? 0 : head + 1;
        out[p * n + t] = sum / N;
    }
}
SIZES(running_mean, 3, 4, 8, 16, 48)

template <int N> __global__ void shift_filter(ARGS) {
    THREAD;
    float window[N] = {};
    for (int p = 0; p < n; p++) {
        for (int i = N - 1; i > 0; i--) window[i] = window[i - 1];
        window[0] = in[p * n + t];
        float sum = 0;
        for (int i = 0; i < N; i++) sum += window[i] * (i + 1);
        out[p * n + t] = sum;
    }
}
SIZES(shift_filter, 4, 16, 64, 128, 200)

template <int N> __global__ void casteljau(ARGS) {
    THREAD;
    float p[N], u = out[t];
    for (int i = 0; i < N; i++) p[i] = in[i];
    for (int r = 1; r < N; r++) for (int i = 0; i < N - r; i++) p[i] += u * (p[i + 1] - p[i]);
    out[t] = p[0];
}
SIZES(casteljau, 4, 8, 16, 32, 64)

template <int N> __global__ void horner_to(ARGS) {
    THREAD;
    float c[N], x = out[t], y = 0;
    for (int i = 0; i < N; i++) c[i] = in[i] * x;
    for (int i = n; i >= 0; i--) y = y * x + c[i];
    out[t] = y;
}
SIZES(horner_to, 4, 8, 12, 16, 32)

template <int N> __global__ void interpolate(ARGS) {
    THREAD;
    float knot[N], x = out[t];
    for (int i = 0; i < N; i++) knot[i] = in[i * n + t];
    int k = min(max((int)x, 0), N - 2);
    out[t] = knot[k] + (x - k) * (knot[k + 1] - knot[k]);
}
SIZES(interpolate, 4, 16, 32, 64, 128)

template <int N> __global__ void interpolate_double(ARGS) {
    THREAD;
    double knot[N], x = out[t];
    for (int i = 0; i < N; i++) knot[i] = in[i * n + t];
    out[t] = knot[min(max((int)x, 0), N - 1)];
}
SIZES(interpolate_double, 2, 4, 8, 16, 32)

template <int N> __global__ void edit_distance(ARGS) {
    THREAD;
    int row[N + 1];
    for (int j = 0; j <= N; j++) row[j] = j;
    for (int i = 1; i <= n; i++) {
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= N; j++) {
            int above = row[j];
            row[j] = min(min(above, row[j - 1]) + 1, diagonal + (in[i * n + t] != in[j]));
            diagonal = above;
        }
    }
    out[t] = row[N];
}
SIZES(edit_distance, 8, 32, 64, 100, 200)

template <int N> __global__ void network(ARGS) {
    THREAD;
    float x[N], hidden[N];
    for (int i = 0; i < N; i++) x[i] = out[i * n + t];
    for (int layer = 0; layer < n; layer++) {
        for (int i = 0; i < N; i++) {
            float s = 0;
            for (int j = 0; j < N; j++) s += in[(layer * N + i) * N + j] * x[j];
            hidden[i] = tanhf(s);
        }
        for (int i = 0; i < N; i++) x[i] = hidden[i];
    }
    for (int i = 0; i < N; i++) out[i * n + t] = x[i];
}
SIZES(network, 4, 8, 16, 32, 64)

template <int N> __global__ void softmax(ARGS) {
    THREAD;
    float v[N], most = -1e30f, sum = 0;
    for (int i = 0; i < N; i++) { v[i] = in[i * n + t]; most = fmaxf(most, v[i]); }
    for (int i = 0; i < N; i++) { v[i] = expf(v[i] - most); sum += v[i]; }
    for (int i = 0; i < N; i++) out[i * n + t] = v[i] / sum;
}
SIZES(softmax, 10, 32, 64, 128, 256)

template <int N> __global__ void spectrum(ARGS) {
    THREAD;
    float re[N], im[N];
    for (int i = 0; i < N; i++) { re[i] = in[i * n + t]; im[i] = 0; }
    for (int span = 1; span < N; span *= 2)
        for (int start = 0; start < N; start += 2 * span)
            for (int k = 0; k < span; k++) {
                float c = __cosf(3.14159265f * k / span), s = __sinf(3.14159265f * k / span);
                int a = start + k, b = a + span;
                float x = c * re[b] + s * im[b], y = c * im[b] - s * re[b];
                re[b] = re[a] - x; im[b] = im[a] - y; re[a] += x; im[a] += y;
            }
    for (int i = 0; i < N; i++) out[i * n + t] = re[i] * re[i] + im[i] * im[i];
}
SIZES(spectrum, 4, 8, 16, 32, 64)

template <int N> __global__ void oscillators(ARGS) {
    THREAD;
    float phase[N];
    for (int i = 0; i < N; i++) phase[i] = in[i * n + t];
    for (int s = 0; s < n; s++) for (int i = 0; i < N; i++) phase[i] += 0.1f * sinf(phase[(i + 1) % N] - phase[i]);
    for (int i = 0; i < N; i++) out[i * n + t] = phase[i];
}
SIZES(oscillators, 2, 4, 8, 16, 32)

template <int N> __global__ void long_multiply(ARGS) {
    THREAD;
    unsigned a[N], r[2 * N] = {};
    for (int i = 0; i < N; i++) a[i] = __float_as_uint(in[i * n + t]);
    for (int i = 0; i < N; i++) {
        unsigned long long carry = 0;
        for (int j = 0; j < N; j++) { carry += (unsigned long long)a[i] * a[j] + r[i + j]; r[i + j] = carry; carry >>= 32; }
        r[i + N] = carry;
    }
    for (int i = 0; i < 2 * N; i++) out[i * n + t] = r[i];
}
SIZES(long_multiply, 4, 8, 12, 16, 32)

template <int N> __global__ void bodies(ARGS) {
    THREAD;
    float3 p[N], v[N];
    for (int i = 0; i < N; i++) { p[i] = make_float3(in[i * n + t], i, 0); v[i] = make_float3(0, 0, 0); }
    for (int s = 0; s < n; s++) {
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) {
                float x = p[j].x - p[i].x, y = p[j].y - p[i].y, z = p[j].z - p[i].z, r = rsqrtf(x * x + y * y + z * z + 0.1f);
                v[i].x += x * r * r * r; v[i].y += y * r * r * r; v[i].z += z * r * r * r;
            }
        for (int i = 0; i < N; i++) { p[i].x += v[i].x; p[i].y += v[i].y; p[i].z += v[i].z; }
    }
    out[t] = p[0].x + p[N - 1].y;
}
SIZES(bodies, 3, 5, 8, 12, 16)
