// 128-bit integers, through a table of awkward values.
#include <cstdio>

template <class T> unsigned long long mix(unsigned long long sum, T x) {
  return (sum * 31 + (unsigned long long)x) * 31 + (unsigned long long)(x >> 64);
}

template <class T> void table(const char* name) {
  const T one = 1;
  const T values[] = {0, 1, 7, T(-5), one << 63, one << 64, (one << 100) + 12345, ~(one << 127), T(0x123456789ABCDEFULL) * 0xFEDCBA987654321ULL};
  unsigned long long sum = 0;
  for (T a : values) {
    for (T b : values) {
      const __uint128_t x = a, y = b;
      sum = mix(mix(mix(sum, x + y), x - y), x * y);
      sum = mix(mix(sum, (a & b) | (a ^ 3)), a >> (int(b) & 127));
      sum += (a < b) + 2 * (a == b) + 4 * (a >= 3);
      if (b) sum = mix(mix(sum, a / b), a % b);
    }
    printf("%.17g %.9g ", double(a), float(a));
  }
  printf("\n%s %llx\n", name, sum);
}

int main() {
  table<__int128>("signed");
  table<unsigned __int128>("unsigned");
  unsigned long long a = ~0ULL, product = (unsigned __int128)a * a % 1000000007;
  __int128 n = (__int128)-1e25;
  n *= 3, n++, n >>= 2, a %= n - n + 1000;
  printf("%llu %llu %g %zu\n", product, a, n * 0.5, sizeof n);
}
