// Register-tiled and tensor-core matrix products, as tuning guides write them.
#include <cmath>
#include <cstdio>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>
#include <vector>
using namespace nvcuda;

#define OFFSET(row, col, ld) ((row) * (ld) + (col))
#define FLOAT4(pointer) (reinterpret_cast<float4*>(&(pointer))[0])

namespace tiles {
template <const int BM, const int BN, const int BK, const int TM, const int TN>
__device__ void multiply(float (&acc)[TM][TN], const float (*As)[BM], const float* Bs, const uint row, const uint col) {
  float a[TM] = {0.0}, b[TN] = {0.0};
  for (uint k = 0; k < BK; ++k) {
    _Pragma("unroll") for (uint i = 0; i < TM; ++i) a[i] = As[k][row * TM + i];
    #pragma unroll(TN)
    for (uint j = 0; j < TN; ++j) b[j] = Bs[OFFSET(k, col * TN + j, BN)];
    for (uint i = 0; i < TM; ++i) for (uint j = 0; j < TN; ++j) acc[i][j] += a[i] * b[j];
  }
}
}

template <const int BM, const int BN, const int BK, const int TM = 4, const int TN = TM>
__global__ void __launch_bounds__((BM * BN) / (TM * TN), 1) sgemm(int N, float* A, float* B, float* C) {
  __shared__ __align__(16) float As[BK][BM];
  alignas(16) __shared__ float Bs[BK * BN];
  const uint t = threadIdx.x, row = t / (BN / TN), col = t % (BN / TN);
  A += blockIdx.y * BM * N; B += blockIdx.x * BN; C += blockIdx.y * BM * N + blockIdx.x * BN;
  float acc[TM][TN] = {};
  for (int k = 0; k < N; k += BK, A += BK, B += BK * N) {
    __pipeline_memcpy_async(&Bs[t * 4], &B[OFFSET(t / (BN / 4), t % (BN / 4) * 4, N)], 16);
    __pipeline_commit();
    const auto [x, y, z, w] = FLOAT4(A[OFFSET(t / 2, t % 2 * 4, N)]);
    int i = t % 2 * 4;
    for (float v : {x, y, z, w}) As[i++][t / 2] = v;
    __pipeline_wait_prior(0);
    __syncthreads();
    tiles::multiply<BM, BN, BK>(acc, As, Bs, row, col);
    __syncthreads();
  }
  for (int i = 0; i < TM; i++) FLOAT4(C[OFFSET(row * TM + i, col * TN, N)]) = FLOAT4(acc[i][0]);
}

template <int M, int N, int K, class In, class Acc> __global__ void tensor(int n, const In* A, const In* B, Acc* C) {
  wmma::fragment<wmma::matrix_a, M, N, K, In, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, M, N, K, In, wmma::row_major> b;
  wmma::fragment<wmma::accumulator, M, N, K, Acc> c;
  wmma::fill_fragment(c, 0);
  for (int k = 0; k < n; k += K) {
    wmma::load_matrix_sync(a, A + blockIdx.y * M * n + k, n);
    wmma::load_matrix_sync(b, B + k * n + blockIdx.x * N, n);
    wmma::mma_sync(c, a, b, c);
  }
  for (int i = 0; i < c.num_elements; i++) c.x[i] = c.x[i] + c.x[i];
  wmma::store_matrix_sync(C + blockIdx.y * M * n + blockIdx.x * N, c, n, wmma::mem_row_major);
}

template <class In, class Out, class Launch> void verify(const char* name, int scale, Launch launch) {
  const int n = 64;
  In *A, *B; Out* C;
  cudaMallocManaged(&A, n * n * sizeof(In)); cudaMallocManaged(&B, n * n * sizeof(In)); cudaMallocManaged(&C, n * n * sizeof(Out));
  for (int i = 0; i < n * n; i++) A[i] = In(i % 5 - 2), B[i] = In(i % 7 - 3);
  launch(n, A, B, C);
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < n * n; i += 13) {
    float want = 0;
    for (int k = 0; k < n; k++) want += float(A[i / n * n + k]) * float(B[k * n + i % n]);
    wrong += std::fabs(scale * want - float(C[i])) > 1e-3;
  }
  std::printf("%-12s %d wrong, C[77] = %g\n", name, wrong, float(C[77]));
}

int main() {
  verify<float, float>("registers", 1, [](int n, auto... m) { sgemm<32, 32, 8><<<dim3(n / 32, n / 32), 64>>>(n, m...); });
  verify<half, float>("16x16x16", 2, [](int n, half* a, half* b, float* c) { tensor<16, 16, 16><<<dim3(n / 16, n / 16), 32>>>(n, a, b, c); });
  verify<half, half>("32x8x16", 2, [](int n, half* a, half* b, half* c) { tensor<32, 8, 16><<<dim3(n / 8, n / 32), 32>>>(n, a, b, c); });
  verify<signed char, int>("8-bit", 2, [](int n, signed char* a, signed char* b, int* c) { tensor<16, 16, 16><<<dim3(n / 16, n / 16), 32>>>(n, a, b, c); });
}
