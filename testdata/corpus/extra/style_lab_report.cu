// A lab's marking harness: registered tests, logging through streams and data read from text.
#include <cstdarg>
#include <cstdio>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <limits>
#include <list>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

namespace {
enum class Level { Trace, Info, Error };
class Line {
    std::ostringstream text;
public:
    Line(Level level, const char* file) { static const std::unordered_map<Level, std::string> names{{Level::Info, "info"}, {Level::Error, "error"}}; text << '[' << names.at(level) << "] " << std::string(file).substr(std::string(file).find_last_of("/\\") + 1) << ": "; }
    ~Line() { std::cout << text.str() << std::endl; }
    template <class T> Line& operator<<(T&& x) { text << std::forward<T>(x); return *this; }
    Line& operator<<(std::ios_base& (*f)(std::ios_base&)) { f(text); return *this; }
};
#define LOG(level) Line(Level::level, __FILE__)
struct Test { std::string name; std::function<bool()> body; };
std::list<Test>& tests() { static std::list<Test> all; return all; }
struct Register { Register(const char* n, bool (*f)()) { tests().push_back({n, f}); } };
#define TEST(name) bool name(); Register name##_registered(#name, name); bool name()
std::string format(const char* fmt, ...) __attribute__((format(printf, 1, 2)));
std::string format(const char* fmt, ...) {
    va_list a, b; va_start(a, fmt); va_copy(b, a);
    std::string s(std::vsnprintf(nullptr, 0, fmt, a), '\0');
    std::vsnprintf(&s[0], s.size() + 1, fmt, b);
    va_end(a); va_end(b);
    return s;
}
template <class T> std::ostream& operator<<(std::ostream& os, const std::vector<T>& v) { const char* sep = "["; for (const T& x : v) os << sep << x, sep = ", "; return os << "]"; }
struct Guard { std::function<void()> undo; ~Guard() noexcept { undo(); } };

__global__ void count(const char* text, unsigned length, unsigned* bins) {
    for (unsigned i = threadIdx.x; i < length; i += blockDim.x) if (int letter = text[i] - 'a'; letter >= 0 && letter < 26) atomicAdd(&bins[letter / 4], 1);
}
}

TEST(histogram) {
    std::stringstream file("programming massively\nparallel processors\n");
    std::string text((std::istreambuf_iterator<char>(file)), std::istreambuf_iterator<char>());
    char* d; unsigned* bins;
    cudaMalloc(&d, text.length()); cudaMalloc(&bins, 7 * sizeof(unsigned));
    Guard guard{[=] { cudaFree(d); cudaFree(bins); }};
    cudaMemcpy(d, text.c_str(), text.length(), cudaMemcpyHostToDevice);
    cudaMemset(bins, 0, 28);
    count<<<1, 16>>>(d, text.size(), bins);
    std::vector<unsigned> h(7);
    cudaMemcpy(h.data(), bins, 28, cudaMemcpyDeviceToHost);
    std::ostringstream shown; shown << h;
    LOG(Info) << shown.str() << ' ' << std::hex << 255 << std::setw(6) << format("%03d", 7);
    return h[0] == 5;
}
TEST(missing_input) {
    std::ifstream in;
    in.exceptions(std::ifstream::failbit | std::ifstream::badbit);
    try { in.open("no such input.raw"); } catch (const std::ios_base::failure&) { LOG(Error) << "cannot open"; }
    return in.is_open();
}
TEST(tolerance) {
    std::istringstream row("3;0.5;1e-3");
    std::vector<double> values;
    for (std::string cell; std::getline(row, cell, ';');) values.push_back(std::stod(cell));
    return values.size() == 3 && values.back() > std::numeric_limits<float>::epsilon();
}

int main() {
    int failed = 0;
    for (const auto& test : tests()) { bool ok = test.body(); failed += not ok; std::cout << std::setfill('.') << std::left << std::setw(20) << test.name << (ok ? "ok" : "FAILED") << '\n'; }
    return failed;
}
