// Exceptions unwind through frames, temporaries and half-built objects.
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

struct Loud {
    int id;
    Loud(int id) : id(id) {
        if (id < 0) throw std::invalid_argument("negative " + std::to_string(id));
        printf("+%d ", id);
    }
    ~Loud() { printf("-%d ", id); }
};

struct Pair {
    Loud first, second;
    Pair(int a, int b) : first(a), second(b) {}
};

int down(int n) {
    Loud here(n);
    if (n == 0) throw 42;
    return down(n - 1) + 1;
}

struct Careful {
    ~Careful() {
        try { throw 'x'; } catch (char c) { printf("inner %c ", c); }
    }
};

int main() {
    try { down(2); } catch (const std::exception&) { puts("wrong"); } catch (int n) { printf("caught %d\n", n); }
    try { Pair p(1, -2); } catch (const std::logic_error& e) { printf("%s\n", e.what()); }
    try {
        Careful careful;
        try { Loud(5), std::vector<int>(2).at(3); } catch (...) { printf("again "); throw; }
    } catch (const std::out_of_range&) { puts("out of range"); }
    int (*indirect)(int) = down;
    for (int i = 0; i < 3; i++) {
        try {
            Loud l(10 + i);
            if (i == 1) continue;
            printf("%d", i ? indirect(0) : throw 1.5);
        } catch (double d) { printf("%g ", d); } catch (int) { break; }
    }
    puts("done");
}
