// Vectors and strings edited in place, and the signs of the NaNs that host code makes.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

template <class T, class Make> void editVector(Make make) {
    std::vector<T> v;
    for (int i = 0; i < 400; i++) {
        const size_t at = rand() % (v.size() + 1), n = std::min<size_t>(rand() % 70, v.size() - at);
        const std::vector<T> part(v.begin() + at, v.begin() + at + n);
        switch (rand() % 6) {
        case 0: v.insert(v.begin() + at, make(i)); break;
        case 1: v.insert(v.begin() + at / 2, part.begin(), part.end()); break;
        case 2: v.insert(v.begin() + at, i % 60, make(i)); break;
        case 3: v.erase(v.begin() + at, v.begin() + at + n); break;
        case 4: std::copy(part.begin(), part.end(), v.begin()); break;
        case 5: v = std::vector<T>(v); v.push_back(make(i)); break;
        }
    }
    size_t sum = 0;
    for (const T& x : v) sum = sum * 31 + std::hash<T>()(x);
    printf("%zu elements, %zx\n", v.size(), sum);
}

void editString() {
    std::string s = "the quick brown fox";
    for (int i = 0; i < 400; i++) {
        const size_t at = rand() % (s.size() + 1), n = rand() % 70;
        switch (rand() % 5) {
        case 0: s.insert(at, std::string(n, 'a' + i % 26)); break;
        case 1: s.erase(at, n); break;
        case 2: s.replace(at, n / 2, std::to_string(i)); break;
        case 3: s.insert(at / 2, s.c_str() + at, std::min(n, s.size() - at)); break;
        case 4: s = s.c_str() + at / 20; break;
        }
    }
    printf("%zu characters, %zx, %td\n", s.size(), std::hash<std::string>()(s), strchr(s.c_str(), 0) - s.c_str());
    s.reserve(5000);
    const char* text = s.c_str();
    s = "kept", s.insert(0, "is "), s.erase(2, 1);
    printf("%s\n", text);
}

template <class T> void makeNaNs() {
    volatile T zero = 0, minus = -1, huge = INFINITY, given = NAN;
    for (T x : {zero / zero, huge - huge, huge * zero, -(zero / zero), given + zero, zero / zero + minus, std::fabs(zero / zero), std::sqrt(minus),
                std::log(minus), std::log10(minus), std::acos(2 * minus), std::pow(minus, T(0.5)), std::sin(huge), std::exp(zero / zero), std::exp(given)})
        printf("%f ", x);
    printf("\n");
}

int main() {
    editVector<int>([](int i) { return i; });
    editVector<std::string>([](int i) { return std::string(i % 40, 'x'); });
    editString();
    std::vector<int> twice(100, 7);
    twice.insert(twice.end(), twice.begin(), twice.end());
    int (*none)() = nullptr;
    printf("%d %d\n", twice[199], bool(std::function<int()>(none)));
    makeNaNs<float>(), makeNaNs<double>();
}
