// Which declaration a name finds, and who may use it.
#include <cstdio>
#include <memory>
#include <string>
#include <type_traits>

namespace outer { int which = 2; int pick(int) { return 1; } }
namespace own { using namespace outer; int pick(double) { return 2; } }
namespace near { int which = 3; namespace inner { using namespace outer; int get() { return which; } } }

int seen(int) { return 1; }
template <class T> int early(T x) { return ::seen(x); }
int seen(double) { return 2; }

struct Chosen { int name() { return 1; } };
struct Known { int other() { return 3; } };
int name() { return 2; }
template <class T> struct Both : T, Known { int get() { return name() + other(); } };

struct Shared { int get() { return 1; } };
struct Left : virtual Shared {};
struct Right : virtual Shared { int get() { return 2; } };
struct Diamond : Left, Right {};

class List {
  struct Node { int value; };
  struct Hidden;
  using type = int;
  static Node first;
  friend int valueOf(Node);

public:
  Node* front();
};
struct List::Hidden { List::Node node; };
List::Node List::first{4};
List::Node* List::front() { List::Node* node = &first; return node; }
int valueOf(List::Node node) { List::type value = node.value; return value; }

template <class T, class = void> constexpr bool hasType = false;
template <class T> constexpr bool hasType<T, std::void_t<typename T::type>> = true;

struct Base {
protected:
  int x = 5;
  int twice() { return 2 * x; }
  Base& operator=(const Base&) { return *this; }
};
struct Derived : Base {
  using Base::twice;
  int sum(Derived& other) { return x + other.x; }
};

struct Fixed { const int x; };
struct Flags { int low : 3, rest; };
struct Names { std::string all[2][3]; };
enum Wide { widest = ~0ull };
typedef int __attribute__((aligned(1))) Unaligned;
struct Tight { char c; Unaligned i; };

int nullOrNot(std::string) { return 1; }
int nullOrNot(...) { return 2; }

template <class T> struct Guided { Guided(T*, int) {} Guided(T, double) {} };
template <class T> Guided(T, double) -> Guided<char>;

#define TEXT(x) #x

int main() {
  printf("%d %d %d %d %d\n", own::pick(1), near::inner::get(), early(1.0), Both<Chosen>().get(), Diamond().get());
  Derived a, b;
  a = b;
  printf("%d %d %d %d\n", valueOf(*List().front()), hasType<List>, a.twice(), a.sum(b));

  Flags flags{1, 2};
  auto& [low, rest] = flags;
  low = rest;
  Names names;
  names.all[1][2] = "last";
  printf("%d %s\n", flags.low, Names(names).all[1][2].c_str());

  auto owned = std::make_unique<int>(1);
  auto generic = [=](auto x) { int owned = 3; return x + owned; };
  printf("%d %d %d\n", generic(1), std::is_default_constructible_v<Fixed>, std::is_copy_assignable_v<decltype(generic)>);
  printf("%zu %zu %d %d\n", sizeof(Wide), sizeof(Tight), nullOrNot('\0'), std::is_same_v<decltype(Guided(&flags.rest, 1)), Guided<int>>);
  printf(TEXT(an escape\n));
}
