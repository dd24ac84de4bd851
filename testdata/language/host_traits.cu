// Less common traits and distributions, and a generic lambda that calls itself by name.
#include <cstdio>
#include <functional>
#include <random>
#include <type_traits>

struct Point {
  int x;
  int get() const { return x; }
};
struct Immortal {
  ~Immortal() = delete;
};
struct Copier {
  Copier& operator=(const Copier&) { return *this; }
};

template <class T> void describe() {
  printf("%d%d%d%d%d%d%d\n", std::is_member_object_pointer_v<T>, std::is_member_function_pointer_v<T>, std::is_member_pointer_v<T>,
         std::is_scalar_v<T>, std::is_destructible_v<T>, std::is_trivially_copy_assignable_v<T>, std::negation_v<std::is_class<T>>);
}

int main() {
  describe<decltype(&Point::x)>();
  describe<decltype(&Point::get)>();
  describe<Point>();
  describe<Copier>();
  printf("%d\n", std::is_destructible_v<Immortal>);

  std::mt19937 engine(std::seed_seq::result_type(4));
  std::student_t_distribution<> student(3);
  std::extreme_value_distribution<> extreme(1, 2);
  for (int i = 0; i < 3; i++) printf("%.5f\n", student(engine));
  printf("%.5f\n", extreme(engine));

  std::function<int(int)> triangle = [&](auto n) { return n ? n + triangle(n - 1) : 0; };
  printf("%d\n", triangle(4));
}
