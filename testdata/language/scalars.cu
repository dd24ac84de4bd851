// Narrow integers, bit-fields, conversions, switches and compound assignments.
#include <initializer_list>
#include "both_sides.h"

struct Bits { unsigned a : 3; int b : 5; bool c : 1; unsigned long long d : 40; };
struct __attribute__((packed)) Packed { char tag; int value; short tail; };
enum class Small : unsigned char { low = 1, high = 200 };

BOTH const char* size(long long n) {
    switch (n) {
    case -5000000000LL: return "far below";
    case -1: return "minus one";
    case 0: case 1: case 2: return "few";
    default: return "other";
    case 7: n++;  // falls through
    case 8: return n == 8 ? "eight" : "?";
    case 100: break;
    }
    return "hundred";
}

BOTH int duff(int count) {
    int sum = 0, n = (count + 3) / 4;
    switch (count % 4) {
    case 0: do { sum += 1;
    case 3:      sum += 10;
    case 2:      sum += 100;
    case 1:      sum += 1000;
            } while (--n > 0);
    }
    return sum;
}

BOTH void test() {
    signed char s = 127; unsigned char u = 250; short h = -32768; bool flag = false;
    s++; u += 10; h -= 1; flag += 2;
    printf("%d %d %d %d %d\n", s, u, h, flag, (unsigned short)s);
    u = 3; u *= 2.6; h = 5; h /= -2; s >>= 2;
    printf("%d %d %d %u %lld\n", u, h, s, -1 / 2u, -7LL % 3);
    Bits bits = {9 & 7, -3, true, 0xABCDE12345};
    bits.a += 7; bits.b = bits.b * 7; bits.d <<= 4;
    int chained = bits.a = 13;
    printf("%u %d %d %llx %d\n", bits.a, bits.b, bits.c, (unsigned long long)bits.d, chained);
    printf("%d\n", bits.b++);
    Packed packed[2] = {{1, 0x01020304, 5}, {2, -6, 7}};
    packed[0].value += packed[1].value;
    printf("%d %x %d\n", (int)sizeof packed, packed[0].value, packed[1].tail);
    volatile float f = -2.75f; volatile double big = 3e9; volatile unsigned top = 0x80000001u;
    printf("%d %u %lld %.1f %.1f %d\n", (int)f, (unsigned)big, (long long)(f * 1e10), (double)top, (float)(int)top, (bool)f);
    enum __attribute__((packed)) Tiny { none, most = 255 };
    enum Signed { below = -129 } __attribute__((packed));
    printf("%d %d\n", (int)sizeof(Tiny), (int)sizeof(Signed));
    Small e = Small::high;
    printf("%d %d\n", (int)e, e > Small::low);
    for (long long n : {-5000000000LL, -1LL, 2LL, 3LL, 7LL, 100LL}) printf("%s, ", size(n));
    printf("%d %d\n", duff(6), duff(4));
    int a[5] = {0, 1, 2, 3, 4}, *p = a + 4, x = 1, y = 2;
    unsigned back = 2;
    p -= back;
    (x < y ? x : y) = 9;
    printf("%d %d %d %d %d\n", *p, p[-1], (int)(a - p), 3[a], x);
    printf("%d\n", ({ int t = x * 2; t + 1; }));
}
