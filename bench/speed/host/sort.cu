// The library's sort, a map, and recursion.
#include <algorithm>
#include <cstdio>
#include <map>
#include <vector>
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
int main(int argc, char**) {
    std::vector<unsigned> keys;
    for (unsigned i = 0, x = 1; i < 1500000; i++) keys.push_back(x = x * 1664525 + 1013904223);
    std::map<unsigned, int> counts;
    for (int i = 0; i < 500000; i++) counts[keys[i] >> 20]++;
    std::sort(keys.begin(), keys.end());
    printf("%u %d %d\n", keys[1000], counts[7], fibonacci(31 + argc));
}
