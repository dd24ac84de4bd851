// Warp-wide matrix products, computed with shuffles and ordinary multiply-adds. CUDA leaves a
// fragment's layout open. Here a lane holds one row of A, one column of B, and a run of one row
// of the accumulator.
#pragma once
#include <cuda_bf16.h>

namespace nvcuda {
namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision { struct tf32; }
enum layout_t { mem_row_major, mem_col_major };

__device__ inline float __float_to_tf32(float x) { return __uint_as_float((__float_as_uint(x) + 0x1000) & 0xFFFFE000); }

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  using element_type = std::conditional_t<__is_same(T, precision::tf32), float, T>;
  static constexpr int num_elements = __is_same(Use, accumulator) ? M * N / 32 : K;
  element_type x[num_elements];

  // Where this lane's element i lies in a matrix.
  __device__ static unsigned offset(int i, unsigned stride, bool by_rows) {
    unsigned lane = __lane_id(), row = lane % M, column = i;
    if constexpr (__is_same(Use, matrix_b)) { row = i; column = lane % N; }
    if constexpr (__is_same(Use, accumulator)) column += lane / M * num_elements;
    return by_rows ? row * stride + column : column * stride + row;
  }
};

template <class Fragment> __device__ void fill_fragment(Fragment& f, typename Fragment::element_type value) {
  for (int i = 0; i < Fragment::num_elements; i++) f.x[i] = value;
}
template <class Fragment> __device__ void load_matrix_sync(Fragment& f, const typename Fragment::element_type* from, unsigned stride, layout_t layout) {
  __syncwarp();
  for (int i = 0; i < Fragment::num_elements; i++) f.x[i] = from[Fragment::offset(i, stride, layout == mem_row_major)];
  __syncwarp();
}
template <class Use, int M, int N, int K, class T, class Layout, class Element>
__device__ void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& f, const Element* from, unsigned stride) {
  static_assert(!__is_same(Use, accumulator), "loading an accumulator needs a layout");
  load_matrix_sync(f, from, stride, __is_same(Layout, row_major) ? mem_row_major : mem_col_major);
}
template <class Fragment> __device__ void store_matrix_sync(typename Fragment::element_type* to, const Fragment& f, unsigned stride, layout_t layout) {
  __syncwarp();
  for (int i = 0; i < Fragment::num_elements; i++) to[Fragment::offset(i, stride, layout == mem_row_major)] = f.x[i];
  __syncwarp();
}

template <int M, int N, int K, class D, class A, class B, class C>
__device__ void mma_sync(fragment<accumulator, M, N, K, D>& d, const A& a, const B& b, const C& c, bool = false) {
  using Wide = std::conditional_t<__is_class(D), float, D>;
  constexpr int run = M * N / 32;
#pragma unroll
  for (int i = 0; i < run; i++) {
    Wide sum = c.x[i];
#pragma unroll
    for (int k = 0; k < K; k++) sum += Wide(a.x[k]) * __shfl_sync(0xFFFFFFFF, Wide(b.x[k]), __lane_id() / M * run + i);
    d.x[i] = sum;
  }
}
}
}
