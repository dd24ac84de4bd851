// Stands in for the header of NVIDIA's samples: arithmetic on vectors, as in a shading language.
#pragma once

#define BOTH __host__ __device__ inline
// Each lists F of every component.
#define EACH2(F, ...) F(x, __VA_ARGS__), F(y, __VA_ARGS__)
#define EACH3(F, ...) EACH2(F, __VA_ARGS__), F(z, __VA_ARGS__)
#define EACH4(F, ...) EACH3(F, __VA_ARGS__), F(w, __VA_ARGS__)
#define SPLAT(c, s) s
#define CALL1(c, f) f(a.c)
#define CALL2(c, f) f(a.c, b.c)
#define INFIX(c, op) a.c op b.c
#define MAP1(V, N, name, f) BOTH V##N name(V##N a) { return {EACH##N(CALL1, f)}; }
#define MAP2(V, N, f) BOTH V##N f(V##N a, V##N b) { return {EACH##N(CALL2, f)}; }

BOTH float lerp(float a, float b, float t) { return a + t * (b - a); }
BOTH float fracf(float x) { return x - floorf(x); }
BOTH float clamp(float x, float low, float high) { return fmaxf(low, fminf(x, high)); }
BOTH int clamp(int x, int low, int high) { return max(low, min(x, high)); }
BOTH uint clamp(uint x, uint low, uint high) { return max(low, min(x, high)); }
BOTH float smoothstep(float low, float high, float x) { float t = clamp((x - low) / (high - low), 0.0f, 1.0f); return t * t * (3 - 2 * t); }

#define OPERATOR(V, N, op)                                                            \
  BOTH V##N operator op(V##N a, V##N b) { return {EACH##N(INFIX, op)}; }              \
  BOTH V##N operator op(V##N a, V s) { return a op make_##V##N(s); }                  \
  BOTH V##N operator op(V s, V##N a) { return make_##V##N(s) op a; }                  \
  BOTH void operator op##=(V##N& a, V##N b) { a = a op b; }                           \
  BOTH void operator op##=(V##N& a, V s) { a = a op s; }
#define VECTOR(V, N, least, most, A, B)                                               \
  BOTH V##N make_##V##N(V s) { return {EACH##N(SPLAT, s)}; }                          \
  BOTH V##N make_##V##N(A##N a) { return {EACH##N(CALL1, V)}; }                       \
  BOTH V##N make_##V##N(B##N a) { return {EACH##N(CALL1, V)}; }                       \
  OPERATOR(V, N, +) OPERATOR(V, N, -) OPERATOR(V, N, *) OPERATOR(V, N, /)             \
  MAP1(V, N, operator-, -) MAP2(V, N, least) MAP2(V, N, most)                         \
  BOTH V##N clamp(V##N v, V##N low, V##N high) { return most(low, least(v, high)); }  \
  BOTH V##N clamp(V##N v, V low, V high) { return clamp(v, make_##V##N(low), make_##V##N(high)); }
#define VECTORS(V, ...)                                                               \
  VECTOR(V, 2, __VA_ARGS__) VECTOR(V, 3, __VA_ARGS__) VECTOR(V, 4, __VA_ARGS__)       \
  BOTH V##2 make_##V##2(V##3 a) { return {a.x, a.y}; }                                \
  BOTH V##3 make_##V##3(V##4 a) { return {a.x, a.y, a.z}; }                           \
  BOTH V##3 make_##V##3(V##2 a, V z = 0) { return {a.x, a.y, z}; }                    \
  BOTH V##4 make_##V##4(V##3 a, V w = 0) { return {a.x, a.y, a.z, w}; }               \
  BOTH V dot(V##2 a, V##2 b) { return a.x * b.x + a.y * b.y; }                        \
  BOTH V dot(V##3 a, V##3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }            \
  BOTH V dot(V##4 a, V##4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
VECTORS(float, fminf, fmaxf, int, uint)
VECTORS(int, min, max, float, uint)
VECTORS(uint, min, max, float, int)

#define GEOMETRY(N)                                                                            \
  MAP1(float, N, floorf, floorf) MAP1(float, N, fracf, fracf) MAP1(float, N, fabs, fabsf)      \
  MAP1(int, N, abs, abs) MAP2(float, N, fmodf)                                                 \
  BOTH float length(float##N v) { return sqrtf(dot(v, v)); }                                   \
  BOTH float##N normalize(float##N v) { return v * rsqrtf(dot(v, v)); }                        \
  BOTH float##N lerp(float##N a, float##N b, float t) { return a + t * (b - a); }              \
  BOTH float##N smoothstep(float##N low, float##N high, float##N v) {                          \
    float##N t = clamp((v - low) / (high - low), 0.0f, 1.0f);                                  \
    return t * t * (3.0f - 2.0f * t);                                                          \
  }
GEOMETRY(2) GEOMETRY(3) GEOMETRY(4)
BOTH float3 reflect(float3 ray, float3 normal) { return ray - 2.0f * normal * dot(normal, ray); }
BOTH float3 cross(float3 a, float3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

#undef BOTH
#undef EACH2
#undef EACH3
#undef EACH4
#undef SPLAT
#undef CALL1
#undef CALL2
#undef INFIX
#undef MAP1
#undef MAP2
#undef OPERATOR
#undef VECTOR
#undef VECTORS
#undef GEOMETRY
