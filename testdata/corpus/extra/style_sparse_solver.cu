// Conjugate gradients on a sparse matrix, with scalars that stay on the device.
#include <cassert>
#include <cmath>
#include <cstdio>
#include <map>
#include <tuple>
#include <vector>

template <typename V, typename I = int> struct Csr { I rows; I *start, *column; V* value; };
template <typename T> T* upload(const std::vector<T>& v) { void* p; cudaMalloc(&p, sizeof(T) * v.size()); cudaMemcpy(p, v.data(), sizeof(T) * v.size(), cudaMemcpyHostToDevice); return static_cast<T*>(p); }

template <unsigned Lanes, typename V, typename I> __global__ void spmv(Csr<V, I> m, const V* x, V* y) {
    const I row = (blockIdx.x * blockDim.x + threadIdx.x) / Lanes, lane = threadIdx.x & (Lanes - 1);
    V sum = 0;
    if (row < m.rows) for (I k = m.start[row] + lane; k < m.start[row + 1]; k += Lanes) sum = fma(m.value[k], __ldg(x + m.column[k]), sum);
    for (unsigned d = Lanes >> 1; d; d >>= 1) sum += __shfl_down_sync(~0, sum, d, Lanes);
    if (row < m.rows && !lane) y[row] = sum;
}
template <unsigned Block, typename V> __device__ void lastWarp(volatile V* s, unsigned t) {
    for (unsigned d = Block < 64 ? Block / 2 : 32; d; d /= 2) { V v = s[t] + s[t + d]; __syncwarp(); s[t] = v; __syncwarp(); }
}
template <typename V> __global__ void dot(const V* a, const V* b, V* out) {
    __shared__ V s[64];
    s[threadIdx.x] = a[threadIdx.x] * b[threadIdx.x];
    __syncthreads();
    if (threadIdx.x < 32) lastWarp<64>(s, threadIdx.x);
    if (threadIdx.x == 0) *out = s[0];
}
template <typename V> __global__ void axpy(V sign, const V* top, const V* bottom, const V* x, const V* y, V* out) { out[threadIdx.x] = y[threadIdx.x] + sign * *top / *bottom * x[threadIdx.x]; }

int main() {
    using V = double;
    const int side = 8, n = side * side;
    std::map<std::pair<int, int>, V> entries;
    for (int i = 0; i < n; i++) {
        entries[{i, i}] = 4;
        for (int j : {i % side ? i - 1 : -1, i - side}) if (j >= 0) entries[std::make_pair(i, j)] = entries[{j, i}] = -1;
    }
    std::vector<int> start(n + 1), column; std::vector<V> value;
    for (const auto& [at, v] : entries) { int i, j; std::tie(i, j) = at; column.push_back(j); value.push_back(v); start[i + 1] = column.size(); }
    Csr<V> m{n, upload(start), upload(column), upload(value)};
    V *x = upload(std::vector<V>(n)), *r = upload(std::vector<V>(n, 1)), *p = upload(std::vector<V>(n, 1)), *q = upload(std::vector<V>(n)), *s = upload<V>({0, 0, 0});
    V residual = n, middle;
    int rounds = 0;
    dot<<<1, n>>>(r, r, s);
    for (; std::sqrt(residual) > 1e-3; rounds++) {
        V *old = s + rounds % 2, *now = s + 1 - rounds % 2;
        spmv<4><<<n * 4 / 128, 128>>>(m, p, q);
        dot<<<1, n>>>(p, q, s + 2);
        axpy<V><<<1, n>>>(1, old, s + 2, p, x, x);
        axpy<V><<<1, n>>>(-1, old, s + 2, q, r, r);
        dot<<<1, n>>>(r, r, now);
        axpy<<<1, n>>>(1.0, now, old, p, r, p);
        cudaMemcpy(&residual, now, sizeof(V), cudaMemcpyDeviceToHost);
        assert(std::isfinite(residual));
    }
    cudaMemcpy(&middle, &x[n / 2 + side / 2], sizeof(V), cudaMemcpyDeviceToHost);
    printf("%d rounds, middle %.4f\n", rounds, middle);
}
