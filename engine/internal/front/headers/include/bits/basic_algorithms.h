// The few algorithms that nvcc's own headers bring in, which programs use without including anything.
#pragma once
#include <utility>

namespace std {
template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T, class Less> constexpr const T& min(const T& a, const T& b, Less less) { return less(b, a) ? b : a; }
template <class T, class Less> constexpr const T& max(const T& a, const T& b, Less less) { return less(a, b) ? b : a; }
template <class T> constexpr T __gcd(T a, T b) { return b ? std::__gcd(b, T(a % b)) : a; }
constexpr int __lg(unsigned long n) { return n > 1 ? 1 + __lg(n / 2) : 0; }
template <class It, class T> constexpr void fill(It i, It end, const T& value) { for (; i != end; ++i) *i = value; }
template <class It, class N, class T> constexpr It fill_n(It i, N n, const T& value) { for (; n > 0; --n, ++i) *i = value; return i; }
template <class It, class Out> constexpr Out copy(It i, It end, Out out) { for (; i != end; ++i, ++out) *out = *i; return out; }
template <class It, class Out> constexpr Out copy_backward(It begin, It i, Out out) { while (i != begin) *--out = *--i; return out; }
template <class It, class Out> constexpr Out move(It i, It end, Out out) { for (; i != end; ++i, ++out) *out = std::move(*i); return out; }
template <class It, class Out> constexpr Out move_backward(It begin, It i, Out out) { while (i != begin) *--out = std::move(*--i); return out; }
template <class A, class B> constexpr void iter_swap(A a, B b) { std::swap(*a, *b); }
template <class A, class B, class Same> constexpr bool equal(A a, A end, B b, Same same) {
  for (; a != end; ++a, ++b)
    if (!same(*a, *b)) return false;
  return true;
}
template <class A, class B> constexpr bool equal(A a, A end, B b) {
  for (; a != end && *a == *b; ++a) ++b;
  return a == end;
}
template <class A, class B> constexpr bool equal(A a, A a_end, B b, B b_end) {
  for (; a != a_end && b != b_end && *a == *b; ++a) ++b;
  return a == a_end && b == b_end;
}
template <class A, class B> constexpr bool lexicographical_compare(A a, A a_end, B b, B b_end) {
  for (; b != b_end && !(a != a_end && *b < *a); ++a, ++b)
    if (a == a_end || *a < *b) return true;
  return false;
}
template <class It> constexpr void reverse(It a, It b) { for (; a != b && a != --b; ++a) std::swap(*a, *b); }
template <class It> constexpr It rotate(It begin, It middle, It end) {
  std::reverse(begin, middle);
  std::reverse(middle, end);
  std::reverse(begin, end);
  for (; middle != end; ++middle) ++begin;
  return begin;
}
}
