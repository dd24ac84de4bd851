// OpenCL's functions of scalars, beyond those that math.h has.
#pragma once

#define FUNCTION __device__ inline
#define EXTREME(T, low, high)                                                              \
  [[warpbook::op(low)]] T min(T, T); [[warpbook::op(high)]] T max(T, T);                   \
  FUNCTION T clamp(T x, T least, T most) { return min(max(x, least), most); }
EXTREME(int, "min_s", "max_s") EXTREME(uint, "min_u", "max_u") EXTREME(long, "min_s", "max_s") EXTREME(ulong, "min_u", "max_u")
EXTREME(float, "fmin", "fmax") EXTREME(double, "fmin", "fmax")
#undef EXTREME

#define REAL(T)                                                                                        \
  FUNCTION T mad(T a, T b, T c) { return fma(a, b, c); }                                               \
  FUNCTION T mix(T a, T b, T t) { return a + (b - a) * t; }                                            \
  FUNCTION T step(T edge, T x) { return x < edge ? 0 : 1; }                                            \
  FUNCTION T smoothstep(T low, T high, T x) { T t = clamp((x - low) / (high - low), T(0), T(1)); return t * t * (3 - 2 * t); } \
  FUNCTION T sign(T x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }                             \
  FUNCTION T degrees(T x) { return x * T(180 / M_PI); }                                                \
  FUNCTION T radians(T x) { return x * T(M_PI / 180); }                                                \
  FUNCTION T powr(T x, T y) { return pow(x, y); }                                                      \
  FUNCTION T pown(T x, int n) { return pow(double(x), double(n)); }                                    \
  FUNCTION T rootn(T x, int n) { return n % 2 ? copysign(pow(fabs(x), 1.0 / n), x) : pow(x, 1.0 / n); } \
  FUNCTION T tanpi(T x) { return sinpi(x) / cospi(x); }                                                \
  FUNCTION T asinpi(T x) { return asin(x) * T(M_1_PI); }                                               \
  FUNCTION T acospi(T x) { return acos(x) * T(M_1_PI); }                                               \
  FUNCTION T atanpi(T x) { return atan(x) * T(M_1_PI); }                                               \
  FUNCTION T atan2pi(T y, T x) { return atan2(y, x) * T(M_1_PI); }                                     \
  FUNCTION T maxmag(T a, T b) { return fabs(a) > fabs(b) ? a : fabs(b) > fabs(a) ? b : fmax(a, b); }   \
  FUNCTION T minmag(T a, T b) { return fabs(a) < fabs(b) ? a : fabs(b) < fabs(a) ? b : fmin(a, b); }   \
  FUNCTION T fract(T x, T* whole) { return fmin(x - (*whole = floor(x)), 1 - std::numeric_limits<T>::epsilon() / 2); } \
  FUNCTION T sincos(T x, T* cosine) { *cosine = cos(x); return sin(x); }                               \
  FUNCTION T lgamma_r(T x, int* sign) { *sign = x < 0 && fmod(floor(x), T(2)) != 0 ? -1 : 1; return lgamma(x); } \
  FUNCTION T dot(T a, T b) { return a * b; }
REAL(float) REAL(double)
#undef REAL

[[warpbook::op("sqrt.approx")]] float __fast_sqrt(float);
#define FAST(prefix)                                                                                          \
  FUNCTION float prefix##_sin(float x) { return __sinf(x); }                                                  \
  FUNCTION float prefix##_cos(float x) { return __cosf(x); }                                                  \
  FUNCTION float prefix##_tan(float x) { return __tanf(x); }                                                  \
  FUNCTION float prefix##_exp(float x) { return __expf(x); }                                                  \
  FUNCTION float prefix##_exp2(float x) { return __exp2f(x); }                                                \
  FUNCTION float prefix##_exp10(float x) { return __exp10f(x); }                                              \
  FUNCTION float prefix##_log(float x) { return __logf(x); }                                                  \
  FUNCTION float prefix##_log2(float x) { return __log2f(x); }                                                \
  FUNCTION float prefix##_log10(float x) { return __log10f(x); }                                              \
  FUNCTION float prefix##_sqrt(float x) { return __fast_sqrt(x); }                                            \
  FUNCTION float prefix##_rsqrt(float x) { return rsqrtf(x); }                                                \
  FUNCTION float prefix##_recip(float x) { return __fdividef(1, x); }                                         \
  FUNCTION float prefix##_divide(float a, float b) { return __fdividef(a, b); }                               \
  FUNCTION float prefix##_powr(float a, float b) { return __powf(a, b); }
FAST(native) FAST(half)
#undef FAST

// Integers. The templates keep narrow types narrow.

#define WORD(T, text)                                                                                  \
  [[warpbook::op("popcount")]] int __popcount(T); [[warpbook::op("clz")]] int __leading_zeros(T);      \
  [[warpbook::op(text)]] T __high_half(T, T);
WORD(int, "mulhi_s") WORD(uint, "mulhi_u") WORD(long, "mulhi_s") WORD(ulong, "mulhi_u")
#undef WORD
#define INTEGER template <class T, class = __promoted<T>> __device__
template <class T> using __bits = std::make_unsigned_t<T>;
template <class T> using __range = std::numeric_limits<T>;
FUNCTION uint abs(uint x) { return x; }
FUNCTION ulong abs(ulong x) { return x; }
FUNCTION int mul24(int a, int b) { return uint(a) * uint(b); }
FUNCTION int mad24(int a, int b, int c) { return uint(a) * uint(b) + uint(c); }
template <class T> __device__ T popcount(T x) { return __popcount(+__bits<T>(x)); }
template <class T> __device__ T clz(T x) { return __leading_zeros(+__bits<T>(x)) - 8 * (sizeof(+x) - sizeof x); }
INTEGER T mul_hi(T a, T b) {
  if constexpr (sizeof a < 4) return long(a) * b >> 8 * sizeof a;
  else return __high_half(a, b);
}
INTEGER T mad_hi(T a, T b, T c) { return mul_hi(a, b) + c; }
template <class T> __device__ __bits<T> abs_diff(T a, T b) { return __bits<T>(max(a, b)) - __bits<T>(min(a, b)); }
INTEGER T hadd(T a, T b) { return (a & b) + ((a ^ b) >> 1); }
INTEGER T rhadd(T a, T b) { return (a | b) - ((a ^ b) >> 1); }
template <class T, class N, class = __promoted<T>> __device__ T rotate(T x, N n) {
  const uint top = 8 * sizeof x - 1;
  return __bits<T>(x) << (n & top) | __bits<T>(x) >> (-n & top);
}
INTEGER T add_sat(T a, T b) { return b > 0 ? min(a, T(__range<T>::max() - b)) + b : max(a, T(__range<T>::min() - b)) + b; }
INTEGER T sub_sat(T a, T b) { return b > 0 ? max(a, T(__range<T>::min() + b)) - b : min(a, T(__range<T>::max() + b)) - b; }
INTEGER T mad_sat(T a, T b, T c) {
  if constexpr (sizeof a < 8) {
    using Wide = std::conditional_t<std::is_signed_v<T>, long, ulong>;
    return clamp(Wide(a) * b + c, Wide(__range<T>::min()), Wide(__range<T>::max()));
  } else {
    ulong low = ulong(a) * b + c;
    T high = mul_hi(a, b) + (low < ulong(c)) - (c < 0);
    return high == -T(T(low) < 0) ? T(low) : high < 0 ? __range<T>::min() : __range<T>::max();
  }
}
#define UPSAMPLE(Narrow, Wide)                                                                         \
  FUNCTION u##Wide upsample(u##Narrow high, u##Narrow low) { return u##Wide(high) << 8 * sizeof low | low; } \
  FUNCTION Wide upsample(Narrow high, u##Narrow low) { return upsample(u##Narrow(high), low); }
UPSAMPLE(char, short) UPSAMPLE(short, int) UPSAMPLE(int, long)
#undef UPSAMPLE
#undef INTEGER

// Rounding is 'e' (to even), 'z', 'p' or 'n', or zero for what a cast does.
template <class To, bool Saturate, char Rounding, class From> __device__ To __convert(From x) {
  if constexpr (std::is_floating_point_v<To>) {
    To y = To(x);
    bool down = Rounding == 'n' || (Rounding == 'z' && x > 0), up = Rounding == 'p' || (Rounding == 'z' && x < 0);
    return (down && double(y) > x) || (up && double(y) < x) ? nextafter(y, To(down ? -INFINITY : INFINITY)) : y;
  } else {
    if constexpr (std::is_floating_point_v<From>) x = Rounding == 'e' ? rint(x) : Rounding == 'p' ? ceil(x) : Rounding == 'n' ? floor(x) : x;
    if (Saturate && x > 0 && (std::is_floating_point_v<From> ? x >= __range<To>::max() : ulong(x) > ulong(__range<To>::max()))) return __range<To>::max();
    if (Saturate && x < 0 && long(x) < long(__range<To>::min())) return __range<To>::min();
    return x == x ? To(x) : To(0);
  }
}

[[warpbook::op("fromhalf")]] float __float_of_half(uint bits);
[[warpbook::op("tohalf")]] uint __nearest_half(float);
[[warpbook::op("tohalf")]] uint __nearest_half(double);
FUNCTION float vload_half(size_t i, const half* p) { return __float_of_half(p[i].bits); }
FUNCTION void vstore_half(float x, size_t i, half* p) { p[i].bits = __nearest_half(x); }
FUNCTION void vstore_half(double x, size_t i, half* p) { p[i].bits = __nearest_half(x); }
#undef FUNCTION
