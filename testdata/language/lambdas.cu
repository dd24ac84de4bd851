// Lambdas, captures, range-for and structured bindings.
#include <cstdio>
#include <array>
#include <utility>
#include <type_traits>
constexpr int fact(int n) { return n < 2 ? 1 : n * fact(n - 1); }
constexpr std::array<int, 5> squares() {
  std::array<int, 5> a{};
  for (int i = 0; i < 5; i++) a[i] = i * i;
  return a;
}
struct Pt {
  int x, y;
  constexpr Pt(int a, int b) : x(a), y(b) {}
  constexpr int dot(Pt o) const { return x * o.x + y * o.y; }
};
constexpr auto SQ = squares();
static_assert(SQ[4] == 16 && Pt(1, 2).dot({3, 4}) == 11, "");
constexpr long double operator""_km(long double v) { return v * 1000; }
template <int N, class F> void unrolled(F&& f) {
  if constexpr (N > 0) {
    unrolled<N - 1>(f);
    f(std::integral_constant<int, N - 1>{});
  }
}
struct W {
  int v = 3;
  int run() {
    auto a = [this] { return v++; };
    auto b = [*this]() mutable { return v += 10; };
    auto c = [=](auto k) { return k * v + get(); };
    a();
    b();
    return c(2);
  }
  int get() { return 1; }
};
auto adder(int n) {
  return [n](int x) { return x + n; };
}
template <class... A> auto later(A... a) {
  return [a...] { return (a + ... + 0); };
}
decltype(auto) first(int* p) { return *p; }
auto glob = [](int x) { return x + 1; };
int apply(int (*f)(int), int x) { return f(x); }
int main() {
  int a = 1, b = 2;
  const int N = 3;
  int arr[N] = {1, 2, 3};
  auto f = [=, &b](int k = 4) mutable {
    a += k;
    b += a;
    return a;
  };
  f();
  f(1);
  printf("%d %d\n", a, b);
  auto g = [&] { return [=] { return a + arr[N - 1]; }; }();
  a = 50;
  arr[2] = 0;
  printf("%d\n", g());
  auto h = [] {
    int t[N];
    return sizeof t + N;
  };
  auto i = [x = a + 1, &y = b]() -> long {
    y = 0;
    return x;
  };
  printf("%zu %ld ", h(), i());
  printf("%d\n", b);
  auto rec = [](auto self, int n) -> int { return n ? n + self(self, n - 1) : 0; };
  printf("%d %d %d %d\n", rec(rec, 4), W().run(), adder(2)(3), later(1, 2, 3)());
  int s = 0;
  unrolled<4>([&](auto k) {
    constexpr int c = decltype(k)::value;
    int z[k + 1];
    s += c * sizeof z;
  });
  first(arr) = 9;
  printf("%d %d %d %d %g\n", s, arr[0], apply(glob, 1), apply(+[](int x) { return -x; }, 1), double(1.5_km));
  constexpr auto sq = [](int x) { return x * x; };
  int big[sq(fact(3))];
  printf("%zu %d\n", sizeof big, SQ[b + 3]);
  for (int x : {4, 5}) s += x;
  for (auto& x : arr) x *= 2;
  Pt ps[] = {{1, 2}, {3, 4}};
  for (auto [x, y] : ps) s += x * y;
  auto& [p, q, r] = arr;
  q = 7;
  printf("%d %d %d\n", s, p + r, arr[1]);
}
