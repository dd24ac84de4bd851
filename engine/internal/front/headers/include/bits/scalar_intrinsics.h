// Integer, bit and floating-point intrinsics.
#pragma once
#include <math.h>

#define EXTREME(T, low, high) [[warpbook::op(low)]] T min(T, T); [[warpbook::op(high)]] T max(T, T);
#define MIXED(T, A, B)                                                      \
  __host__ __device__ inline T min(A a, B b) { return min((T)a, (T)b); }    \
  __host__ __device__ inline T min(B a, A b) { return min((T)a, (T)b); }    \
  __host__ __device__ inline T max(A a, B b) { return max((T)a, (T)b); }    \
  __host__ __device__ inline T max(B a, A b) { return max((T)a, (T)b); }
#define INTEGERS(T) EXTREME(T, "min_s", "max_s") EXTREME(unsigned T, "min_u", "max_u") MIXED(unsigned T, T, unsigned T)
INTEGERS(int) INTEGERS(long) INTEGERS(long long)
EXTREME(float, "fmin", "fmax") EXTREME(double, "fmin", "fmax") MIXED(double, float, double)
#undef EXTREME
#undef MIXED
#undef INTEGERS
[[warpbook::op("min_u")]] unsigned umin(unsigned, unsigned);
[[warpbook::op("max_u")]] unsigned umax(unsigned, unsigned);
[[warpbook::op("min_s")]] long long llmin(long long, long long);
[[warpbook::op("max_s")]] long long llmax(long long, long long);
[[warpbook::op("min_u")]] unsigned long long ullmin(unsigned long long, unsigned long long);
[[warpbook::op("max_u")]] unsigned long long ullmax(unsigned long long, unsigned long long);

[[warpbook::op("popcount")]] int __popc(unsigned);
[[warpbook::op("popcount")]] int __popcll(unsigned long long);
[[warpbook::op("clz")]] int __clz(int);
[[warpbook::op("clz")]] int __clzll(long long);
[[warpbook::op("bitreverse")]] unsigned __brev(unsigned);
[[warpbook::op("bitreverse")]] unsigned long long __brevll(unsigned long long);
[[warpbook::op("mulhi_s")]] int __mulhi(int, int);
[[warpbook::op("mulhi_u")]] unsigned __umulhi(unsigned, unsigned);
[[warpbook::op("mulhi_s")]] long long __mul64hi(long long, long long);
[[warpbook::op("mulhi_u")]] unsigned long long __umul64hi(unsigned long long, unsigned long long);
[[warpbook::op("funnel_l")]] unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift);
[[warpbook::op("funnel_r")]] unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift);
[[warpbook::op("permute")]] unsigned __permute(unsigned, unsigned, unsigned);
__device__ inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) { return shift < 32 ? __funnelshift_l(low, high, shift) : low; }
__device__ inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) { return shift < 32 ? __funnelshift_r(low, high, shift) : high; }
__device__ inline unsigned __byte_perm(unsigned a, unsigned b, unsigned selector) { return __permute(a, b, selector & 0x7777); }
__device__ inline int __ffs(int x) { return 32 - __clz(x & -unsigned(x)); }
__device__ inline int __ffsll(long long x) { return 64 - __clzll(x & -(unsigned long long)x); }
__device__ inline unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0U;
  for (int step = offset < 0 ? -1 : 1; base < 32; base += step)
    if (mask >> base & 1 && (offset -= step) == 0) return base;
  return ~0U;
}
__device__ inline int __mul24(int a, int b) { return unsigned(int(unsigned(a) << 8) >> 8) * unsigned(int(unsigned(b) << 8) >> 8); }
__device__ inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }
__device__ inline int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
__device__ inline int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
__device__ inline unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
__device__ inline unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }
__device__ inline unsigned __sad(int a, int b, unsigned sum) { return sum + max(a, b) - min(a, b); }
__device__ inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + max(a, b) - min(a, b); }

// Dot products and SIMD within a word. Part is the type of one element of the word.
template <class Part> __device__ int __part(unsigned word, int i) { return Part(word >> 8 * sizeof(Part) * i); }
#define DOT_PRODUCTS(T, Short, Char, Char4)                                                                              \
  __device__ inline T __dp4a(T a, T b, T sum) {                                                                          \
    for (int i = 0; i < 4; i++) sum += unsigned(__part<Char>(a, i) * __part<Char>(b, i));                                \
    return sum;                                                                                                          \
  }                                                                                                                      \
  __device__ inline T __dp2a_lo(T a, T b, T sum) {                                                                       \
    return unsigned(sum) + __part<Short>(a, 0) * __part<Char>(b, 0) + __part<Short>(a, 1) * __part<Char>(b, 1);          \
  }                                                                                                                      \
  __device__ inline T __dp2a_hi(T a, T b, T sum) { return __dp2a_lo(a, b >> 16, sum); }                                  \
  __device__ inline T __dp4a(Char4 a, Char4 b, T sum) { return __dp4a(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum); }
DOT_PRODUCTS(int, short, signed char, char4)
DOT_PRODUCTS(unsigned, unsigned short, unsigned char, uchar4)
#undef DOT_PRODUCTS

template <class Part, class F> __device__ unsigned __each_part(unsigned x, unsigned y, F f) {
  constexpr int bits = 8 * sizeof(Part), ones = (1 << bits) - 1, top = Part(-1) < 0 ? ones / 2 : ones;
  unsigned word = 0;
  for (int i = 0; i < 32 / bits; i++) word |= unsigned(f(__part<Part>(x, i), __part<Part>(y, i), top) & ones) << bits * i;
  return word;
}
#define EACH(name, Part, result) \
  __device__ inline unsigned name(unsigned x, unsigned y = 0) { return __each_part<Part>(x, y, [](int a, int b, int top) { return result; }); }
#define SIMD(name, Sign, result) EACH(__v##name##2, Sign short, result) EACH(__v##name##4, Sign char, result)
#define SIGNS(name, result) SIMD(name##s, signed, result) SIMD(name##u, unsigned, result)
SIMD(add, signed, a + b) SIMD(sub, signed, a - b) SIMD(neg, signed, -a) SIMD(abs, signed, abs(a))
SIMD(negss, signed, min(-a, top)) SIMD(absss, signed, min(abs(a), top))
SIMD(addss, signed, max(min(a + b, top), -top - 1)) SIMD(subss, signed, max(min(a - b, top), -top - 1))
SIMD(addus, unsigned, min(a + b, top)) SIMD(subus, unsigned, max(a - b, 0))
SIMD(haddu, unsigned, (a + b) >> 1) SIGNS(avg, (a + b + (a + b >= 0)) >> 1)
SIMD(cmpeq, signed, -(a == b)) SIMD(cmpne, signed, -(a != b)) SIMD(seteq, signed, a == b) SIMD(setne, signed, a != b)
SIGNS(min, min(a, b)) SIGNS(max, max(a, b)) SIGNS(absdiff, abs(a - b))
SIGNS(cmplt, -(a < b)) SIGNS(cmple, -(a <= b)) SIGNS(cmpgt, -(a > b)) SIGNS(cmpge, -(a >= b))
SIGNS(setlt, a < b) SIGNS(setle, a <= b) SIGNS(setgt, a > b) SIGNS(setge, a >= b)
#undef EACH
#undef SIMD
#undef SIGNS
__device__ inline unsigned __vsadu4(unsigned a, unsigned b) { return __dp4a(__vabsdiffu4(a, b), 0x01010101U, 0U); }
__device__ inline unsigned __vsads4(unsigned a, unsigned b) { return __dp4a(__vabsdiffs4(a, b), 0x01010101U, 0U); }
__device__ inline unsigned __vsadu2(unsigned a, unsigned b) { return __dp2a_lo(__vabsdiffu2(a, b), 0x0101U, 0U); }
__device__ inline unsigned __vsads2(unsigned a, unsigned b) { return __dp2a_lo(__vabsdiffs2(a, b), 0x0101U, 0U); }

// The DPX functions for dynamic programming, on whole words.
#define DPX(name, T, t, ordered)                                                                             \
  __host__ __device__ inline T __vi##name##3_##t(T a, T b, T c) { return name(name(a, b), c); }              \
  __host__ __device__ inline T __viadd##name##_##t(T a, T b, T c) { return name(T(0U + a + b), c); }         \
  __host__ __device__ inline T __vib##name##_##t(T a, T b, bool* first) { *first = a ordered b; return name(a, b); }
#define RECTIFIED(name)                                                                                      \
  __host__ __device__ inline int __vi##name##_s32_relu(int a, int b) { return max(name(a, b), 0); }          \
  __host__ __device__ inline int __vi##name##3_s32_relu(int a, int b, int c) { return max(__vi##name##3_s32(a, b, c), 0); } \
  __host__ __device__ inline int __viadd##name##_s32_relu(int a, int b, int c) { return max(__viadd##name##_s32(a, b, c), 0); }
DPX(min, int, s32, <=) DPX(max, int, s32, >=) DPX(min, unsigned, u32, <=) DPX(max, unsigned, u32, >=) RECTIFIED(min) RECTIFIED(max)
#undef DPX
#undef RECTIFIED

// GCC's own.
#define GNU(suffix, T, ll)                                                                             \
  [[warpbook::op("popcount")]] int __builtin_popcount##suffix(unsigned T);                             \
  [[warpbook::op("clz")]] int __builtin_clz##suffix(unsigned T);                                       \
  __host__ __device__ inline int __builtin_ctz##suffix(unsigned T x) { return __popc##ll(~x & (x - 1)); } \
  __host__ __device__ inline int __builtin_ffs##suffix(T x) { return x ? __builtin_ctz##suffix(x) + 1 : 0; }
GNU(, int, ) GNU(l, long, ll) GNU(ll, long long, ll)
#undef GNU
__host__ __device__ inline unsigned __builtin_bswap32(unsigned x) { return __permute(x, 0, 0x0123); }
__host__ __device__ inline unsigned short __builtin_bswap16(unsigned short x) { return x << 8 | x >> 8; }
__host__ __device__ inline unsigned long __builtin_bswap64(unsigned long x) { return size_t(__builtin_bswap32(x)) << 32 | __builtin_bswap32(x >> 32); }
__host__ __device__ inline void __builtin_assume(bool) {}
__host__ __device__ inline void* __builtin_assume_aligned(const void* p, size_t) { return (void*)p; }

[[warpbook::op("bitcast")]] int __float_as_int(float);
[[warpbook::op("bitcast")]] unsigned __float_as_uint(float);
[[warpbook::op("bitcast")]] float __int_as_float(int);
[[warpbook::op("bitcast")]] float __uint_as_float(unsigned);
[[warpbook::op("bitcast")]] long long __double_as_longlong(double);
[[warpbook::op("bitcast")]] double __longlong_as_double(long long);
__device__ inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
__device__ inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
__device__ inline double __hiloint2double(int high, int low) { return __longlong_as_double((unsigned long long)high << 32 | unsigned(low)); }

// Operations that name their rounding. The compiler never fuses or approximates them.
#define ARITHMETIC(f, T, suffix, mode)                                           \
  [[warpbook::op("fadd." mode ".exact")]] T __##f##add_##suffix(T, T);           \
  [[warpbook::op("fsub." mode ".exact")]] T __##f##sub_##suffix(T, T);           \
  [[warpbook::op("fmul." mode ".exact")]] T __##f##mul_##suffix(T, T);           \
  [[warpbook::op("fdiv." mode ".exact")]] T __##f##div_##suffix(T, T);           \
  [[warpbook::op("sqrt." mode ".exact")]] T __##f##sqrt_##suffix(T);             \
  __device__ inline T __##f##rcp_##suffix(T x) { return __##f##div_##suffix(1, x); }
#define CONVERSIONS(name, T, sign, suffix, mode)                                 \
  [[warpbook::op("ftoi_" sign "." mode)]] T __float2##name##_##suffix(float);    \
  [[warpbook::op("ftoi_" sign "." mode)]] T __double2##name##_##suffix(double);  \
  [[warpbook::op("itof_" sign "." mode)]] float __##name##2float_##suffix(T);    \
  [[warpbook::op("itof_" sign "." mode)]] double __##name##2double_##suffix(T);
#define ROUNDING(suffix, mode)                                                                   \
  ARITHMETIC(f, float, suffix, mode) ARITHMETIC(d, double, suffix, mode)                         \
  CONVERSIONS(int, int, "s", suffix, mode) CONVERSIONS(uint, unsigned, "u", suffix, mode)        \
  CONVERSIONS(ll, long long, "s", suffix, mode) CONVERSIONS(ull, unsigned long long, "u", suffix, mode) \
  [[warpbook::op("fma." mode ".exact")]] float __fmaf_##suffix(float, float, float);             \
  [[warpbook::op("fma." mode ".exact")]] float __fmaf_ieee_##suffix(float, float, float);        \
  [[warpbook::op("fma." mode ".exact")]] double __fma_##suffix(double, double, double);          \
  [[warpbook::op("ftof." mode)]] float __double2float_##suffix(double);
ROUNDING(rn, "rn") ROUNDING(rz, "rz") ROUNDING(rd, "rm") ROUNDING(ru, "rp")
#undef ARITHMETIC
#undef CONVERSIONS
#undef ROUNDING
__device__ inline float __frsqrt_rn(float x) { return float(rsqrt(double(x))); }
