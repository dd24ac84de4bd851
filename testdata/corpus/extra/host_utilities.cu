// Less common corners of the standard library, and calls that rely on argument-dependent lookup.
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <iostream>
#include <map>
#include <mutex>
#include <numeric>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>
using std::cout;
using namespace std::string_literals;

struct Counter { int total = 0; int add(int n) { return total += n; } };
template <class... F> struct Overloaded : F... { using F::operator()...; };
template <class... F> Overloaded(F...) -> Overloaded<F...>;
std::ostringstream greeting(const char* name) { std::ostringstream s; s << "hello " << name; return s; }

int main() {
    std::vector<int> v{5, 3, 9, 1, 3};
    sort(begin(v), end(v));
    std::vector<int>::const_iterator at = find(v.begin(), v.end(), 5);
    cout << *--v.end() << *++v.begin() << at - v.begin() << (at < v.end()) << (1 + v.begin())[2] << accumulate(v.rbegin(), v.rend(), 0) << '\n';
    v.insert(at, {7, 8});
    v.erase(v.begin() + 1, v.begin() + 3);
    for (auto i = v.crbegin(); i != v.crend(); i++) cout << *i;
    std::string word = "kernel"s;
    transform(word.begin(), word.end(), word.begin(), ::toupper);
    word.erase(remove(word.begin(), word.end(), 'E'), word.end());
    word.insert(word.begin(), '<');
    word.erase(0, 1).insert(0, "[");
    cout << ' ' << word << std::string(word.rbegin(), word.rend()) << '\n';

    std::unordered_map<int, int> squares;
    for (int i = 0; i < 70; i++) squares[i * 37 % 211] = i;
    for (int i = 0; i < 211; i += 3) squares.erase(i);
    auto twin = squares;
    twin[1000] = 1;
    for (auto& [key, value] : twin) cout << key << ' ';
    std::unordered_set<std::string> names;
    for (auto name : {"warp", "lane", "block", "grid", "a rather longer name", "sector"}) names.insert(name);
    for (auto& name : names) cout << name << ',';
    cout << std::hash<std::string>()("warp") << ' ' << std::hash<float>()(1.5f) << '\n';

    std::variant<int, float, std::string> value = 2.5f;
    auto describe = Overloaded{[](const std::string& s) { cout << s << '\n'; }, [](auto n) { cout << n * 2 << '\n'; }};
    std::visit(describe, value);
    value = "text";
    std::visit(describe, value);
    cout << value.index() << std::holds_alternative<int>(value) << std::get<std::string>(value).size() << !std::get_if<0>(&value) << '\n';

    Counter counter;
    std::function<int(int)> add = std::bind(&Counter::add, &counter, std::placeholders::_1);
    add(4);
    std::invoke(&Counter::add, counter, 5);
    std::atomic<int> hits{0};
    std::mutex mutex;
    { std::lock_guard<std::mutex> held(mutex); hits += std::mem_fn(&Counter::total)(counter); hits++; }
    auto [a, b, c] = std::tuple_cat(std::make_pair(1, 'x'), std::tuple(2.5));
    cout << hits << ' ' << a << b << c << ' ' << greeting("gpu").str() << '\n';

    std::multimap<int, char> many{{1, 'a'}, {2, 'b'}, {1, 'c'}};
    auto copy = many;
    for (auto range = copy.equal_range(1); range.first != range.second; ++range.first) cout << range.first->second;
    std::array digits{1, 2, 2, 2, 3};
    cout << std::search_n(digits.begin(), digits.end(), 3, 2) - digits.begin() << std::includes(v.begin(), v.end(), digits.begin(), digits.begin() + 1) << '\n';
}
