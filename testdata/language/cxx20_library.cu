// Comparisons that stand for each other, and the headers that came with them.
#include <bit>
#include <compare>
#include <cstdio>
#include <numbers>
#include <set>
#include <span>
#include <string>
#include <vector>

struct Entry {
  int id;
  std::string name;
  int scores[2];
  auto operator<=>(const Entry&) const = default;
};
struct Weighed {
  float weight;
  Entry entry;
  friend auto operator<=>(const Weighed&, const Weighed&) = default;
};
struct Reversed {
  int key;
  std::strong_ordering operator<=>(const Reversed& other) const { return other.key <=> key; }
  bool operator==(int n) const { return key == n; }
};
struct Point {
  int x, y;
  bool operator==(const Point&) const = default;
};
static_assert(Point{1, 2} != Point(1, 3));

float sum(std::span<const float> all) {
  float total = 0;
  for (float x : all) total += x;
  return total;
}

int main() {
  Entry a{1, "x", {1, 2}}, b{1, "x", {1, 3}};
  printf("%d %d %d %d %d\n", a < b, a == b, a != b, a >= a, std::set<Entry>{b, a}.begin()->scores[1]);
  Weighed unknown{__builtin_nanf(""), a};
  Reversed one{1}, two{2};
  printf("%d %d, %d %d %d\n", unknown <= unknown, (unknown <=> unknown) == std::partial_ordering::unordered, one < two, 1 == one, 2 != one);

  std::vector<float> list{1, 2, 3};
  float array[2] = {4, 5};
  printf("%g %g %g %zu\n", sum(list), sum(array), sum(std::span(list).subspan(1)), std::span{array}.extent);
  printf("%d %u %u %d %d %x %x\n", std::popcount(7u), std::bit_ceil(5u), std::bit_floor(5u), std::countl_zero(1u), std::countr_zero(0u),
         std::rotl(0x80000001u, 1), std::bit_cast<unsigned>(1.f));
  printf("%.16g %g\n", std::numbers::pi, std::numbers::e_v<float>);
}
