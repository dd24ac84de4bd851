#pragma once

[[warpbook::op("fromhalf")]] float __float_of_half(unsigned bits);

#define ONE __half
#define RAW __half_raw
#define TWO __half2
#define NAME(before, after) before##half##after
#define NARROW "tohalf"
#define WIDEN(bits) __float_of_half(bits)
#include <bits/narrow_float.h>

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
__host__ __device__ inline __half2 __half2half2(__half h) { return __half2(h, h); }

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)
