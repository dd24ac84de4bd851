// Errors in templates, each reported once, where the user can act on it.
#include <algorithm>
#include <type_traits>
#include <vector>

template <int N> __global__ void sized(float*) {}
template <class T> __global__ void axpy(T* x, T a) {}
template <class T> std::enable_if_t<std::is_integral_v<T>> whole(T) {}

template <class T> __device__ T inner(T x) { return x % 2; }  // error: while instantiating 'outer<float>'
template <class T> __device__ T outer(T x) { return inner(x); }
__global__ void chain(float* p) { *p = outer(*p); }

template <int N> struct Checked {
  static_assert(N % 32 == 0, "whole warps");  // error: whole warps
};

template <class A, class B> struct Either {};
template <class A> struct Either<A, int> {};
template <class B> struct Either<int, B> {};

struct Point { int x; };

int main(int count, char**) {
  float* p = nullptr;
  sized<count><<<1, 1>>>(p);  // error: choose among instances at run time
  sized<<<1, 1>>>(p);         // error: needs an argument for 'N'
  sized<float><<<1, 1>>>(p);  // error: must be a value
  sized<1, 2><<<1, 1>>>(p);   // error: at most 1 argument
  axpy<<<1, 1>>>(p, 2.0);     // error: both 'float' and 'double'
  whole(1.5);                 // error: rules out (double)
  Checked<5> five;
  Checked<7> seven;
  Either<int, int> e;         // error: more than one partial specialisation
  std::vector<Point> points(2);
  std::max_element(points.begin(), points.end());  // error: inside the built-in header
}
