// Concepts choose among overloads and specialisations, on both sides.
#include <concepts>
#include <cstdio>
#include <memory>
#include <utility>
#include <vector>

template <class T> concept Number = std::integral<T> || std::floating_point<T>;
template <class T> concept Sequence = requires(T all, int i) {
  typename T::value_type;
  { all.size() } -> std::convertible_to<int>;
  all[i];
  requires sizeof(T) > 1;
};

int rank(auto) { return 1; }
int rank(std::integral auto) { return 2; }
int rank(std::signed_integral auto) { return 3; }

template <class T> requires Number<T> && (sizeof(T) > 4) int wide(T) { return 1; }
template <class T> int wide(T) { return 0; }
template <class T> int adds(T) requires requires(T x) { x + x; } { return 1; }
int adds(...) { return 0; }

template <class T> struct Kind { enum { value }; };
template <std::integral T> struct Kind<T> { enum { value = 1 }; };
template <std::unsigned_integral U> struct Kind<U> { enum { value = 2 }; };

template <class T> struct Box {
  int get() { return 1; }
  int get() requires std::integral<T> { return 2; }
  int plus(auto x);
};
template <class T> int Box<T>::plus(auto x) { return sizeof(T) + x; }

auto sum(std::integral auto... x) { return (x + ...); }
template <std::same_as<int>... T> int count(T...) { return sizeof...(T); }

enum class Colour { red, green };
consteval int square(int x) { return x * x; }
constinit int nine = square(3);

#ifdef __CUDACC__
__global__ void scale(std::floating_point auto* x) { *x *= []<class T>(T n) { return n; }(square(2)); }
#endif

int main() {
  printf("%d %d %d, %d %d, %d %d\n", rank(1.0), rank(1u), rank(1), wide(1.0), wide(1), adds(1), adds(Kind<int>()));
  printf("%d %d, %d %d %d\n", Sequence<std::vector<int>>, Sequence<int>, Kind<float>::value, Kind<int>::value, Kind<unsigned>::value);
  printf("%d %d %d, %d %d\n", Box<float>().get(), Box<int>().get(), Box<char>().plus(2), sum(1, 2, 3), count(1, 2));
  using enum Colour;
  Number auto total = []<size_t... I>(std::index_sequence<I...>) { return int((I + ...)); }(std::make_index_sequence<4>());
  printf("%d %d %d %ld\n", total, int(green), nine, __cplusplus);
  printf("%d %d %d\n", std::regular<int>, std::copyable<std::unique_ptr<int>>, std::movable<std::unique_ptr<int>>);
#ifdef __CUDACC__
  float* x;
  cudaMallocManaged(&x, sizeof *x);
  *x = 1;
  scale<<<1, 1>>>(x);
  cudaDeviceSynchronize();
  return *x != 4;
#endif
}
