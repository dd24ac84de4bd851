// Constant evaluation: loops, objects, addresses and the content of static variables.
#include <cmath>
#include "both_sides.h"

template <class T, int N> struct Table {
    T v[N] = {};
    BOTH constexpr T& operator[](int i) { return v[i]; }
    BOTH constexpr const T& operator[](int i) const { return v[i]; }
    BOTH constexpr const T* begin() const { return v; }
    BOTH constexpr const T* end() const { return v + N; }
};

BOTH constexpr Table<unsigned, 256> crcTable() {
    Table<unsigned, 256> table;
    for (unsigned i = 0; i < 256; i++) {
        unsigned c = i;
        for (int k = 8; k--;) c = c & 1 ? 0xEDB88320u ^ c >> 1 : c >> 1;
        table[i] = c;
    }
    return table;
}

template <class T, int N> BOTH constexpr Table<T, N> sorted(Table<T, N> t) {
    for (int i = 1; i < N; i++)
        for (T* p = t.v + i; p != t.v && p[-1] > *p; --p) {
            T moved = *p;
            *p = p[-1], p[-1] = moved;
        }
    return t;
}

BOTH constexpr int vowels(const char* s) {
    int n = 0;
    do switch (*s) {
        case 'a': case 'e': case 'i': case 'o': n++; continue;
        case 'u': n += 100;
        default: break;
    } while (*s++);
    return n;
}

BOTH constexpr long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
BOTH constexpr int twice(int x) { return 2 * x; }
BOTH constexpr int apply(int (*f)(int), int x) { return f(f(x)); }

struct Flags { unsigned low : 3; int middle : 7; bool top : 1; };
BOTH constexpr Flags wrapped() {
    Flags f{7, -64, false};
    f.low += 3, f.middle += 9, f.top = f.low;
    return f;
}

struct Base { int a; BOTH constexpr Base(int x) : a(x) {} };
struct Other { double b = 0.5; };
struct Derived : Other, Base { int c; BOTH constexpr Derived(int x) : Base(x + 1), c(a * 2) {} };
union Either { int i; float f; BOTH constexpr Either(float x) : f(x) {} };

static_assert(fibonacci(20) == 6765 && apply(twice, 3) == 12 && vowels("education") == 104, "");
static_assert(static_cast<const Base&>(Derived(4)).a == 5 && Either(1.5f).f == 1.5f, "");
static_assert([](int n) { int sum = 0; auto add = [&](int x) { sum += x; }; while (n) add(n--); return sum; }(10) == 55, "");

struct Node { const Node* next; const char* name; int (*f)(int); };
#ifdef __CUDA_ARCH__
#define STATIC __device__
#else
#define STATIC
#endif
STATIC int numbers[4] = {5, 6, 7, 8};
STATIC int* third = &numbers[2];
STATIC Node ring[2] = {{ring + 1, "first", nullptr}, {ring, &"the second"[4], twice}};
STATIC Derived derived(9);
STATIC Base* base = &derived;
STATIC float sparse[1 << 20] = {0, 2.5f};

BOTH void test() {
    constexpr auto crc = crcTable();
    constexpr auto order = sorted(Table<short, 5>{{3, -1, 4, 1, -5}});
    constexpr Flags flags = wrapped();
    printf("%x %x\n", crc[1], crc[255]);
    for (short x : order) printf("%d ", x);
    printf("%u %d %d\n", flags.low, flags.middle, flags.top);
    printf("%d %s %s %d\n", *third, ring->next->name, ring->next->next->name, ring[1].f(21));
    printf("%d %d %.1f %.1f %.1f\n", base->a, derived.c, derived.b, sparse[1], sparse[99999]);
    const double pi = 4 * atan(1.0);
    printf("%.12f\n", pi);
}
