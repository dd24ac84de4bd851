// The prelude of every OpenCL C compilation: the built-ins of OpenCL C 1.2, in terms of CUDA's.
#pragma once
#include <float.h>
#include <limits.h>
#include <limits>
#include <math.h>
#include <sys/types.h>
#include <utility>

#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define cl_khr_fp64 1
#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
#define FP_ILOGB0 INT_MIN
#define FP_ILOGBNAN INT_MIN
#define MAXFLOAT FLT_MAX
#define M_E_F float(M_E)
#define M_LOG2E_F float(M_LOG2E)
#define M_LOG10E_F float(M_LOG10E)
#define M_LN2_F float(M_LN2)
#define M_LN10_F float(M_LN10)
#define M_PI_F float(M_PI)
#define M_PI_2_F float(M_PI_2)
#define M_PI_4_F float(M_PI_4)
#define M_1_PI_F float(M_1_PI)
#define M_2_PI_F float(M_2_PI)
#define M_2_SQRTPI_F float(M_2_SQRTPI)
#define M_SQRT2_F float(M_SQRT2)
#define M_SQRT1_2_F float(M_SQRT1_2)

typedef unsigned char uchar;
typedef uint cl_mem_fence_flags;
struct half { ushort bits; };
struct [[warpbook::unsupported("images")]] image1d_t;
struct [[warpbook::unsupported("images")]] image2d_t;
struct [[warpbook::unsupported("images")]] image3d_t;
struct [[warpbook::unsupported("images")]] sampler_t;

extern "C" [[warpbook::op("printf")]] __device__ int printf(const char* format, ...);

// Work-items.

#define REGISTER(name, text, beyond)                                 \
  [[warpbook::op(text ".x")]] __device__ uint __##name##_x();        \
  [[warpbook::op(text ".y")]] __device__ uint __##name##_y();        \
  [[warpbook::op(text ".z")]] __device__ uint __##name##_z();        \
  __device__ inline size_t get_##name(uint d) { return d == 0 ? __##name##_x() : d == 1 ? __##name##_y() : d == 2 ? __##name##_z() : beyond; }
REGISTER(local_id, "threadIdx", 0) REGISTER(group_id, "blockIdx", 0) REGISTER(local_size, "blockDim", 1) REGISTER(num_groups, "gridDim", 1)
#undef REGISTER
// Indexes are 32 bits wide, as in NVIDIA's OpenCL.
__device__ inline size_t get_global_id(uint d) { return uint(get_group_id(d)) * uint(get_local_size(d)) + uint(get_local_id(d)); }
__device__ inline size_t get_global_size(uint d) { return uint(get_num_groups(d)) * uint(get_local_size(d)); }
__device__ inline size_t get_global_offset(uint) { return 0; }
__device__ inline uint get_work_dim() { return get_global_size(2) > 1 ? 3 : get_global_size(1) > 1 ? 2 : 1; }

[[warpbook::op("barrier")]] __device__ void __barrier();
[[warpbook::op("fence.block")]] __device__ void __fence_group();
[[warpbook::op("fence.device")]] __device__ void __fence_device();
__device__ inline void barrier(uint) { __barrier(); }
__device__ inline void work_group_barrier(uint) { __barrier(); }
__device__ inline void mem_fence(uint flags) { if (flags & CLK_GLOBAL_MEM_FENCE) __fence_device(); else __fence_group(); }
__device__ inline void read_mem_fence(uint flags) { mem_fence(flags); }
__device__ inline void write_mem_fence(uint flags) { mem_fence(flags); }

// The work-items share a copy among them, and waiting for it is a barrier.
typedef int event_t;
template <class T> __device__ event_t async_work_group_copy(T* to, const T* from, size_t count, event_t event) {
  uint rank = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
  for (size_t i = rank; i < count; i += get_local_size(0) * get_local_size(1) * get_local_size(2)) to[i] = from[i];
  return event;
}
__device__ inline void wait_group_events(int, event_t*) { __barrier(); }
template <class T> __device__ void prefetch(const T*, size_t) {}

// Atomics.

#define ATOMIC(name, text, T, ...)                                                       \
  [[warpbook::op("atomic_" text)]] __device__ T atomic_##name(volatile T*, __VA_ARGS__); \
  [[warpbook::op("atomic_" text)]] __device__ T atom_##name(volatile T*, __VA_ARGS__);
#define COUNTING(prefix, T)                                                              \
  __device__ inline T prefix##_sub(volatile T* p, T n) { return atomic_add(p, T(0) - n); } \
  __device__ inline T prefix##_inc(volatile T* p) { return atomic_add(p, T(1)); }        \
  __device__ inline T prefix##_dec(volatile T* p) { return atomic_add(p, T(-1)); }
#define ATOMICS(T, sign)                                                                                       \
  ATOMIC(add, "add", T, T) ATOMIC(xchg, "exch", T, T) ATOMIC(cmpxchg, "cas", T, T, T) ATOMIC(and, "and", T, T) \
  ATOMIC(or, "or", T, T) ATOMIC(xor, "xor", T, T) ATOMIC(min, "min_" sign, T, T) ATOMIC(max, "max_" sign, T, T) \
  COUNTING(atomic, T) COUNTING(atom, T)
ATOMICS(int, "s") ATOMICS(uint, "u") ATOMICS(long, "s") ATOMICS(ulong, "u") ATOMIC(xchg, "exch", float, float)
#undef ATOMIC
#undef COUNTING
#undef ATOMICS

#include <bits/opencl_scalars.h>
#include <bits/opencl_vectors.h>
