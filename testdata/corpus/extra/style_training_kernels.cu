// Layer norm and softmax as machine-learning code writes them: packed loads, mixed precision and warp sums.
#include <assert.h>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_runtime.h>
#include <float.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef __nv_bfloat16 floatX;
#define WARP_SIZE 32U
#define CEIL_DIV(M, N) (((M) + (N)-1) / (N))
#define cudaCheck(err) (cuda_check(err, __FILE__, __LINE__))
void cuda_check(cudaError_t error, const char *file, int line) {
    if (error != cudaSuccess) { printf("[CUDA ERROR] at file %s:%d:\n%s\n", file, line, cudaGetErrorString(error)); exit(EXIT_FAILURE); }
};

template<class Element> struct alignas(16) Packed {
    Packed() = default;
    __device__ explicit Packed(int4 bits) { static_assert(sizeof(bits) == sizeof(payload), "Size mismatch."); memcpy(&payload, &bits, sizeof(bits)); }
    __device__ Element& operator[](int i) { return payload[i]; }
    __device__ const Element& operator[](int i) const { return payload[i]; }
    __device__ int4 bits() const { int4 b; memcpy(&b, &payload, sizeof(b)); return b; }
    static constexpr const size_t size = sizeof(int4) / sizeof(Element);
    Element payload[size];
};
typedef Packed<floatX> x128;
template<class E> __device__ Packed<E> load(const E* address) { return Packed<E>{__ldcs(reinterpret_cast<const int4*>(address))}; }
template<class E> __device__ void store(E* target, Packed<E> value) { __stcg(reinterpret_cast<int4*>(target), value.bits()); }

__device__ inline float warpSum(float v) { for (int o = 16; o > 0; o /= 2) v += __shfl_xor_sync(0xFFFFFFFF, v, o); return v; }
using reduction_func_t = float (*) (float);
template<reduction_func_t warp_reduction> __device__ inline float blockReduce(float val, float out_of_bounds = 0.0f) {
    __shared__ float shared_val[WARP_SIZE];
    const int lane = threadIdx.x % WARP_SIZE, warps = blockDim.x / WARP_SIZE;
    val = warp_reduction(val);
    if (lane == 0) { shared_val[threadIdx.x / WARP_SIZE] = val; }
    __syncthreads();
    val = warp_reduction(lane < warps ? shared_val[lane] : out_of_bounds);
    __syncthreads();
    return val;
}

template<bool Gelu> __global__ __launch_bounds__(1024, 1) void layernorm(floatX* __restrict__ out, const floatX* inp, int C, std::bool_constant<Gelu>) {
    const int64_t at = blockIdx.x * (int64_t)C + threadIdx.x * x128::size;
    const x128 in = load(inp + at);
    float sum = 0.f, squares = 0.f;
    for (int k = 0; k < in.size; ++k) { sum += (float)in[k]; squares += (float)in[k] * (float)in[k]; }
    float mean = blockReduce<warpSum>(sum) / C, scale = rsqrtf(blockReduce<warpSum>(squares) / C - mean * mean + 1e-5f);
    x128 result;
    for (int k = 0; k < x128::size; ++k) {
        float x = ((float)in[k] - mean) * scale;
        result[k] = (floatX)(Gelu ? 0.5f * x * (1.0f + tanhf(sqrtf(2.0f / M_PI) * (x + 0.044715f * x * x * x))) : x);
    }
    store(out + at, result);
}

struct __align__(8) SumMax { float maxval, sum; };
__device__ __forceinline__ SumMax merge(SumMax a, SumMax b) {
    bool first = a.maxval > b.maxval;
    SumMax big = first ? a : b, small = first ? b : a;
    return SumMax{big.maxval, big.sum + small.sum * __expf(small.maxval - big.maxval)};
}
__global__ void softmax(float* out, const floatX* inp, int N, int C) {
    namespace cg = cooperative_groups;
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
    int row = blockIdx.x * warp.meta_group_size() + warp.meta_group_rank();
    if (row >= N) return;
    SumMax part = {-FLT_MAX, 0.0f};
    for (int i = warp.thread_rank(); i < C; i += warp.size()) part = merge(part, {__bfloat162float(__ldg(&inp[row * C + i])), 1.0f});
    SumMax total = cg::reduce(warp, part, merge);
    for (int i = warp.thread_rank(); i < C; i += warp.size()) __stcs(out + row * C + i, expf(float(inp[row * C + i]) - total.maxval) / total.sum);
}

template<class Target> [[nodiscard]] cudaError_t upload(Target* d, float* h, size_t count) {
    Target* converted = (Target*)malloc(count * sizeof(Target));
    for (int i = 0; i < count; i++) converted[i] = (Target)h[i];
    cudaError_t status = cudaMemcpy(d, converted, count * sizeof(Target), cudaMemcpyHostToDevice);
    free(converted);
    return status;
}

int main(int argc, const char **argv) {
    srand(0);
    int N = 5, C = argc > 1 ? atoi(argv[1]) : 512;
    float* h = new float[N * C];
    for (size_t i = 0; i < N * C; i++) h[i] = ((float)rand() / RAND_MAX) * 2.0 - 1.0;
    floatX *inp, *mid; float* out;
    cudaCheck(cudaMalloc(&inp, N * C * sizeof(floatX)));
    cudaCheck(cudaMalloc(&mid, N * C * sizeof(floatX)));
    cudaCheck(cudaMalloc(&out, N * C * sizeof(float)));
    cudaCheck(upload(inp, h, N * C));
    for (bool gelu : {false, true}) {
        if (gelu) layernorm<<<N, C / x128::size>>>(mid, inp, C, std::true_type{});
        else layernorm<<<N, C / x128::size>>>(mid, inp, C, std::false_type{});
        softmax<<<CEIL_DIV(N * 32, 64), 64>>>(out, mid, N, C);
        cudaCheck(cudaGetLastError());
        cudaCheck(cudaMemcpy(h, out, N * C * sizeof(float), cudaMemcpyDeviceToHost));
        for (int i = 0; i < N; i++) printf("%.4f%c", 100 * h[i * C + i], " \n"[i == N - 1]);
    }
    delete [] h;
}
