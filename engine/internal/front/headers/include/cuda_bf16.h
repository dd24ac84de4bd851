#pragma once
#include <cuda_fp16.h>

#define ONE __nv_bfloat16
#define TWO __nv_bfloat162
#define NAME(before, after) before##bfloat16##after
#define NARROW "tobfloat"
#define WIDEN(bits) __uint_as_float(unsigned(bits) << 16)
#include <bits/narrow_float.h>

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
__host__ __device__ inline __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 h) { return __nv_bfloat162(h, h); }
