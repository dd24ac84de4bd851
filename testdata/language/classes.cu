// Special members, conversions, operators and overloads.
#include <cstdio>
#include <utility>
struct T {
  int id;
  T(int i = 0) : id(i) { printf("T%d ", id); }
  T(const T& o) : id(o.id + 10) { printf("C%d ", id); }
  T(T&& o) : id(o.id + 100) { printf("M%d ", id); }
  T& operator=(const T& o) {
    printf("=%d ", o.id);
    return *this;
  }
  T& operator=(T&& o) {
    printf("m=%d ", o.id);
    return *this;
  }
  ~T() { printf("~%d ", id); }
};
T make(int i) { return T(i); }
T named() {
  T t(5);
  return t;
}
T pick(bool b) {
  T x(1), y(2);
  if (b) return x;
  return y;
}
void byval(T t) {}
T pass(T t) { return t; }
struct H {
  T a{1}, b[2];
  int z = a.id + 1;
};
struct A {
  int a = 1;
  virtual int f() const { return 1; }
  virtual ~A() { printf("~A "); }
  virtual A* self() { return this; }
};
struct B {
  int b = 2;
  virtual int g() = 0;
  int h() { return b; }
};
struct C final : A, B {
  int f() const override { return A::f() + 10; }
  int g() override { return a + b; }
  C* self() override { return this; }
};
struct P {
  int v;
  P(int x, int y = 3) : v(x * y) {}
  P() : P(7) {}
  explicit operator bool() const { return v; }
  virtual int k() { return 0; }
};
struct Q : P {
  using P::P;
  int w = 9;
  int k() override { return w; }
};
struct V {
  float x, y;
  V operator+(V o) const { return {x + o.x, y + o.y}; }
  V& operator+=(const V& o) { return *this = *this + o; }
  V operator-() const { return V{-x, -y}; }
  float& operator[](int i) { return (&x)[i]; }
  float operator[](int i) const { return -1; }
  V operator++(int) {
    V o = *this;
    x++;
    return o;
  }
  V* operator->() { return this; }
};
V operator*(float s, const V& v) { return {s * v.x, s * v.y}; }
struct R {
  int get() & { return 1; }
  int get() && { return 2; }
  int get() const& { return 3; }
  static int n;
  static int next() { return ++n; }
  mutable int m = 0;
};
int R::n = 4;
struct Bits {
  unsigned a : 3, b : 5;
  int c : 4;
  bool d : 1;
};
struct U {
  int tag;
  union {
    int i;
    float f;
    struct {
      short lo, hi;
    };
  };
};
enum class Color : char { R, G = 5, B };
enum Flags { X = 1, Y = 2 };
Flags operator|(Flags a, Flags b) { return Flags(int(a) | int(b)); }
Color& operator++(Color& c) { return c = Color(int(c) + 1); }
namespace n {
struct S {};
int adl(S) { return 8; }
inline namespace v1 {
int ver() { return 1; }
}
namespace {
int hid = 3;
}
}
class Outer {
  int s = 6;

 public:
  class In {
   public:
    int peek(Outer& o) { return o.s; }
  };
  friend struct Spy;
};
struct Spy {
  int see(Outer o) { return o.s; }
};
struct Meters {
  double v;
  operator double() const { return v; }
};
void ov(int) { puts("int"); }
void ov(double) { puts("double"); }
void ov(const char*) { puts("str"); }
void ov(bool) { puts("bool"); }
void ov(A*) { puts("A*"); }
void ov(void*) { puts("void*"); }
void ov(long) { puts("long"); }
T global(77);
int counter() {
  static T once(8);
  static int n;
  return ++n;
}
int main() {
  {
    T a = make(1);
    T b = named();
    T c = pick(true);
    byval(a);
    T d = pass(T(3));
    a = b;
    a = make(4);
    const T& r = T(6);
    T e = true ? a : T(9);
  }
  puts("");
  {
    H h;
    H g = h;
    H k = std::move(h);
    g = k;
    printf("%d ", g.z);
  }
  puts("");
  {
    C c;
    A* a = &c;
    B* b = &c;
    printf("%d %d %d %d ", a->f(), b->g(), static_cast<C*>(b) == &c, a->self() == a);
    int (B::*pg)() = &B::g;
    int B::* pb = &B::b;
    printf("%d %d ", (b->*pg)(), c.*pb);
    int C::* pc = pb;
    printf("%d ", c.*pc);
  }
  puts("");
  P p;
  Q q(2);
  P& pq = q;
  printf("%d %d %d %d\n", p.v, q.v, pq.k(), p ? 1 : 0);
  V v{1, 2};
  v += 2 * -v;
  v[1] = 5;
  const V cv = v++;
  printf("%g %g %g\n", v->x, cv.y, cv[0]);
  R r;
  const R cr{};
  cr.m++;
  printf("%d %d %d %d %d\n", r.get(), R().get(), cr.get(), r.next(), cr.m);
  Bits bt = {9 & 7, 31, -3, true};
  bt.a += 7;
  bt.b++;
  printf("%d %d %d %d %zu\n", bt.a, bt.b, bt.c, bt.a - 1 < 0, sizeof bt);
  U u{1, {0x10002}};
  printf("%d %d\n", u.lo, u.hi);
  Color c = Color::G;
  ++c;
  Flags f = X | Y;
  printf("%d %d %d\n", (int)c, f, f + 1);
  Outer o;
  printf("%d %d %d %d %d\n", adl(n::S{}), n::ver(), n::hid, Outer::In().peek(o), Spy().see(o));
  Meters m{2.5};
  printf("%g %d\n", m * 2 + m, m > 1);
  C cc;
  ov('a');
  ov(1.f);
  ov("s");
  ov(&cc);
  ov(&m);
  ov(X);
  ov(m);
  ov(1L);
  ov(1 < 2);
  counter();
  printf("%d\n", counter());
  for (T t(1); t.id < 3; t.id++) {
    T in(20);
    if (t.id == 1) continue;
    break;
  }
  if (T t{4}; t.id) puts("if");
}
