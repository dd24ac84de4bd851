// The common single-precision functions. On the device they are built from basic operations and
// the special function unit, as on hardware, so that they cost like numbers of instructions and
// registers. The polynomials interpolate at Chebyshev nodes.
#pragma once

[[warpbook::op("exp2.ftz")]] float __sfu_exp2(float);
[[warpbook::op("rcp.ftz")]] float __sfu_rcp(float);
[[warpbook::op("log2")]] float __log2f(float);
[[warpbook::op("exp2")]] float __exp2f(float);
[[warpbook::op("sin")]] float __sinf(float);
[[warpbook::op("cos")]] float __cosf(float);
[[warpbook::op("tanh")]] float __tanhf(float);
[[warpbook::op("fdiv.approx")]] float __fdividef(float, float);
[[warpbook::op("saturate")]] float __saturatef(float);
__device__ inline float __expf(float x) { return __exp2f(x * 1.44269502f); }
__device__ inline float __exp10f(float x) { return __exp2f(x * 3.32192802f); }
__device__ inline float __logf(float x) { return __log2f(x) * 0.693147182f; }
__device__ inline float __log10f(float x) { return __log2f(x) * 0.30103001f; }
__device__ inline float __powf(float x, float y) { return __exp2f(y * __log2f(x)); }
__device__ inline float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
__device__ inline void __sincosf(float x, float* s, float* c) { *s = __sinf(x); *c = __cosf(x); }

#define LIBRARY_FORM(name) [[warpbook::op("math." #name)]] float __library_##name(float);
LIBRARY_FORM(exp) LIBRARY_FORM(exp2) LIBRARY_FORM(exp10) LIBRARY_FORM(log) LIBRARY_FORM(log2) LIBRARY_FORM(log10)
LIBRARY_FORM(sin) LIBRARY_FORM(cos) LIBRARY_FORM(tan) LIBRARY_FORM(tanh)
#undef LIBRARY_FORM
[[warpbook::op("math.pow")]] float __library_pow(float, float);

__device__ inline float __horner(float x, float c0, float c1, float c2) { return fmaf(fmaf(c2, x, c1), x, c0); }
__device__ inline float __horner(float x, float c0, float c1, float c2, float c3) { return fmaf(__horner(x, c1, c2, c3), x, c0); }
__device__ inline float __horner(float x, float c0, float c1, float c2, float c3, float c4) {
  return __horner(x, c0, c1, __horner(x, c2, c3, c4));
}
__device__ inline float __horner(float x, float c0, float c1, float c2, float c3, float c4, float c5, float c6, float c7, float c8) {
  return __horner(x, c0, c1, c2, c3, __horner(x, c4, c5, c6, c7, c8));
}

// 2 to the power x * (high + low). The whole part, held to the exponents of normal numbers,
// lands in the low bits of a sum with 1.5 * 2^23 + 127, from where it shifts into place.
__device__ inline float __power_of_two(float x, float high, float low) {
  const float shifter = 12583039.0f;
  float biased = fmaf(__saturatef(fmaf(x, high / 252, 0.5f)), 252.0f, shifter - 126);
  float fraction = fmaf(x, low, fmaf(x, high, shifter - biased));
  return __sfu_exp2(fraction) * __builtin_bit_cast(float, __builtin_bit_cast(unsigned, biased) << 23);
}

// The natural or binary logarithm. It splits x into 2^e * m, with m from 2/3 to 4/3.
__device__ inline float __logarithm(float x, bool binary) {
  bool subnormal = x < 1.17549435e-38f;
  x = subnormal ? x * 8388608.0f : x;
  unsigned bits = __builtin_bit_cast(unsigned, x), exponent = (bits - 0x3F2AAAAB) & 0xFF800000;
  float f = __builtin_bit_cast(float, bits - exponent) - 1;
  float e = fmaf(float(int(exponent)), 1.1920929e-7f, subnormal ? -23.0f : 0.0f);
  float tail = __horner(f, -0.5f, 0.333332726f, -0.249999442f, 0.20007234f, -0.166733163f,
                        0.140558127f, -0.122887216f, 0.137483091f, -0.124222006f);
  float y = binary ? e + fmaf(f, 1.44269502f, f * fmaf(f * tail, 1.44269502f, 1.92596303e-8f)) : fmaf(e, 0.693147182f, fmaf(f * tail, f, f));
  y = bits >= 0x7F800000 ? fmaf(x, INFINITY, INFINITY) : y;
  return x == 0 ? -INFINITY : y;
}

// The sine of x plus some quarter turns. Three parts of pi/2 reduce all but huge arguments.
__device__ inline float __sine(float x, int quarters) {
  if (fabsf(x) >= 100000.0f) return quarters ? __library_cos(x) : __library_sin(x);
  float turns = rintf(x * 0.636619747f);
  float r = fmaf(turns, 1.71512451e-15f, fmaf(turns, 4.37113883e-08f, fmaf(turns, -1.57079637f, x))), square = r * r;
  quarters += int(turns);
  float odd = fmaf(r * square, __horner(square, -0.166666646f, 0.0083327423f, -0.000195866053f), r);
  float even = fmaf(square, __horner(square, -0.5f, 0.0416666504f, -0.00138875759f, 2.44620745e-05f), 1.0f);
  float y = quarters & 1 ? even : x == 0 ? x : odd;
  return quarters & 2 ? -y : y;
}

__device__ inline float __hyperbolic_tangent(float x) {
  float square = x * x, large = fmaf(__sfu_rcp(__sfu_exp2(fabsf(x) * 2.88539004f) + 1), -2.0f, 1.0f);
  float small = fmaf(x, square * __horner(square, -0.333333303f, 0.133329154f, -0.0538739489f, 0.0211109591f, -0.00626911973f), x);
  return copysignf(fabsf(x) >= 0.6f ? large : small, x);
}

#ifdef __USE_FAST_MATH__
#define ON_DEVICE(fast, accurate) fast
#else
#define ON_DEVICE(fast, accurate) accurate
#endif
#define FUNCTION(name, accurate)                                         \
  __host__ __device__ inline float name##f(float x) {                    \
    if (__on_device()) return ON_DEVICE(__##name##f(x), accurate);       \
    return __library_##name(x);                                          \
  }                                                                      \
  __host__ __device__ inline float name(float x) { return name##f(x); }
FUNCTION(exp, __power_of_two(x, 1.44269502f, 1.92596303e-8f))
FUNCTION(exp10, __power_of_two(x, 3.32192802f, 7.05953695e-8f))
FUNCTION(exp2, __exp2f(x))
FUNCTION(log, __logarithm(x, false))
FUNCTION(log2, __logarithm(x, true))
FUNCTION(log10, __logarithm(x, true) * 0.30103001f)
FUNCTION(sin, __sine(x, 0))
FUNCTION(cos, __sine(x, 1))
FUNCTION(tan, __library_tan(x))
FUNCTION(tanh, __hyperbolic_tangent(x))
#undef FUNCTION

__host__ __device__ inline float powf(float x, float y) {
  if (__on_device()) return ON_DEVICE(__powf(x, y), y == 2 ? x * x : __library_pow(x, y));
  return y == 2 ? x * x : __library_pow(x, y);
}
__host__ __device__ inline float pow(float x, float y) { return powf(x, y); }
#undef ON_DEVICE
