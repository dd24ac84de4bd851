// Particles with vector operators, structures of arrays, callbacks and a device-side allocator.
#include <cassert>
#include <cmath>
#include <cstdio>
#include <chrono>
#include <complex>
#include <cuComplex.h>
#include <iostream>
#include <numeric>
#include <valarray>
#include <vector>

template <class T> struct ManagedAllocator {
    typedef T value_type;
    ManagedAllocator() = default;
    template <class U> constexpr ManagedAllocator(const ManagedAllocator<U>&) noexcept {}
    T* allocate(std::size_t n) { T* p = nullptr; if (cudaMallocManaged(&p, n * sizeof(T)) != cudaSuccess) throw std::bad_alloc(); return p; }
    void deallocate(T* p, std::size_t) noexcept { cudaFree(p); }
};
template <class T> using managed_vector = std::vector<T, ManagedAllocator<T>>;

struct Timer {
    using clock = std::chrono::steady_clock;
    std::chrono::time_point<clock> start = clock::now();
    template <class Unit = std::chrono::microseconds> typename Unit::rep elapsed() const { return std::chrono::duration_cast<Unit>(clock::now() - start).count(); }
};
struct __align__(16) Body { float3 position; float mass; };
inline __host__ __device__ float3 operator-(float3 a, float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline __host__ __device__ void operator+=(float3& a, const float3& b) { a.x += b.x, a.y += b.y, a.z += b.z; }

template <class T> struct Stack {
    T* items; int top = 0;
    __device__ explicit Stack(int n) : items(static_cast<T*>(malloc(n * sizeof(T)))) { assert(items != NULL); }
    __device__ ~Stack() { free(items); }
    __device__ Stack& operator<<(T x) { items[top++] = x; return *this; }
};
__global__ void forces(const Body* __restrict__ bodies, float3* out, const __grid_constant__ int n) {
    Stack<int> close(n);
    float3 f = make_float3(0, 0, 0);
    for (int j = 0; j < n; j++) {
        float3 r = bodies[j].position - bodies[threadIdx.x].position;
        float inv = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + 0.1f), s = bodies[j].mass * inv * inv * inv;
        f += float3{r.x * s, r.y * s, r.z * s};
        if (inv > 0.4f) close << j;
    }
    out[threadIdx.x] = {f.x, std::hypot(f.y, f.z), float(close.top)};
}
__global__ void dft(const cuDoubleComplex* in, cuDoubleComplex* out, int n) {
    cuDoubleComplex sum = make_cuDoubleComplex(0, 0), w;
    for (int t = 0; t < n; t++) { sincospi(-2.0 * t * threadIdx.x / n, &w.y, &w.x); sum = cuCadd(sum, cuCmul(in[t], w)); }
    out[threadIdx.x] = sum;
}

auto main() -> int {
    Timer timer;
    managed_vector<Body> bodies;
    for (int i = 0; i < 12; i++) bodies.push_back({{std::cos(i * 1.f) * i, std::sin(i * 1.f), i / 4.f}, 1.f + i % 3});
    managed_vector<float3> out(bodies.size());
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20);
    forces<<<1, bodies.size()>>>(bodies.data(), out.data(), bodies.size());
    cudaDeviceSynchronize();
    std::valarray<float> xs(out.size());
    for (size_t i = 0; i < out.size(); i++) xs[i] = out[i].x;
    std::cout << std::abs(xs * 2.0f).max() << ' ' << out.back().y << ' '
              << std::accumulate(out.begin(), out.end(), 0, [](int n, const float3& f) { return n + f.z; }) << std::endl;

    managed_vector<std::complex<double>> signal(8), spectrum(8);
    for (int t = 0; t < 8; t++) signal[t] = std::polar(1.0 + t % 2, M_PI * t / 4) + 0.5;
    dft<<<1, 8>>>(reinterpret_cast<cuDoubleComplex*>(signal.data()), reinterpret_cast<cuDoubleComplex*>(spectrum.data()), 8);
    cudaDeviceSynchronize();
    for (auto& z : spectrum) std::printf("%.2f ", std::abs(z));
    std::cout << (timer.elapsed() >= 0) << '\n';
}
