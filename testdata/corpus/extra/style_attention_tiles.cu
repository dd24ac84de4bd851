// Tiled attention with layouts in dynamic shared memory and dispatch by macro.
#include <cuda.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string_view>
#include <vector>

#define DISPATCH_BOOL(cond, NAME, ...) [&] { if (cond) { constexpr static bool NAME = true; return __VA_ARGS__(); } else { constexpr static bool NAME = false; return __VA_ARGS__(); } }()
#define HALF2(value) (reinterpret_cast<half2 *>(&(value))[0])
#define LDST128BITS(value) (reinterpret_cast<float4 *>(&(value))[0])
#define CHECK(call) ({ cudaError_t status_ = call; if (status_) std::printf("%s\n", cudaGetErrorName(status_)); status_; })
constexpr __host__ __device__ int cdiv(int a, int b) { return (a + b - 1) / b; }

template <int Head_, int Rows_, typename elem = half> struct Traits {
  using Element = elem;
  static constexpr int kHead = Head_, kRows = Rows_, kPadded = kHead + 8;
  static_assert(kHead % 8 == 0);
  struct Storage { alignas(16) Element k[kRows][kPadded]; union { alignas(16) Element v[kRows][kPadded]; float scratch[4]; }; };
};
struct Params { using index_t = int64_t; void *__restrict__ q, *__restrict__ k, *__restrict__ v; float* o; index_t n; float scale; };
template <typename T> struct MaxOp { __device__ __forceinline__ T operator()(T const& x, T const& y) { return x > y ? x : y; } };
template <int THREADS> struct Allreduce {
  template <typename T, typename Operator> static __device__ inline T run(T x, Operator& op) {
    x = op(x, __shfl_xor_sync(uint32_t(-1), x, THREADS / 2));
    if constexpr (THREADS > 2) return Allreduce<THREADS / 2>::run(x, op); else return x;
  }
};

template <typename K, bool Causal> __global__ void attention(const Params p) {
  using E = typename K::Element;
  extern __shared__ __align__(sizeof(float4)) uint8_t smem_[];
  auto& s = *reinterpret_cast<typename K::Storage*>(smem_);
  const int t = threadIdx.x, row = blockIdx.x * K::kRows + t;
  E* q = static_cast<E*>(p.q) + row * K::kHead;
  float m = -INFINITY, l = 0.f, acc[K::kHead]{};
  for (int tile = 0; tile < (Causal ? blockIdx.x + 1 : cdiv(p.n, K::kRows)); tile++) {
    __syncthreads();
    for (int c = 0; c < K::kHead; c += 8) {
      LDST128BITS(s.k[t][c]) = LDST128BITS(((E*)p.k)[(tile * K::kRows + t) * K::kHead + c]);
      *(uint4*)&s.v[t][c] = __ldg((const uint4*)((E*)p.v + (tile * K::kRows + t) * K::kHead + c));
    }
    __syncthreads();
    for (int j = 0; j < K::kRows && !(Causal && tile * K::kRows + j > row); j++) {
      float score = 0;
      for (int c = 0; c < K::kHead; c += 2) { float2 x = __half22float2(HALF2(q[c]) * HALF2(s.k[j][c])); score += x.x + x.y; }
      const float next = max(m, score *= p.scale), fix = exp2f((m - next) * float(M_LOG2E)), w = __expf(score - next);
      for (int c = 0; c < K::kHead; c++) acc[c] = __fmaf_rn(acc[c], fix, w * (float)s.v[j][c]);
      l = l * fix + w; m = next;
    }
  }
  MaxOp<float> op;
  p.o[row] = acc[1] * __frcp_rn(l) + 0 * Allreduce<4>::run(m, op);
}

void run(const Params& p, std::string_view name, std::optional<bool> causal = {}) {
  using K = Traits<16, 32>;
  DISPATCH_BOOL(causal.value_or(false), Is_causal, [&] {
    auto kernel = &attention<K, Is_causal>;
    CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(K::Storage)));
    kernel<<<cdiv(p.n, K::kRows), K::kRows, sizeof(K::Storage)>>>(p);
  });
  CHECK(cudaDeviceSynchronize());
  printf("%.*s: %.3f %.3f %.3f\n", (int)name.size(), name.data(), p.o[0], p.o[33], p.o[63]);
}

int main() {
  Params p{};
  p.n = 64; p.scale = 1 / std::sqrt(16);
  for (void* __restrict__* m : {&p.q, &p.k, &p.v}) {
    std::vector<__half> h(p.n * 16);
    for (auto& x : h) x = __float2half((rand() % 17 - 8) / 4.0f);
    CHECK(cudaMalloc((void**)m, h.size() * 2));
    cudaMemcpy(*m, h.data(), h.size() * 2, cudaMemcpyDefault);
  }
  cudaMallocManaged(&p.o, p.n * 4);
  run(p, "full");
  run(p, "causal", true);
}
