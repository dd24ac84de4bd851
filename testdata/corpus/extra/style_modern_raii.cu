// Owning wrappers, exceptions, traits and dispatch on template parameters.
#include <algorithm>
#include <cassert>
#include <chrono>
#include <cstdint>
#include <functional>
#include <iomanip>
#include <iostream>
#include <memory>
#include <random>
#include <sstream>
#include <stdexcept>
#include <type_traits>
#include <typeinfo>
#include <vector>

namespace gpu::detail {
class Error : public std::runtime_error {
public:
    Error(cudaError_t code, const std::string& where) : std::runtime_error{where + ": " + cudaGetErrorString(code)}, code_{code} {}
    [[nodiscard]] cudaError_t code() const noexcept { return code_; }
private:
    cudaError_t code_;
};
inline void check(cudaError_t e, char const* where) { if (e != cudaSuccess) throw Error{e, where}; }
struct Free { void operator()(void* p) const noexcept { cudaFree(p); } };
}

namespace gpu {
template <typename T> class Buffer {
    static_assert(std::is_trivially_copyable<T>::value, "a buffer is copied by bytes");
    std::unique_ptr<T[], detail::Free> data_;
    std::size_t size_{0U};
public:
    explicit Buffer(std::size_t n) : size_{n} {
        T* raw{nullptr};
        detail::check(cudaMalloc(&raw, n * sizeof(T)), __func__);
        data_.reset(raw);
    }
    Buffer(std::vector<T> const& v) : Buffer(v.size()) { detail::check(cudaMemcpy(get(), v.data(), bytes(), cudaMemcpyHostToDevice), "upload"); }
    Buffer(Buffer&&) noexcept = default;
    Buffer& operator=(Buffer const&) = delete;
    T* get() const { return data_.get(); }
    auto bytes() const -> std::size_t { return size_ * sizeof(T); }
    explicit operator std::vector<T>() const {
        std::vector<T> v(size_);
        detail::check(cudaMemcpy(&v[0], get(), bytes(), cudaMemcpyDeviceToHost), "download");
        return v;
    }
};

template <typename T> struct Range {
    struct iterator {
        T at, step;
        __device__ T operator*() const { return at; }
        __device__ iterator& operator++() { at += step; return *this; }
        __device__ bool operator!=(iterator const& end) const { return at < end.at; }
    };
    T n;
    __device__ iterator begin() const { return {T(blockIdx.x * blockDim.x + threadIdx.x), T(gridDim.x * blockDim.x)}; }
    __device__ iterator end() const { return {n, 0}; }
};
template <typename T> struct Shared { __device__ operator T*() { extern __shared__ __align__(16) unsigned char raw[]; return reinterpret_cast<T*>(raw); } };
}

enum class Op : std::uint8_t { Sum, Max };
template <typename T, size_t Block, Op op, std::enable_if_t<std::is_arithmetic_v<T>, bool> = true>
__global__ void __launch_bounds__(Block) fold(T const* __restrict__ in, T* __restrict__ out, size_t n) {
    T* partial = gpu::Shared<T>();
    auto combine = [](T a, T b) -> T { if constexpr (op == Op::Sum) return a + b; else return a < b ? b : a; };
    T mine{};
    for (auto i : gpu::Range<size_t>{n}) mine = combine(mine, in[i]);
    partial[threadIdx.x] = mine;
#pragma unroll
    for (size_t stride{Block / 2U}; stride > 0U; stride >>= 1U) {
        __syncthreads();
        if (threadIdx.x < stride) partial[threadIdx.x] = combine(partial[threadIdx.x], partial[threadIdx.x + stride]);
    }
    if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

template <typename T, size_t Block, Op op> void launch(T const* in, T* out, size_t n, cudaStream_t stream) {
    fold<T, Block, op><<<1U, Block, Block * sizeof(T), stream>>>(in, out, n);
}
template <class T> float measure(std::function<T(cudaStream_t)> bound, cudaStream_t stream, size_t repeats = 2) {
    auto const start{std::chrono::high_resolution_clock::now()};
    while (repeats--) bound(stream);
    cudaStreamSynchronize(stream);
    return std::chrono::duration<float, std::milli>(std::chrono::high_resolution_clock::now() - start).count();
}

template <typename T> void study(char const* name) {
    std::vector<T> host(1000);
    std::generate(std::begin(host), std::end(host), [engine = std::mt19937{1}, pick = std::uniform_int_distribution<int>{0, 99}]() mutable { return static_cast<T>(pick(engine)); });
    gpu::Buffer<T> in = host, out{1};
    std::vector<std::pair<std::string, std::function<void(T const*, T*, size_t, cudaStream_t)>>> const variants{
        {"sum", launch<T, 64, Op::Sum>}, {"max", launch<T, 128, Op::Max>}};
    for (auto const& [label, run] : variants) {
        std::function<void(cudaStream_t)> const bound{std::bind(run, in.get(), out.get(), host.size(), std::placeholders::_1)};
        assert(measure(bound, nullptr) > 0 && "work takes time");
        std::ostringstream line;
        line << std::setw(8) << name << ' ' << typeid(T).name() << ' ' << label << " = " << static_cast<std::vector<T>>(out).front();
        std::cout << line.str() << std::endl;
    }
}

int main() try {
    study<int>("int");
    study<double>("double");
    gpu::Buffer<float> huge(std::size_t{1} << 44);
} catch (gpu::detail::Error const& e) {
    std::cout << e.what() << " (" << e.code() << ")\n";
    return 3;
}
