// GNU's __int128 and unsigned __int128, which the checker reads as these classes.
#pragma once
#include <type_traits>

namespace __warpbook {
#define BOTH __host__ __device__ constexpr
template <bool Signed> struct alignas(16) int128 {
  using word = unsigned long long;
  word low, high;

  int128() = default;
  BOTH int128(word upper, word lower) : low(lower), high(upper) {}
  template <class T, std::enable_if_t<std::is_integral_v<T> || __is_enum(T), int> = 0>
  BOTH int128(T n) : low(word(n)), high(n < T(0) ? ~0ULL : 0) {}
  template <class T, std::enable_if_t<std::is_floating_point_v<T>, char> = 0>
  BOTH explicit int128(T x) : int128(x < 0 ? -truncated(-x) : truncated(x)) {}
  // Only the way to unsigned is implicit, so that mixed operands have one meaning.
  template <bool S, std::enable_if_t<S && !Signed, int> = 0> BOTH int128(int128<S> n) : low(n.low), high(n.high) {}
  template <bool S, std::enable_if_t<!S && Signed, char> = 0> BOTH explicit int128(int128<S> n) : low(n.low), high(n.high) {}

  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>> BOTH operator T() const {
    if constexpr (__is_same(T, bool)) return low || high;
    else if constexpr (std::is_integral_v<T>) return T(low);
    else return negative() ? -rounded<T>(-*this) : rounded<T>(*this);
  }

  BOTH int128 operator+() const { return *this; }
  BOTH int128 operator~() const { return {~high, ~low}; }
  BOTH int128 operator-() const { return ~*this + 1; }
  friend BOTH int128 operator+(int128 a, int128 b) { return {a.high + b.high + (a.low + b.low < a.low), a.low + b.low}; }
  friend BOTH int128 operator-(int128 a, int128 b) { return {a.high - b.high - (a.low < b.low), a.low - b.low}; }
  friend BOTH int128 operator*(int128 a, int128 b) { return {upper_product(a.low, b.low) + a.high * b.low + a.low * b.high, a.low * b.low}; }
  friend BOTH int128 operator/(int128 a, int128 b) {
    int128 quotient = divided(a.negative() ? -a : a, b.negative() ? -b : b);
    return a.negative() != b.negative() ? -quotient : quotient;
  }
  friend BOTH int128 operator%(int128 a, int128 b) { return a - a / b * b; }
  friend BOTH int128 operator&(int128 a, int128 b) { return {a.high & b.high, a.low & b.low}; }
  friend BOTH int128 operator|(int128 a, int128 b) { return {a.high | b.high, a.low | b.low}; }
  friend BOTH int128 operator^(int128 a, int128 b) { return {a.high ^ b.high, a.low ^ b.low}; }
  BOTH int128 operator<<(int n) const { return n == 0 ? *this : n >= 64 ? int128(low << (n - 64), 0) : int128(high << n | low >> (64 - n), low << n); }
  BOTH int128 operator>>(int n) const {
    if (negative()) return ~(~*this >> n);
    return n == 0 ? *this : n >= 64 ? int128(0, high >> (n - 64)) : int128(high >> n, low >> n | high << (64 - n));
  }
  friend BOTH bool operator==(int128 a, int128 b) { return a.low == b.low && a.high == b.high; }
  friend BOTH bool operator<(int128 a, int128 b) { return a.negative() != b.negative() ? a.negative() : below(a, b); }
  friend BOTH bool operator!=(int128 a, int128 b) { return !(a == b); }
  friend BOTH bool operator>(int128 a, int128 b) { return b < a; }
  friend BOTH bool operator<=(int128 a, int128 b) { return !(b < a); }
  friend BOTH bool operator>=(int128 a, int128 b) { return !(a < b); }

#define UPDATE(op) \
  template <class T> friend BOTH T& operator op##=(T& a, int128 b) { return a = T(int128(a) op b); }
  UPDATE(+) UPDATE(-) UPDATE(*) UPDATE(/) UPDATE(%) UPDATE(&) UPDATE(|) UPDATE(^)
#undef UPDATE
  BOTH int128& operator<<=(int n) { return *this = *this << n; }
  BOTH int128& operator>>=(int n) { return *this = *this >> n; }
  BOTH int128& operator++() { return *this += 1; }
  BOTH int128& operator--() { return *this -= 1; }
  BOTH int128 operator++(int) { return ++*this - 1; }
  BOTH int128 operator--(int) { return --*this + 1; }

 private:
  BOTH bool negative() const { return Signed && high >> 63; }
  static BOTH bool below(int128 a, int128 b) { return a.high < b.high || (a.high == b.high && a.low < b.low); }
  static BOTH int128 truncated(double x) { return {word(x / 0x1p64), word(x - double(word(x / 0x1p64)) * 0x1p64)}; }
  static BOTH word upper_product(word a, word b) {
    const word a0 = unsigned(a), a1 = a >> 32, b0 = unsigned(b), b1 = b >> 32;
    const word middle = a1 * b0 + (a0 * b0 >> 32);
    return a1 * b1 + (middle >> 32) + ((a0 * b1 + unsigned(middle)) >> 32);
  }
  // These two take magnitudes.
  static BOTH int128 divided(int128 a, int128 b) {
    if (!b.high && (!a.high || !b.low)) return a.low / b.low;
    int128 quotient = 0, rest = 0;
    for (int bit = 127; bit >= 0; bit--) {
      rest = rest << 1 | (a >> bit & 1);
      quotient <<= 1;
      if (!below(rest, b)) rest -= b, ++quotient;
    }
    return quotient;
  }
  // The bits that are shifted out stick in the lowest, so that the value is rounded once.
  template <class T> static BOTH T rounded(int128 n) {
    T scale = 1;
    for (; n.high; scale *= 2) n = {n.high >> 1, n.high << 63 | n.low >> 1 | (n.low & 1)};
    return T(n.low) * scale;
  }
};
#undef BOTH
}

typedef __int128 __int128_t;
typedef unsigned __int128 __uint128_t;
