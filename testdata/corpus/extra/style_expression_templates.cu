// Expression templates, policies and compile-time loops, as scientific codes write them.
#include <array>
#include <cmath>
#include <cstdio>
#include <initializer_list>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>
#define HD __host__ __device__ __forceinline__

namespace la {
template <class Derived> struct Expr {
  HD const Derived& self() const { return static_cast<const Derived&>(*this); }
};
template <class T, int N> struct Vec : Expr<Vec<T, N>> {
  using scalar = T;
  enum { size = N };
  T v[N];
  Vec() = default;
  template <class... A, class = typename std::enable_if<sizeof...(A) == N>::type> HD constexpr Vec(A... a) : v{T(a)...} {}
  template <class E> HD Vec(const Expr<E>& e) { for (int i = 0; i < N; ++i) v[i] = e.self()[i]; }
  HD T operator[](int i) const { return v[i]; }
};
template <class L, class R, template <class> class Op> struct Binary : Expr<Binary<L, R, Op>> {
  using scalar = typename std::common_type<typename L::scalar, typename R::scalar>::type;
  static const int size = L::size;
  const L& l; const R& r;
  HD Binary(const L& l, const R& r) : l(l), r(r) {}
  HD scalar operator[](int i) const { return Op<scalar>::apply(l[i], r[i]); }
};
template <class T> struct Add { static HD T apply(T a, T b) { return a + b; } };
template <class T> struct Mul { static HD T apply(T a, T b) { return a * b; } };
template <class L, class R> HD Binary<L, R, Add> operator+(const Expr<L>& l, const Expr<R>& r) { return {l.self(), r.self()}; }
template <class L, class R> HD auto operator*(const Expr<L>& l, const Expr<R>& r) { return Binary<L, R, Mul>(l.self(), r.self()); }

template <int I, int N> struct Unroll { template <class F> static HD void run(F&& f) { f(std::integral_constant<int, I>{}); Unroll<I + 1, N>::run(f); } };
template <int N> struct Unroll<N, N> { template <class F> static HD void run(F&&) {} };
template <class E> HD typename E::scalar sum(const Expr<E>& e) {
  typename E::scalar s{};
  Unroll<0, E::size>::run([&](auto i) { s += e.self()[decltype(i)::value]; });
  return s;
}
template <class T, class = void> struct has_size : std::false_type {};
template <class T> struct has_size<T, std::void_t<decltype(T::size)>> : std::true_type {};
template <class T> constexpr T pi = T(3.1415926535897932385L);
}

template <int N> struct Table {
  float w[N];
  constexpr Table() : w{} { for (int i = 0; i < N; i++) w[i] = 1.0f / (1 << i); }
};
__constant__ Table<4> weights = Table<4>();
template <class T> __device__ T counter = T(1);

struct Euler { template <class F, class S> __device__ static S step(F f, S y, float h) { return y + S(h, h) * f(y); } };
struct Spring { float k; __device__ la::Vec<float, 2> operator()(la::Vec<float, 2> y) const { return {y[1], -k * y[0]}; } };
template <class Method, class F, class... Extra> __global__ void integrate(F f, la::Vec<float, 2>* out, Extra... extra) {
  la::Vec<float, 2> y(1, threadIdx.x);
  for (int i = 0; i < 10; ++i) y = Method::template step<F>(f, y, (0.01f + ... + extra));
  out[threadIdx.x] = y;
  atomicAdd(&counter<int>, sizeof...(extra));
}
__global__ void algebra() {
  la::Vec<int, 3> a(1, 2, 3);
  la::Vec<double, 3> b(0.5, 1.5, la::pi<float>);
  constexpr float tiny = std::numeric_limits<float>::has_infinity ? 1e-3f : 0;
  printf("%.4f %d %.3f %d %g\n", la::sum(a * b + a), la::has_size<decltype(a)>::value + 2 * la::has_size<int>::value, weights.w[threadIdx.x + 3], counter<int>, tiny);
}

template <class... A, size_t... I> void launch(void (*kernel)(A...), std::tuple<A...> args, std::index_sequence<I...>) {
  void* pointers[] = {static_cast<void*>(&std::get<I>(args))...};
  cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3{1}, dim3{4}, pointers, 0, nullptr);
}

int main() {
  la::Vec<float, 2>* out;
  cudaMallocManaged(&out, 4 * sizeof *out);
  integrate<Euler><<<1, 4>>>(Spring{2}, out, 0.02f, 0.03f);
  cudaDeviceSynchronize();
  std::printf("%.4f %.4f\n", out[3][0], out[3][1]);
  launch(integrate<Euler, Spring>, std::make_tuple(Spring{3}, out), std::make_index_sequence<2>{});
  algebra<<<1, 1>>>();
  cudaDeviceSynchronize();
  std::printf("%.4f %.4f %zu\n", out[3][0], out[3][1], sizeof *out);
}
