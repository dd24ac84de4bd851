// Heaps, sorting and binary search.
#pragma once
#include <bits/function_objects.h>
#include <vector>

namespace std {
template <class It, class Less> constexpr void __sift_down(It heap, ptrdiff_t at, ptrdiff_t size, Less& less) {
  for (ptrdiff_t child = 2 * at + 1; child < size; at = child, child = 2 * at + 1) {
    if (child + 1 < size && !less(heap[child + 1], heap[child])) child++;
    if (less(heap[child], heap[at])) return;
    std::swap(heap[at], heap[child]);
  }
}
template <class It, class Less = less<>> constexpr void push_heap(It heap, It end, Less less = Less()) {
  for (ptrdiff_t at = end - heap - 1; at > 0 && less(heap[(at - 1) / 2], heap[at]); at = (at - 1) / 2)
    std::swap(heap[(at - 1) / 2], heap[at]);
}
template <class It, class Less = less<>> constexpr void pop_heap(It heap, It end, Less less = Less()) {
  if (end - heap < 2) return;
  std::swap(*heap, *--end);
  std::__sift_down(heap, 0, end - heap, less);
}
template <class It, class Less = less<>> constexpr void make_heap(It heap, It end, Less less = Less()) {
  for (ptrdiff_t at = (end - heap) / 2; at-- > 0;) std::__sift_down(heap, at, end - heap, less);
}
template <class It, class Less = less<>> constexpr void sort_heap(It heap, It end, Less less = Less()) {
  for (; end != heap; --end) std::pop_heap(heap, end, less);
}

template <class It, class Less> constexpr void __insertion_sort(It begin, It end, Less& less) {
  for (It i = begin; i != end; ++i) {
    __value_of<It> value = std::move(*i);
    It hole = i;
    for (; hole != begin && less(value, hole[-1]); --hole) *hole = std::move(hole[-1]);
    *hole = std::move(value);
  }
}
// Splits around a median of three, which it leaves at begin. Pivots and cut-offs are those
// of libstdc++'s introsort, so that equal elements come out in the order they do there.
template <class It, class Less> constexpr It __split(It begin, It end, Less& less) {
  It a = begin + 1, b = begin + (end - begin) / 2, c = end - 1;
  std::swap(*begin, *(less(*a, *b) ? (less(*b, *c) ? b : less(*a, *c) ? c : a) : (less(*a, *c) ? a : less(*b, *c) ? c : b)));
  for (;; ++a) {
    while (less(*a, *begin)) ++a;
    while (less(*begin, *--end)) {}
    if (!(a < end)) return a;
    std::swap(*a, *end);
  }
}
template <class It, class Less> constexpr void __quicksort(It begin, It end, ptrdiff_t patience, Less& less) {
  while (end - begin > 16) {
    if (patience-- == 0) {
      std::make_heap(begin, end, less);
      return std::sort_heap(begin, end, less);
    }
    It cut = std::__split(begin, end, less);
    std::__quicksort(cut, end, patience, less);
    end = cut;
  }
  std::__insertion_sort(begin, end, less);
}
template <class It, class Less = less<>> constexpr void sort(It begin, It end, Less less = Less()) {
  ptrdiff_t patience = 0;
  for (ptrdiff_t n = end - begin; n > 1; n /= 2) patience += 2;
  std::__quicksort(begin, end, patience, less);
}
template <class It, class Less = less<>> constexpr void nth_element(It begin, It nth, It end, Less less = Less()) {
  while (end - begin > 3) {
    It cut = std::__split(begin, end, less);
    (nth < cut ? end : begin) = cut;
  }
  std::__insertion_sort(begin, end, less);
}
template <class It, class Less = less<>> constexpr void partial_sort(It begin, It middle, It end, Less less = Less()) {
  std::nth_element(begin, middle, end, less);
  std::sort(begin, middle, less);
}
template <class A, class B, class Out, class Less = less<>> constexpr Out merge(A a, A a_end, B b, B b_end, Out out, Less less = Less()) {
  for (; a != a_end && b != b_end; ++out) {
    if (less(*b, *a)) *out = *b++;
    else *out = *a++;
  }
  return std::copy(b, b_end, std::copy(a, a_end, out));
}
template <class It, class Less = less<>> void inplace_merge(It out, It b, It end, Less less = Less()) {
  vector<__value_of<It>> left;
  left.reserve(b - out);
  for (It i = out; i != b; ++i) left.push_back(std::move(*i));
  for (auto a = left.begin(); a != left.end(); ++out) *out = std::move(b != end && less(*b, *a) ? *b++ : *a++);
}
template <class It, class Less = less<>> void stable_sort(It begin, It end, Less less = Less()) {
  if (end - begin <= 32) return std::__insertion_sort(begin, end, less);
  It middle = begin + (end - begin) / 2;
  std::stable_sort(begin, middle, less);
  std::stable_sort(middle, end, less);
  std::inplace_merge(begin, middle, end, less);
}
template <class It, class Less = less<>> constexpr It is_sorted_until(It i, It end, Less less = Less()) {
  for (It previous = i; i != end && ++i != end && !less(*i, *previous);) previous = i;
  return i;
}
template <class It, class Less = less<>> constexpr bool is_sorted(It i, It end, Less less = Less()) { return std::is_sorted_until(i, end, less) == end; }

template <class It, class P> constexpr It partition_point(It i, It end, P before) {
  for (ptrdiff_t n = std::distance(i, end); n > 0;) {
    It middle = std::next(i, n / 2);
    bool passed = before(*middle);
    if (passed) i = ++middle;
    n = (n - passed) / 2;
  }
  return i;
}
template <class It, class T, class Less = less<>> constexpr It lower_bound(It i, It end, const T& value, Less less = Less()) {
  return std::partition_point(i, end, [&](const __value_of<It>& x) { return less(x, value); });
}
template <class It, class T, class Less = less<>> constexpr It upper_bound(It i, It end, const T& value, Less less = Less()) {
  return std::partition_point(i, end, [&](const __value_of<It>& x) { return !less(value, x); });
}
template <class It, class T, class Less = less<>> constexpr pair<It, It> equal_range(It i, It end, const T& value, Less less = Less()) {
  return {std::lower_bound(i, end, value, less), std::upper_bound(i, end, value, less)};
}
template <class It, class T, class Less = less<>> constexpr bool binary_search(It i, It end, const T& value, Less less = Less()) {
  i = std::lower_bound(i, end, value, less);
  return i != end && !less(value, *i);
}
}
