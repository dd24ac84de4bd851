// Habits of real CUDA code. All of it compiles.
#include <algorithm>
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace dynamic_shared {
template <class T> struct SM {
  __device__ operator T*() {
    extern __shared__ int s[];
    return (T*)s;
  }
  __device__ operator const T*() const {
    extern __shared__ int s[];
    return (T*)s;
  }
};
template <> struct SM<double> {
  __device__ operator double*() {
    extern __shared__ double sd[];
    return sd;
  }
};
template <class T, unsigned B, bool P> __global__ void r(T* g) {
  T* s = SM<T>();
  s[threadIdx.x] = g[0];
  volatile T* v = s;
  if (B >= 64) v[0] += v[32];
}
template __global__ void r<int, 64, true>(int*);
template <class T> void go(T* p) { r<T, 128, false><<<1, 1, 4>>>(p); }
template void go<double>(double* p);
}

namespace function_tables {
__device__ float add(float a, float b) { return a + b; }
typedef float (*op)(float, float);
__device__ op tab[] = {add, &add};
__device__ op one = add;
__global__ void k(op f, float* o) { *o = f(1, tab[1](2, 3)); }
int run() {
  op h;
  cudaMemcpyFromSymbol(&h, one, sizeof h);
  k<<<1, 1>>>(h, 0);
}
}

namespace launch_forms {
__global__ void k(int* p, int n = 3) {}
int run() {
  dim3 g(1, 2), b = {1, 2, 3}, c = 4, d;
  d.x = 2;
  k<<<g, b>>>(NULL);
  k<<<ceil(10 / 3.0), 256.0, 0, 0>>>(0, 2.5);
  k<<<{1, 2}, dim3{2u}, 0, NULL>>>(nullptr);
  k<<<c, d>>>(0);
  void (*f)(int*, int) = k;
  f<<<1, 1>>>(0, 1);
  (*f)<<<1, 1>>>(0, 1);
  (k)<<<1, 1>>>(0);
  auto q = &k;
  q<<<1, 1>>>(0, 0);
}
}

namespace kernel_pointers {
template <int N> __global__ void k(float*) {}
int run() {
  void (*t[])(float*) = {k<1>, &k<2>};
  t[0]<<<1, 1>>>(0);
  auto f = k<3>;
  int a, b;
  cudaOccupancyMaxPotentialBlockSize(&a, &b, k<4>, 0, 0);
  cudaOccupancyMaxPotentialBlockSize(&a, &b, (void*)k<4>);
  cudaFuncSetCacheConfig(f, cudaFuncCachePreferL1);
  cudaFuncSetAttribute(k<5>, cudaFuncAttributeMaxDynamicSharedMemorySize, 1);
  auto g = a ? k<1> : k<2>;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&a, g, 1, 0);
}
}

namespace vector_types {
__global__ void k(float4* p, const float* __restrict__ q) {
  float4 v = reinterpret_cast<const float4*>(q)[0];
  float r[4];
  *(float4*)r = v;
  reinterpret_cast<float4&>(r[0]) = v;
  p[0] = {r[0], 0, 1, v.w};
  p[1] = make_float4(0, 0, 0, 0);
  p[2] = (float4){1, 2, 3, 4};
  p[3] = float4();
  uint3 t = threadIdx;
  dim3 d = blockDim;
  uint3 e = gridDim;
  p[t.x + d.x + e.x].x = __ldg(q);
}
}

namespace empty_constructors {
struct V {
  float x;
  __device__ V() {}
};
__global__ void k(V* o) {
  __shared__ V s[4];
  s[0] = o[0];
  o[1] = s[0];
}
__device__ V g;
__constant__ V c[2];
}

namespace variable_lengths {
int f(int n) {
  int a[n][4];
  a[0][0] = 1;
  return a[0][0];
}
int run() {
  int n = 3;
  float m[n][n];
  m[1][2] = 1;
  return f(2) + m[1][2];
}
}

namespace friends {
template <class T> class V;
template <class T> V<T> operator+(V<T>, V<T>);
template <class T> class V {
  T x;
  friend V operator+ <>(V, V);
  template <class U> friend class V;

 public:
  V<T>() : x() {}
  ~V<T>() {}
  template <class U> V(const V<U>& o) : x(o.x) {}
};
template <class T> V<T> operator+(V<T> a, V<T> b) {
  a.x += b.x;
  return a;
}
int run() {
  V<int> a;
  V<float> b = a + a;
}
}

namespace kernels_as_values {
__global__ void a(int*) {}
__global__ void b(int*) {}
struct K {
  const char* n;
  void (*f)(int*);
  dim3 g;
};
template <class Kn, class... A> float tm(Kn k, dim3 g, A&&... x) {
  k<<<g, 1>>>(std::forward<A>(x)...);
  return 0;
}
template <auto Kn> void go() { Kn<<<1, 1>>>(nullptr); }
template <void (*Kn)(int*)> void go2() { Kn<<<1, 1>>>(nullptr); }
int run() {
  K ks[] = {{"a", a, 1}, {"b", b, {1, 2}}};
  for (auto& k : ks) k.f<<<k.g, 1>>>(0);
  std::vector<std::pair<std::string, void (*)(int*)>> v = {{"a", a}};
  v[0].second<<<1, 1>>>(0);
  std::map<std::string, std::function<void()>> m;
  m["x"] = [&] { a<<<1, 1>>>(0); };
  tm(a, 1, (int*)0);
  go<a>();
  go2<b>();
  auto l = [&](auto kern, const char*) { kern<<<1, 1>>>(0); };
  l(a, "");
  void* args[] = {&v};
  cudaLaunchKernel((void*)a, 1, 1, args, 0, 0);
  decltype(&a) p = b;
  p<<<1, 1>>>(0);
}
}

namespace policies {
template <class T> struct Vec;
template <> struct Vec<float> {
  using type = float4;
  static constexpr int n = 4;
};
template <class T> __global__ void k(T* p) {
  using V = typename Vec<T>::type;
  V v = reinterpret_cast<V*>(p)[0];
  T* e = reinterpret_cast<T*>(&v);
  p[0] = e[Vec<T>::n - 1];
}
template <class T, template <class> class Op> __global__ void j(T* p) {
  Op<T> o;
  *p = o(*p, Op<T>::identity());
}
template <class T> struct Sum {
  __device__ T operator()(T a, T b) { return a + b; }
  static __device__ constexpr T identity() { return T(0); }
};
enum class L { R, C };
template <L l> __global__ void m(int* p) {
  if constexpr (l == L::R) *p = 1;
}
int run() {
  k<<<1, 1>>>((float*)0);
  j<int, Sum><<<1, 1>>>(0);
  m<L::C><<<1, 1>>>(0);
}
}

namespace managed_objects {
struct Managed {
  void* operator new(size_t n) {
    void* p;
    cudaMallocManaged(&p, n);
    return p;
  }
  void operator delete(void* p) { cudaFree(p); }
};
class S : public Managed {
  int n;
  char* d;

 public:
  S() : n(0), d(0) {}
  S(const S& s) : n(s.n) { cudaMallocManaged(&d, n); }
  ~S() { cudaFree(d); }
  __host__ __device__ char& operator[](int i) { return d[i]; }
  S& operator=(const char*) { return *this; }
};
struct D : Managed {
  S name;
  int v;
};
__global__ void byref(D& e) { e.name[0] = 1; }
__global__ void byval(D e) { e.v++; }
int run() {
  D* e = new D;
  e->name = "x";
  byref<<<1, 1>>>(*e);
  byval<<<1, 1>>>(*e);
  delete e;
}
}

namespace halves {
__global__ void k(half* a, half2* b, float f, int i) {
  half x = a[0], z = 0, o = 1.0;
  a[1] = x * x + z;
  a[2] = f;
  a[3] = (half)i;
  a[4] = half(0.5f) * x;
  if (x > z || x == o) a[5] = -x;
  f += (float)x;
  b[0] = b[1] * b[2] + __half2half2(x);
  a[6] += x;
  a[7] = i ? x : z;
  __shared__ half s[4];
  s[0] = x;
  half r[2] = {0.f, 1};
  i = (int)x;
  double d = (double)x;
  printf("%f", (float)s[0] + d + __half2float(r[0]));
  bool t = (bool)x;
  x++;
  a[8] = static_cast<half>(t);
}
}

namespace device_variables {
__device__ int cnt;
template <class T> __device__ T tab[4];
template <int N> struct C {
  static __device__ int f() {
    static int s = N;
    return s;
  }
};
namespace n {
__constant__ int c[2];
}
struct P {
  int a;
  constexpr __host__ __device__ P(int x = 0) : a(x) {}
};
__device__ P gp(3);
__device__ const char* msg = "hi";
__device__ int* pc = &cnt;
__constant__ char txt[] = "abc";
__device__ float3 g3 = {1, 2, 3};
__global__ void k(int* o) { *o = tab<int>[0] + C<2>::f() + n::c[0] + gp.a + *msg + *pc + txt[1] + g3.x; }
}

namespace unrolling {
template <unsigned N> __device__ void u(float* a) {
  a[N] = 0;
  u<N - 1>(a);
}
template <> __device__ void u<0>(float*) {}
template <int I, int E> struct Loop {
  template <class F> __device__ static void run(F f) {
    f.template operator()<I>();
    Loop<I + 1, E>::run(f);
  }
};
template <int E> struct Loop<E, E> {
  template <class F> __device__ static void run(F) {}
};
struct F {
  template <int I> __device__ void operator()() {}
};
template <class T> __global__ void s(T*) {}
template <> __global__ void s<float>(float* p) {
  u<3>(p);
  Loop<0, 3>::run(F());
}
template <> __global__ void s(int*) {}
void run() { s<<<1, 1>>>((float*)0); }
}

namespace smart_pointers {
template <class T> class Ptr {
  T* p;

 public:
  Ptr() : p() {}
  operator T*() { return p; }
  operator const T*() const { return p; }
  T** operator&() { return &p; }
  T* operator->() { return p; }
};
__global__ void k(float*, const float*) {}
int run() {
  Ptr<float> d;
  cudaMalloc(&d, 4);
  k<<<1, 1>>>(d, d);
  cudaMemset(d, 0, 4);
  cudaMemcpy(d + 1, d, 4, cudaMemcpyDefault);
  if (d && !d && d != nullptr && d == d) d[0] = *d;
  cudaFree(d);
}
}

namespace singleton {
class Only {
  Only() {}
  ~Only() {}

 public:
  static Only& get() {
    static Only only;
    return only;
  }
};
}
