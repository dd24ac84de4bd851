#pragma once
#include <utility>

namespace std {
#define OPERATION(name, Result, op)                                                                    \
  template <class T = void> struct name {                                                              \
    constexpr Result operator()(const T& a, const T& b) const { return a op b; }                       \
  };                                                                                                   \
  template <> struct name<void> {                                                                      \
    template <class A, class B> constexpr auto operator()(const A& a, const B& b) const { return a op b; } \
  };
OPERATION(plus, T, +) OPERATION(minus, T, -) OPERATION(multiplies, T, *) OPERATION(divides, T, /) OPERATION(modulus, T, %)
OPERATION(bit_and, T, &) OPERATION(bit_or, T, |) OPERATION(bit_xor, T, ^)
OPERATION(equal_to, bool, ==) OPERATION(not_equal_to, bool, !=) OPERATION(less, bool, <) OPERATION(greater, bool, >)
OPERATION(less_equal, bool, <=) OPERATION(greater_equal, bool, >=) OPERATION(logical_and, bool, &&) OPERATION(logical_or, bool, ||)
#undef OPERATION
template <class T> struct negate { constexpr T operator()(const T& x) const { return -x; } };
template <class T> struct logical_not { constexpr bool operator()(const T& x) const { return !x; } };

template <class T> struct hash {
  size_t operator()(const T& x) const {
    if constexpr (is_floating_point_v<T>) {
      return x == 0 ? 0 : __builtin_bit_cast(size_t, double(x));
    } else if constexpr (__is_class(T)) {
      size_t mixed = 14695981039346656037UL;  // FNV-1a, over a string
      for (char c : x) mixed = (mixed ^ (unsigned char)c) * 1099511628211UL;
      return mixed;
    } else {
      return (size_t)x;
    }
  }
};
}
