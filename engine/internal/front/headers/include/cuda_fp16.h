#pragma once

[[warpbook::op("fromhalf")]] float __float_of_half(unsigned bits);

#define ONE __half
#define TWO __half2
#define NAME(before, after) before##half##after
#define NARROW "tohalf"
#define WIDEN(bits) __float_of_half(bits)
#include <bits/narrow_float.h>

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
__host__ __device__ inline __half2 __half2half2(__half h) { return __half2(h, h); }
