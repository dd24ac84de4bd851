// OpenCL's vector types, and its functions of them, which mostly work element by element.
#pragma once

template <class T, int N> using __vector = T __attribute__((ext_vector_type(N)));
#define VECTOR __vector<T, N>
#define GENERIC template <class T, int N> __device__
#define FOR_EACH _Pragma("unroll") for (int i = 0; i < N; i++)

// Element i of a vector; a scalar stands for a vector of copies.
GENERIC T __at(VECTOR v, int i) { return v[i]; }
template <class T, class = __promoted<T>> __device__ T __at(T scalar, int) { return scalar; }

template <class To, int N, bool Saturate, char Rounding, class From> __device__ __vector<To, N> __convert_each(From v) {
  __vector<To, N> r;
  FOR_EACH r[i] = __convert<To, Saturate, Rounding>(v[i]);
  return r;
}
#define CONVERT(T, N, suffix, ...) template <class From> __device__ T##N convert_##T##N##suffix(From x) { return __VA_ARGS__(x); }
#define SCALAR(T, N, suffix, saturate, rounding) CONVERT(T, , suffix, __convert<T, saturate, rounding>)
#define SEVERAL(T, N, suffix, saturate, rounding) CONVERT(T, N, suffix, __convert_each<T, N, saturate, rounding>)
#define CONVERSIONS(F, T, N)                                                                                  \
  F(T, N, , false, 0) F(T, N, _rte, false, 'e') F(T, N, _rtz, false, 'z') F(T, N, _rtp, false, 'p') F(T, N, _rtn, false, 'n') \
  F(T, N, _sat, true, 0) F(T, N, _sat_rte, true, 'e') F(T, N, _sat_rtz, true, 'z')                            \
  template <class From> __device__ T##N as_##T##N(From x) { return __builtin_bit_cast(T##N, x); }
#define WIDTH(T, N) typedef T T##N __attribute__((ext_vector_type(N))); CONVERSIONS(SEVERAL, T, N)
#define WIDTHS(T) CONVERSIONS(SCALAR, T, ) WIDTH(T, 2) WIDTH(T, 3) WIDTH(T, 4) WIDTH(T, 8) WIDTH(T, 16)
WIDTHS(char) WIDTHS(uchar) WIDTHS(short) WIDTHS(ushort) WIDTHS(int) WIDTHS(uint) WIDTHS(long) WIDTHS(ulong) WIDTHS(float) WIDTHS(double)

#define TRANSFER(n)                                                                    \
  template <class T, int N = n> __device__ VECTOR vload##n(size_t at, const T* p) {    \
    VECTOR r;                                                                          \
    FOR_EACH r[i] = p[at * N + i];                                                     \
    return r;                                                                          \
  }                                                                                    \
  template <class T, int N = n> __device__ void vstore##n(__vector<T, n> v, size_t at, T* p) { FOR_EACH p[at * N + i] = v[i]; } \
  HALVES(n, _half, n) HALVES(n, a_half, (n + n % 2))
#define HALVES(n, form, stride)                                                                  \
  template <int N = n> __device__ __vector<float, N> vload##form##n(size_t at, const half* p) {  \
    __vector<float, N> r;                                                                        \
    FOR_EACH r[i] = vload_half(at * stride + i, p);                                              \
    return r;                                                                                    \
  }                                                                                              \
  template <class T, int N = n> __device__ void vstore##form##n(__vector<T, n> v, size_t at, half* p) { FOR_EACH vstore_half(T(v[i]), at * stride + i, p); }
TRANSFER(2) TRANSFER(3) TRANSFER(4) TRANSFER(8) TRANSFER(16)

#define MAP(name) \
  template <class T, int N, class... A> __device__ VECTOR name(VECTOR v, A... args) { FOR_EACH v[i] = name(T(v[i]), T(__at(args, i))...); return v; }
#define FAST(name) MAP(native_##name) MAP(half_##name)
MAP(acos) MAP(acosh) MAP(acospi) MAP(asin) MAP(asinh) MAP(asinpi) MAP(atan) MAP(atan2) MAP(atanh) MAP(atanpi) MAP(atan2pi)
MAP(cbrt) MAP(ceil) MAP(copysign) MAP(cos) MAP(cosh) MAP(cospi) MAP(erf) MAP(erfc) MAP(exp) MAP(exp2) MAP(exp10) MAP(expm1)
MAP(fabs) MAP(fdim) MAP(floor) MAP(fma) MAP(fmax) MAP(fmin) MAP(fmod) MAP(hypot) MAP(ldexp) MAP(lgamma) MAP(log) MAP(log2)
MAP(log10) MAP(log1p) MAP(logb) MAP(mad) MAP(maxmag) MAP(minmag) MAP(nextafter) MAP(pow) MAP(pown) MAP(powr) MAP(remainder)
MAP(rint) MAP(rootn) MAP(round) MAP(rsqrt) MAP(sin) MAP(sinh) MAP(sinpi) MAP(sqrt) MAP(tan) MAP(tanh) MAP(tanpi) MAP(tgamma)
MAP(trunc) MAP(min) MAP(max) MAP(clamp) MAP(mix) MAP(sign) MAP(degrees) MAP(radians)
MAP(popcount) MAP(clz) MAP(mul_hi) MAP(mad_hi) MAP(hadd) MAP(rhadd) MAP(rotate) MAP(add_sat) MAP(sub_sat) MAP(mad_sat) MAP(mul24) MAP(mad24)
FAST(sin) FAST(cos) FAST(tan) FAST(exp) FAST(exp2) FAST(exp10) FAST(log) FAST(log2) FAST(log10) FAST(sqrt) FAST(rsqrt)
FAST(recip) FAST(divide) FAST(powr)

GENERIC __vector<__bits<T>, N> abs_diff(VECTOR a, VECTOR b) { __vector<__bits<T>, N> r; FOR_EACH r[i] = abs_diff(T(a[i]), T(b[i])); return r; }
GENERIC __vector<__bits<T>, N> abs(VECTOR v) { __vector<__bits<T>, N> r; FOR_EACH r[i] = abs(T(v[i])); return r; }
template <class E, class T, int N> __device__ VECTOR step(E edge, VECTOR v) { FOR_EACH v[i] = step(T(__at(edge, i)), v[i]); return v; }
template <class E, class T, int N> __device__ VECTOR smoothstep(E low, E high, VECTOR v) {
  FOR_EACH v[i] = smoothstep(T(__at(low, i)), T(__at(high, i)), v[i]);
  return v;
}
GENERIC __vector<int, N> ilogb(VECTOR v) { __vector<int, N> r; FOR_EACH r[i] = ilogb(T(v[i])); return r; }
template <class T, class U, int N> __device__ auto upsample(VECTOR high, __vector<U, N> low) {
  __vector<decltype(upsample(T(), U())), N> r;
  FOR_EACH r[i] = upsample(T(high[i]), U(low[i]));
  return r;
}
GENERIC VECTOR remquo(VECTOR a, VECTOR b, __vector<int, N>* out) {
  FOR_EACH { int quotient; a[i] = remquo(T(a[i]), T(b[i]), &quotient); (*out)[i] = quotient; }
  return a;
}
#define TWO_RESULTS(name, U) \
  GENERIC VECTOR name(VECTOR v, __vector<U, N>* out) { FOR_EACH { U second; v[i] = name(T(v[i]), &second); (*out)[i] = second; } return v; }
TWO_RESULTS(fract, T) TWO_RESULTS(modf, T) TWO_RESULTS(sincos, T) TWO_RESULTS(frexp, int) TWO_RESULTS(lgamma_r, int)

// Geometry.

GENERIC T dot(VECTOR a, VECTOR b) {
  T sum = a[0] * b[0];
  FOR_EACH if (i) sum += a[i] * b[i];
  return sum;
}
GENERIC VECTOR cross(VECTOR a, VECTOR b) {
  VECTOR r;
  FOR_EACH r[i] = i < 3 ? a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3] : 0;
  return r;
}
#define GEOMETRY(prefix)                                                                      \
  template <class V> __device__ auto prefix##length(V v) { return sqrt(dot(v, v)); }          \
  template <class V> __device__ auto prefix##distance(V a, V b) { return length(a - b); }     \
  template <class V> __device__ V prefix##normalize(V v) { auto square = dot(v, v); return square == 0 ? v : v * rsqrt(square); }
GEOMETRY() GEOMETRY(fast_)

// Relations, which give 1 for true on scalars and -1 on vectors.

#define RELATION(name, result) template <class V> __device__ auto name(V a, V b) { return result; }
RELATION(isequal, a == b) RELATION(isnotequal, a != b) RELATION(isless, a < b) RELATION(islessequal, a <= b)
RELATION(isgreater, a > b) RELATION(isgreaterequal, a >= b) RELATION(islessgreater, (a < b) | (a > b)) RELATION(isordered, (a == a) & (b == b))
GENERIC auto isunordered(VECTOR a, VECTOR b) { return ~isordered(a, b); }
#define CLASS(name) GENERIC auto name(VECTOR v) { auto r = v == v; FOR_EACH r[i] = -int(name(T(v[i]))); return r; }
CLASS(isnan) CLASS(isinf) CLASS(isfinite) CLASS(isnormal) CLASS(signbit)
GENERIC int any(VECTOR v) { int found = 0; FOR_EACH found |= v[i] < 0; return found; }
GENERIC int all(VECTOR v) { return !any(~v); }
__device__ inline int any(long x) { return x < 0; }
__device__ inline int all(long x) { return x < 0; }
template <class T, class C, class = __promoted<T, C>> __device__ T select(T no, T yes, C condition) { return condition ? yes : no; }
template <class T, int N, class C> __device__ VECTOR select(VECTOR no, VECTOR yes, __vector<C, N> condition) {
  FOR_EACH no[i] = condition[i] >> (8 * sizeof(C) - 1) ? yes[i] : no[i];
  return no;
}
template <class T, class = __promoted<T>> __device__ T bitselect(T no, T yes, T mask) {
  auto bits = [](T x) { return __builtin_bit_cast(__bits<T>, x); };
  return __builtin_bit_cast(T, __bits<T>((bits(no) & ~bits(mask)) | (bits(yes) & bits(mask))));
}
MAP(bitselect)
template <class T, int M, class I, int N> __device__ VECTOR shuffle2(__vector<T, M> a, __vector<T, M> b, __vector<I, N> picks) {
  VECTOR r;
  FOR_EACH r[i] = picks[i] & M ? b[picks[i] % M] : a[picks[i] % M];
  return r;
}
template <class V, class Picks> __device__ auto shuffle(V v, Picks picks) { return shuffle2(v, v, picks); }

#undef VECTOR
#undef GENERIC
#undef FOR_EACH
#undef CONVERT
#undef SCALAR
#undef SEVERAL
#undef CONVERSIONS
#undef WIDTH
#undef WIDTHS
#undef TRANSFER
#undef HALVES
#undef MAP
#undef FAST
#undef TWO_RESULTS
#undef GEOMETRY
#undef RELATION
#undef CLASS
