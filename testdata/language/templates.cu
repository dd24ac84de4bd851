// Deduction, specialisation, packs and substitution failure.
#include <cstdio>
#include <type_traits>
#include <utility>
#include <tuple>
template <int N> struct Fib {
  static const int value = Fib<N - 1>::value + Fib<N - 2>::value;
};
template <> struct Fib<0> {
  enum { value = 0 };
};
template <> struct Fib<1> {
  static constexpr int value = 1;
};
template <class T, class = void> struct HasSize : std::false_type {};
template <class T> struct HasSize<T, std::void_t<decltype(std::declval<T>().size())>> : std::true_type {};
struct Sized {
  int size() const { return 3; }
};
template <class T> typename std::enable_if<std::is_integral<T>::value, const char*>::type kind(T) { return "int"; }
template <class T> typename std::enable_if<std::is_floating_point<T>::value, const char*>::type kind(T) { return "float"; }
template <class T, std::enable_if_t<std::is_pointer_v<T>, int> = 0> const char* kind(T) { return "ptr"; }
template <class T> auto len(const T& t, int) -> decltype(t.size()) { return t.size(); }
template <class T> int len(const T&, ...) { return -1; }
template <class T> struct Old {
  typedef char yes;
  struct no {
    char c[2];
  };
  template <class U> static yes test(typename U::type*);
  template <class U> static no test(...);
  static const bool value = sizeof(test<T>(0)) == sizeof(yes);
};
template <class... T> struct List {
  static constexpr size_t n = sizeof...(T);
};
template <class A, class B> struct Cat;
template <class... A, class... B> struct Cat<List<A...>, List<B...>> {
  using type = List<A..., B...>;
};
template <template <class...> class F, class L> struct Apply;
template <template <class...> class F, class... T> struct Apply<F, List<T...>> {
  using type = F<T...>;
};
int sum() { return 0; }
template <class T, class... R> T sum(T a, R... r) { return a + sum(r...); }
template <class... T> auto rsub(T... x) { return (x - ...); }
template <class... T> auto lsub(T... x) { return (100 - ... - x); }
template <class... T> void show(T&&... x) {
  (printf("%g ", double(x)), ...);
  puts("");
}
template <class T> const char* which(T) { return "T"; }
template <class T> const char* which(T*) { return "T*"; }
template <class T> const char* which(const T*) { return "const T*"; }
template <> const char* which<char>(char) { return "char"; }
template <class T, size_t N> constexpr size_t countof(const T (&)[N]) { return N; }
template <class T, int N> class Stack {
 public:
  Stack();
  ~Stack();
  void push(const T& x);
  T pop();
  template <class U> U as(int i) const;
  struct Node;
  static int count;
  template <class U, int M> friend int depth(const Stack<U, M>&);
  friend bool operator==(const Stack& a, const Stack& b) { return a.n == b.n; }
  typedef T value_type;
  value_type top() const;

 private:
  T d[N];
  int n;
};
template <class T, int N> int Stack<T, N>::count = N;
template <class T, int N> Stack<T, N>::Stack() : n(0) { count++; }
template <class T, int N> Stack<T, N>::~Stack() { count--; }
template <class T, int M> void Stack<T, M>::push(const T& x) { d[n++] = x; }
template <class T, int N> T Stack<T, N>::pop() { return d[--n]; }
template <class T, int N> typename Stack<T, N>::value_type Stack<T, N>::top() const { return d[n - 1]; }
template <class T, int N> template <class U> U Stack<T, N>::as(int i) const { return U(d[i]); }
template <class T, int N> struct Stack<T, N>::Node {
  T v;
};
template <class U, int M> int depth(const Stack<U, M>& s) { return s.n; }
template <> char Stack<char, 2>::pop() { return 'z'; }
template class Stack<double, 3>;
template <class T> constexpr T pi = T(3.14159265);
template <> constexpr int pi<int> = 4;
template <class T> constexpr bool isptr = false;
template <class T> constexpr bool isptr<T*> = true;
template <class D> struct Crtp {
  int go() { return static_cast<D*>(this)->impl(); }
};
struct Impl : Crtp<Impl> {
  int impl() { return 7; }
};
template <class T> struct Base {
  T x = 5;
  using type = T;
  template <int K> T mul() { return x * K; }
};
template <class T> struct Der : Base<T> {
  using Base<T>::x;
  using typename Base<T>::type;
  type f() { return x + this->template mul<2>() + Base<T>::x; }
};
template <class T> T getx(const Base<T>& b) { return b.x; }
template <auto V> struct K {
  static constexpr auto v = V;
};
int twice(int x) { return 2 * x; }
template <int (*F)(int)> int call(int x) { return F(x); }
template <class T> struct Box {
  T v;
  Box(T x) : v(x) {}
};
template <class... F> struct Over : F... {
  using F::operator()...;
};
template <class... F> Over(F...) -> Over<F...>;
template <size_t... I> int isum(std::index_sequence<I...>) {
  int a[] = {0, int(I)...};
  int s = 0;
  for (int x : a) s += x;
  return s;
}
template <class T> struct Sig;
template <class R, class... A> struct Sig<R (*)(A...)> {
  static const int n = sizeof...(A);
};
template <class R, class C, class... A> struct Sig<R (C::*)(A...) const> {
  static const int n = 10 + sizeof...(A);
};
template <class F> struct Sig : Sig<decltype(&F::operator())> {};
struct Any {
  template <class T> operator T() const { return T(42); }
};
template <class T> void ref(T&) { puts("l"); }
template <class T> void ref(const T&) { puts("c"); }
template <class T> void fw(T&&) { printf("%d\n", std::is_lvalue_reference<T>::value); }
template <int R, int C, class T = float> struct Mat {
  T m[R][C];
  template <int K> Mat<R, K, T> operator*(const Mat<C, K, T>& o) const {
    Mat<R, K, T> r{};
    for (int i = 0; i < R; i++)
      for (int j = 0; j < K; j++)
        for (int k = 0; k < C; k++) r.m[i][j] += m[i][k] * o.m[k][j];
    return r;
  }
};
template <int N> Mat<N + 1, N + 1> grow(Mat<N, N>) { return {}; }
template <template <class> class W> int wrap() { return W<int>(3).v; }
int main() {
  printf("%d %d %d\n", Fib<20>::value, HasSize<Sized>::value, HasSize<int>::value);
  printf("%s %s %s\n", kind(1), kind(1.f), kind("x"));
  printf("%d %d %d %d\n", len(Sized{}, 0), len(3, 0), Old<Base<int>>::value, Old<int>::value);
  printf("%zu\n", Cat<List<int>, List<char, float>>::type::n);
  Apply<std::tuple, List<int, double>>::type t{1, 2.5};
  auto [a, b] = t;
  printf("%d %g %d %d %d\n", a, b, sum(1, 2, 3), rsub(1, 2, 3), lsub(1, 2, 3));
  show(1, 2.5f, 'a');
  int i = 0;
  const int ci = 0;
  printf("%s %s %s %s %zu\n", which(i), which(&i), which(&ci), which('c'), countof("abc"));
  Stack<float, 4> s, s2;
  s.push(1.5f);
  s.push(2);
  Stack<float, 4>::Node n{3};
  printf("%d %d %d %g %d %g\n", s.as<int>(0), depth(s), Stack<float, 4>::count, s.top(), s == s2, n.v);
  printf("%c %g %d %d %d\n", Stack<char, 2>().pop(), pi<double>, pi<int>, isptr<int*>, isptr<int>);
  Der<long> d;
  printf("%d %ld %ld %c %d\n", Impl().go(), d.f(), getx(d), K<'q'>::v, call<twice>(4));
  Box bx(2.5);
  std::pair p{1, 'x'};
  printf("%g %c\n", bx.v, p.second);
  Over o{[](int) { return 1; }, [](double) { return 2; }};
  printf("%d %d\n", o(1), o(1.0));
  auto l = [](int, char) {};
  printf("%d %d %d\n", isum(std::make_index_sequence<5>{}), Sig<decltype(&twice)>::n, Sig<decltype(l)>::n);
  int x = Any();
  double y = Any();
  printf("%d %g\n", x, y);
  ref(i);
  ref(ci);
  ref(1);
  fw(i);
  fw(1);
  Mat<1, 2> m{{{1, 2}}};
  Mat<2, 1> k{3, 4};
  printf("%g %zu %d\n", (m * k).m[0][0], sizeof(grow(m * k)), wrap<Box>());
}
