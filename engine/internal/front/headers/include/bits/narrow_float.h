// A 16-bit floating-point type and its pair. This file is included once for half and once for
// bfloat16, with these macros set:
//
//   ONE, TWO              the types
//   RAW                   the structure that holds the bits of ONE
//   NAME(before, after)   an identifier with the type's short name in the middle
//   NARROW                the operation that rounds to the type
//   WIDEN(bits)           the float that a bit pattern stands for
//
// Arithmetic goes through a type wide enough that the result is as if rounded once.

#define BOTH __host__ __device__ inline
#define ROUNDED(suffix, mode)                                                    \
  [[warpbook::op(NARROW "." mode)]] unsigned NAME(__bits_of_, suffix)(float);    \
  [[warpbook::op(NARROW "." mode)]] unsigned NAME(__bits_of_, suffix)(double);
ROUNDED(_rn, "rn") ROUNDED(_rz, "rz") ROUNDED(_rd, "rm") ROUNDED(_ru, "rp")
#undef ROUNDED

struct alignas(2) RAW { unsigned short x; };
struct alignas(2) ONE {
  unsigned short __x;

  ONE() = default;
  BOTH ONE(float x) : __x(NAME(__bits_of_, _rn)(x)) {}
  template <class T, class = __promoted<T>> BOTH ONE(T x) : __x(NAME(__bits_of_, _rn)(double(x))) {}
  BOTH constexpr ONE(RAW raw) : __x(raw.x) {}
  template <class T, class = decltype(T::__x)> BOTH explicit ONE(const T& other) : ONE(float(other)) {}
  BOTH operator RAW() const { return {__x}; }
  BOTH operator float() const { return WIDEN(__x); }
  // With these an operator that mixes this type with a built-in one is ambiguous, as in nvcc.
#define TO(T) BOTH operator T() const { return (T)WIDEN(__x); }
  TO(bool) TO(char) TO(signed char) TO(unsigned char) TO(short) TO(unsigned short)
  TO(int) TO(unsigned) TO(long) TO(unsigned long) TO(long long) TO(unsigned long long)
#undef TO
};
struct alignas(4) TWO {
  ONE x, y;

  TWO() = default;
  BOTH TWO(ONE low, ONE high) : x(low), y(high) {}
};

// Conversions.

BOTH ONE NAME(__ushort_as_, )(unsigned short bits) { ONE h; h.__x = bits; return h; }
BOTH ONE NAME(__short_as_, )(short bits) { return NAME(__ushort_as_, )(bits); }
BOTH unsigned short NAME(__, _as_ushort)(ONE h) { return h.__x; }
BOTH short NAME(__, _as_short)(ONE h) { return h.__x; }
BOTH ONE NAME(__float2, )(float x) { return x; }
BOTH ONE NAME(__double2, )(double x) { return x; }
BOTH float NAME(__, 2float)(ONE h) { return h; }

#define INTEGER(name, T, wide, suffix)                                                                                    \
  BOTH ONE NAME(__##name##2, suffix)(T n) { return NAME(__ushort_as_, )(NAME(__bits_of_, suffix)(double(n))); }           \
  BOTH T NAME(__, 2##name##suffix)(ONE h) {                                                                               \
    auto n = __float2##wide##suffix(h);                                                                                   \
    return n > std::numeric_limits<T>::max() ? std::numeric_limits<T>::max() : n < std::numeric_limits<T>::min() ? std::numeric_limits<T>::min() : n; \
  }
#define ROUNDED(suffix)                                                                                    \
  BOTH ONE NAME(__float2, suffix)(float x) { return NAME(__ushort_as_, )(NAME(__bits_of_, suffix)(x)); }   \
  INTEGER(short, short, int, suffix) INTEGER(ushort, unsigned short, uint, suffix) INTEGER(int, int, int, suffix) \
  INTEGER(uint, unsigned, uint, suffix) INTEGER(ll, long long, ll, suffix) INTEGER(ull, unsigned long long, ull, suffix)
ROUNDED(_rn) ROUNDED(_rz) ROUNDED(_rd) ROUNDED(_ru)
INTEGER(char, signed char, int, _rz) INTEGER(uchar, unsigned char, uint, _rz)
#undef INTEGER
#undef ROUNDED

BOTH TWO NAME(make_, 2)(ONE low, ONE high) { return TWO(low, high); }
BOTH TWO NAME(__halves2, 2)(ONE low, ONE high) { return TWO(low, high); }
BOTH TWO NAME(__floats2, 2_rn)(float low, float high) { return TWO(low, high); }
BOTH TWO NAME(__float2, 2_rn)(float x) { return TWO(x, x); }
BOTH TWO NAME(__float22, 2_rn)(float2 v) { return TWO(v.x, v.y); }
BOTH float2 NAME(__, 22float2)(TWO p) { return {p.x, p.y}; }
BOTH float __low2float(TWO p) { return p.x; }
BOTH float __high2float(TWO p) { return p.y; }
BOTH ONE NAME(__low2, )(TWO p) { return p.x; }
BOTH ONE NAME(__high2, )(TWO p) { return p.y; }
BOTH TWO NAME(__low2, 2)(TWO p) { return TWO(p.x, p.x); }
BOTH TWO NAME(__high2, 2)(TWO p) { return TWO(p.y, p.y); }
BOTH TWO NAME(__lows2, 2)(TWO a, TWO b) { return TWO(a.x, b.x); }
BOTH TWO NAME(__highs2, 2)(TWO a, TWO b) { return TWO(a.y, b.y); }
BOTH TWO __lowhigh2highlow(TWO p) { return TWO(p.y, p.x); }

// Arithmetic.

#define BINARY(one, two, result)                                   \
  BOTH ONE one(ONE x, ONE y) { float a = x, b = y; return result; } \
  BOTH TWO two(TWO a, TWO b) { return TWO(one(a.x, b.x), one(a.y, b.y)); }
#define ARITHMETIC(name, op)                                                    \
  BINARY(__h##name, __h##name##2, a op b)                                       \
  BINARY(__h##name##_rn, __h##name##2_rn, a op b)                               \
  BINARY(__h##name##_sat, __h##name##2_sat, __saturatef(a op b))                \
  BOTH ONE operator op(const ONE& a, const ONE& b) { return __h##name(a, b); }  \
  BOTH TWO operator op(const TWO& a, const TWO& b) { return __h##name##2(a, b); } \
  BOTH ONE& operator op##=(ONE& a, const ONE& b) { return a = a op b; }         \
  BOTH TWO& operator op##=(TWO& a, const TWO& b) { return a = a op b; }
ARITHMETIC(add, +) ARITHMETIC(sub, -) ARITHMETIC(mul, *) ARITHMETIC(div, /)
BINARY(__hmin, __hmin2, fminf(a, b)) BINARY(__hmax, __hmax2, fmaxf(a, b))
BINARY(__hmin_nan, __hmin2_nan, isunordered(a, b) ? NAN : fminf(a, b)) BINARY(__hmax_nan, __hmax2_nan, isunordered(a, b) ? NAN : fmaxf(a, b))
BOTH TWO __h2div(TWO a, TWO b) { return a / b; }
#undef ARITHMETIC
#undef BINARY

#define FUSED(suffix, result)                                                                                   \
  BOTH ONE __hfma##suffix(ONE a, ONE b, ONE c) { ONE r = fma(double(a), double(b), double(c)); return result; } \
  BOTH TWO __hfma2##suffix(TWO a, TWO b, TWO c) { return TWO(__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)); }
FUSED(, r) FUSED(_sat, __saturatef(r)) FUSED(_relu, float(r) < 0 ? ONE(0.0f) : r)
#undef FUSED
BOTH TWO __hcmadd(TWO a, TWO b, TWO c) { return TWO(__hfma(-float(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.x, b.y, __hfma(a.y, b.x, c.y))); }

#define UNARY(one, two, result)                            \
  BOTH ONE one(ONE h) { float x = h; return result; }      \
  BOTH TWO two(TWO p) { return TWO(one(p.x), one(p.y)); }
#define FUNCTION(name) UNARY(h##name, h2##name, name##f(x))
UNARY(__hneg, __hneg2, -x) UNARY(__habs, __habs2, fabsf(x)) UNARY(htanh_approx, h2tanh_approx, __tanhf(x))
UNARY(hrcp, h2rcp, 1 / x)
FUNCTION(sqrt) FUNCTION(rsqrt) FUNCTION(exp) FUNCTION(exp2) FUNCTION(exp10) FUNCTION(log) FUNCTION(log2) FUNCTION(log10)
FUNCTION(sin) FUNCTION(cos) FUNCTION(tanh) FUNCTION(ceil) FUNCTION(floor) FUNCTION(trunc) FUNCTION(rint)
#undef UNARY
#undef FUNCTION
BOTH ONE operator-(const ONE& h) { return __hneg(h); }
BOTH TWO operator-(const TWO& p) { return __hneg2(p); }
BOTH ONE& operator++(ONE& h) { return h += 1.0f; }
BOTH ONE& operator--(ONE& h) { return h -= 1.0f; }
BOTH ONE operator++(ONE& h, int) { return std::exchange(h, __hadd(h, ONE(1.0f))); }
BOTH ONE operator--(ONE& h, int) { return std::exchange(h, __hsub(h, ONE(1.0f))); }

// Comparisons. Those ending in u also hold when an operand is NaN.

#define COMPARISON(name, result)                                                                            \
  BOTH bool __h##name(ONE x, ONE y) { float a = x, b = y; return result; }                                  \
  BOTH TWO __h##name##2(TWO a, TWO b) { return TWO(float(__h##name(a.x, b.x)), float(__h##name(a.y, b.y))); } \
  BOTH unsigned __h##name##2_mask(TWO a, TWO b) { return 0xFFFFU * __h##name(a.x, b.x) | 0xFFFF0000 * __h##name(a.y, b.y); } \
  BOTH bool __hb##name##2(TWO a, TWO b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }
#define ORDER(name, op)                                                                       \
  COMPARISON(name, a op b && !isunordered(a, b)) COMPARISON(name##u, a op b || isunordered(a, b)) \
  BOTH bool operator op(const ONE& a, const ONE& b) { return float(a) op float(b); }          \
  BOTH bool operator op(const TWO& a, const TWO& b) { return a.x op b.x && a.y op b.y; }
ORDER(eq, ==) ORDER(ne, !=) ORDER(lt, <) ORDER(le, <=) ORDER(gt, >) ORDER(ge, >=)
#undef COMPARISON
#undef ORDER
BOTH bool __hisnan(ONE h) { return isnan(float(h)); }
BOTH TWO __hisnan2(TWO p) { return TWO(float(__hisnan(p.x)), float(__hisnan(p.y))); }
BOTH int __hisinf(ONE h) { return isinf(float(h)) ? (float(h) < 0 ? -1 : 1) : 0; }

// Between threads.

#define SHUFFLE(name, Lane)                                                                                               \
  __device__ inline ONE name(unsigned mask, ONE h, Lane lane, int width = 32) { return NAME(__ushort_as_, )(name(mask, int(h.__x), lane, width)); } \
  __device__ inline TWO name(unsigned mask, TWO p, Lane lane, int width = 32) {                                            \
    return __builtin_bit_cast(TWO, name(mask, __builtin_bit_cast(int, p), lane, width));                                  \
  }
SHUFFLE(__shfl_sync, int) SHUFFLE(__shfl_up_sync, unsigned) SHUFFLE(__shfl_down_sync, unsigned) SHUFFLE(__shfl_xor_sync, int)
#undef SHUFFLE

__device__ inline ONE atomicAdd(ONE* address, ONE value) {
  for (unsigned short expected = 0, seen;; expected = seen) {
    seen = atomicCAS(&address->__x, expected, (NAME(__ushort_as_, )(expected) + value).__x);
    if (seen == expected) return NAME(__ushort_as_, )(seen);
  }
}
__device__ inline TWO atomicAdd(TWO* address, TWO p) { return TWO(atomicAdd(&address->x, p.x), atomicAdd(&address->y, p.y)); }

#undef BOTH
#undef RAW
#undef ONE
#undef TWO
#undef NAME
#undef NARROW
#undef WIDEN
