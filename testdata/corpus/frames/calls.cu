// What calls, pointers and qualifiers do to the frame.
#include <cstdio>
#define ARGS const float* in, float* out, int n
#define THREAD int t = blockIdx.x * blockDim.x + threadIdx.x

struct Ray { float3 origin, direction; float nearest; int hits; };
__device__ Ray load(const float* in) { return {{in[0], in[1], in[2]}, {in[3], in[4], in[5]}, in[6], 0}; }
__device__ float sum(const Ray& r) { return r.origin.x + r.origin.y + r.origin.z + r.direction.x + r.direction.y + r.direction.z + r.nearest + r.hits; }

__device__ __noinline__ Ray stepped(Ray r, float d) { r.origin.x += d * r.direction.x; r.origin.y += d * r.direction.y; r.hits++; return r; }
__device__ __noinline__ void step(Ray& r, float d) { r.origin.x += d * r.direction.x; r.hits++; }
__device__ __noinline__ float slope(const Ray& r) { return r.direction.y * r.direction.x; }
__device__ __noinline__ float total(const Ray& r) { return sum(r); }
__device__ __noinline__ float4 spread(float x) { return make_float4(x, x * x, x * x * x, 1 - x); }
__device__ __noinline__ void split(float x, float* whole, float* part) { *whole = floorf(x); *part = x - *whole; }
__device__ __noinline__ float scratch(const float* in, int n) {
    float seen[40] = {};
    for (int i = 0; i < n; i++) seen[(int)in[i]] += i;
    return seen[n % 40];
}
__device__ __noinline__ float pick(const float* in, int n) { float a[4] = {in[0], in[1], in[2], in[3]}; return a[n]; }
__device__ __noinline__ float outer(const float* in, int n) { float a[12]; for (int i = 0; i < 12; i++) a[i] = in[i]; return scratch(a, n); }
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ float histogram(const float* in, int n) {
    float seen[40] = {};
    for (int i = 0; i < n; i++) seen[(int)in[i]] += i;
    return seen[n % 40];
}

__global__ void by_value(ARGS) { THREAD; Ray r = load(in + t); for (int i = 0; i < n; i++) r = stepped(r, i); out[t] = sum(r); }
__global__ void by_reference(ARGS) { THREAD; Ray r = load(in + t); for (int i = 0; i < n; i++) step(r, i); out[t] = sum(r); }
__global__ void reads_two_fields(ARGS) { THREAD; out[t] = slope(load(in + t)); }
__global__ void reads_all_fields(ARGS) { THREAD; out[t] = total(load(in + t)); }
__global__ void returns_vector(ARGS) { THREAD; float4 a = spread(in[t]), b = spread(a.y); out[t] = a.x * b.w + a.z * b.y; }
__global__ void out_parameters(ARGS) { THREAD; float whole, part; split(in[t], &whole, &part); out[t] = whole * part; }
__global__ void callee_has_frame(ARGS) { THREAD; out[t] = scratch(in + t, n); }
__global__ void callee_looks_up(ARGS) { THREAD; out[t] = pick(in + t, n); }
__global__ void nested_frames(ARGS) { THREAD; out[t] = outer(in + t, n); }
__global__ void sibling_frames(ARGS) { THREAD; out[t] = outer(in + t, n) + pick(in, t); }
__global__ void recursive(ARGS) { THREAD; out[t] = fibonacci(t); }
__global__ void inlined_twice(ARGS) { THREAD; out[t] = histogram(in + t, n) + histogram(out + t, n); }
__global__ void disjoint_scopes(ARGS) {
    THREAD;
    if (n > 3) { float a[30]; for (int i = 0; i < n; i++) a[(int)in[i]] = i; out[t] = a[t]; }
    else { int b[50]; for (int i = 0; i < t; i++) b[(int)in[i]] = i; out[t] = b[n]; }
}
__global__ void either_array(ARGS) {
    THREAD;
    float a[6], b[6], *from = a, *to = b;
    for (int i = 0; i < 6; i++) a[i] = in[i * n + t];
    for (int s = 0; s < n; s++) {
        for (int i = 0; i < 6; i++) to[i] = from[(i + 1) % 6] + from[(i + 5) % 6];
        float* old = from; from = to; to = old;
    }
    out[t] = from[0];
}
__global__ void either_scalar(ARGS) { THREAD; float a = in[t], b = in[t + n]; *(n > 2 ? &a : &b) += 1; out[t] = a * b; }
__global__ void local_or_global(ARGS) { THREAD; float a[8]; for (int i = 0; i < 8; i++) a[i] = i * in[t]; const float* p = n ? a : in; out[t] = p[t & 7]; }
__global__ void volatile_array(ARGS) { THREAD; volatile float a[16]; for (int i = 0; i < 16; i++) a[i] = in[i * n + t]; out[t] = a[3] + a[9]; }
__global__ void constant_table(ARGS) { THREAD; const float weight[9] = {1, 2, 1, 2, 4, 2, 1, 2, 1}; float s = 0; for (int i = 0; i < n; i++) s += weight[i] * in[t + i]; out[t] = s; }
__global__ void long_table(ARGS) {
    THREAD;
    const int primes[32] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 101, 103, 107, 109, 113, 127, 131};
    out[t] = primes[t % 32];
}
__global__ void small_table(ARGS) { THREAD; int dx[4] = {1, 0, -1, 0}, dy[4] = {0, 1, 0, -1}; out[t] = in[t + dx[t & 3] + n * dy[t & 3]]; }
__global__ void vector_by_index(ARGS) { THREAD; float4 v = ((const float4*)in)[t]; out[t] = (&v.x)[n]; }
__global__ void bytes_of_word(ARGS) { THREAD; union { float f; unsigned char b[4]; } u; u.f = in[t]; out[t] = u.b[n]; }
__global__ void digits(ARGS) { THREAD; char text[12]; int length = 0; for (int v = t; v; v /= 10) text[length++] = v % 10; float s = 0; while (length) s = s * 3 + text[--length]; out[t] = s; }
__global__ void prints_ints(ARGS) { printf("%d %d %d %d %d %d %d %d %d %d\n", n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8, n + 9); }
__global__ void prints_often(ARGS) { printf("%f %d\n", in[0], n); printf("%f %f %f\n", in[1], in[2], in[3]); printf("%f %f %f %f\n", in[4], in[5], in[6], in[7]); printf("%d\n", n); }
__global__ void prints_and_looks_up(ARGS) { float a[8]; for (int i = 0; i < 8; i++) a[i] = in[i]; printf("%f\n", a[n]); }
__global__ void small_beside_large(ARGS) { THREAD; float a[8]; for (int i = 0; i < 8; i++) a[i] = in[i]; out[t] = a[n] + histogram(in + t, n); }
__global__ void sine(ARGS) { THREAD; out[t] = sinf(in[t]); }
__global__ void sine_double(ARGS) { THREAD; out[t] = sin((double)in[t]); }
__global__ void tangent(ARGS) { THREAD; out[t] = tanf(in[t]) + cosf(in[t]); }
struct Taps { float weight[24]; int count; };
__global__ void parameter_read(Taps taps, ARGS) { THREAD; float s = 0; for (int i = 0; i < taps.count; i++) s += taps.weight[i] * in[t + i]; out[t] = s; }
__global__ void parameter_written(Taps taps, ARGS) { THREAD; for (int i = 0; i < n; i++) taps.weight[(int)in[i]] *= 2; out[t] = taps.weight[t % 24]; }
struct Queue { int items[32], head = 0, tail = 0; __device__ void push(int v) { items[tail++ % 32] = v; } __device__ int pop() { return items[head++ % 32]; } };
__global__ void array_in_struct(ARGS) { THREAD; Queue q; q.push(t); while (q.head < q.tail && q.tail < n) { int v = q.pop(); if (in[v] > 0) { q.push(v + 1); q.push(v + n); } } out[t] = q.tail; }
