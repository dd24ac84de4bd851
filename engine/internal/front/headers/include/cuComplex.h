#pragma once

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define BOTH __host__ __device__ inline
#define COMPLEX(C, T, f)                                                                                \
  BOTH C make_##C(T re, T im) { return {re, im}; }                                                      \
  BOTH T cuCreal##f(C z) { return z.x; }                                                                \
  BOTH T cuCimag##f(C z) { return z.y; }                                                                \
  BOTH T cuCabs##f(C z) { return hypot(z.x, z.y); }                                                     \
  BOTH C cuConj##f(C z) { return {z.x, -z.y}; }                                                         \
  BOTH C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; }                                         \
  BOTH C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; }                                         \
  BOTH C cuCmul##f(C a, C b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }                 \
  BOTH C cuCfma##f(C a, C b, C c) { return cuCadd##f(cuCmul##f(a, b), c); }                             \
  BOTH C cuCdiv##f(C a, C b) {                                                                          \
    T scale = 1 / (fabs(b.x) + fabs(b.y));  /* keeps the squares in range */                            \
    C d = {b.x * scale, -b.y * scale}, top = cuCmul##f({a.x * scale, a.y * scale}, d);                  \
    return {top.x / (d.x * d.x + d.y * d.y), top.y / (d.x * d.x + d.y * d.y)};                          \
  }
COMPLEX(cuFloatComplex, float, f) COMPLEX(cuDoubleComplex, double, )
BOTH cuComplex make_cuComplex(float re, float im) { return {re, im}; }
BOTH cuDoubleComplex cuComplexFloatToDouble(cuComplex z) { return {z.x, z.y}; }
BOTH cuComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return {float(z.x), float(z.y)}; }
#undef COMPLEX
#undef BOTH
