// Destructors run on every way out of a scope, and only for temporaries that were made.
#include "both_sides.h"

struct Loud {
    int id;
    BOTH Loud(int id) : id(id) { printf("+%d ", id); }
    BOTH Loud(const Loud& other) : id(other.id + 100) { printf("c%d ", id); }
    BOTH ~Loud() { printf("-%d ", id); }
    BOTH explicit operator bool() const { return id % 2; }
};

BOTH int idOf(Loud l) { return l.id; }
BOTH Loud make(int id) { return Loud(id); }

BOTH int leave(int how) {
    Loud outer(1);
    for (int i = 0; i < 2; i++) {
        Loud inner(10 + i);
        if (how == 0) continue;
        if (how == 1) break;
        if (how == 2) return inner.id;
        switch (how) {
        case 3: { Loud deep(20); goto out; }
        default: { Loud deep(21); continue; }
        }
    }
    printf("end ");
out:
    return 0;
}

BOTH void test() {
    for (int how = 0; how < 5; how++) printf("= %d\n", leave(how));
    for (int i = 0; i < 4; i++) {
        bool both = Loud(i) && Loud(i / 2 + 5);
        int picked = i & 1 ? Loud(7).id : i & 2 ? idOf(make(8)) : 0;
        printf("%d %d\n", both, picked);
    }
    int rounds = 0;
again:
    Loud repeated(30 + rounds);
    if (++rounds < 3) goto again;
    const Loud& kept = make(40);
    Loud many[3] = {41, 42, 43};
    int n = 1;
    while (Loud l = n) n++;
    printf("%d %d\n", kept.id, many[2].id);
}
