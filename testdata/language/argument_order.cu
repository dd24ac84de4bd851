// Host code evaluates arguments in the order that g++ does.
#include <cstdio>
#include <iostream>

int next() { static int n; return ++n; }

struct Three {
    int a, b, c;
    Three(int a, int b, int c) : a(a), b(b), c(c) {}
    Three& add(int x, int y) { a += x, b += y; return *this; }
    void show() const { printf("%d %d %d\n", a, b, c); }
};
Three make() { return Three(next(), next(), next()); }
Three operator-(const Three& x, const Three& y) { return {x.a - y.a, x.b, y.b}; }
void two(int a, double b) { printf("%d %g\n", a, b); }

main() {
    two(next(), next());
    printf("%d %d %d\n", next(), next(), next());
    Three{next(), next(), next()}.show();
    make().add(100 * next(), 100 * next()).show();
    (make() - make()).show();
    void (*pointer)(int, double) = two;
    pointer(next(), next());
    std::cout << next() << ' ' << next() << ' ' << next() - 2 * next() << '\n';
    int cells[next() % 2 + 3], sum = 0;
    for (int& cell : cells) sum += cell = next() % 3 ?: 100;
    printf("%d %d\n", sum, next());
    int x = 2, y = 3;
    Three vexing(int(x), y, 4);
    vexing.show();
}
