// Containers, algorithms and utilities, with the orders and values that libstdc++ gives.
#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

template <typename C> void print(const std::string& label, const C& c) {
    std::cout << label << ":";
    for (typename C::const_iterator it = c.begin(); it != c.end(); ++it) std::cout << ' ' << *it;
    std::cout << '\n';
}
struct Shape { virtual ~Shape() = default; virtual float area() const = 0; };
struct Square final : Shape { float side; explicit Square(float s) : side(s) {} float area() const override { return side * side; } ~Square() { std::cout << "gone\n"; } };
std::optional<int> half(int n) { if (n % 2) return std::nullopt; return n / 2; }

int main() {
    std::vector<int> v(12), w;
    std::iota(v.begin(), v.end(), 1);
    std::transform(v.begin(), v.end(), v.begin(), [](int x) { return x * x % 11; });
    std::copy_if(v.cbegin(), v.cend(), std::back_inserter(w), [](auto x) { return x & 1; });
    std::sort(v.begin(), v.end(), std::greater<>());
    v.erase(std::unique(v.begin(), v.end()), v.end());
    w.erase(std::remove(w.begin(), w.end(), 9), w.end());
    print("v", v); print("w", w);
    auto [low, high] = std::minmax_element(w.begin(), w.end());
    std::cout << *low << *high << ' ' << std::accumulate(v.begin(), v.end(), 0.5) << ' ' << std::inner_product(v.begin(), v.end(), v.begin(), 0)
              << ' ' << std::max({3, 9, 2}) << ' ' << std::clamp(15, 0, 10) << ' ' << std::gcd(12, 18) << ' ' << std::reduce(v.begin(), v.end()) << '\n';
    std::exclusive_scan(w.begin(), w.end(), w.begin(), 0);
    print("scan", w);
    std::cout << std::lower_bound(w.begin(), w.end(), 9) - w.begin() << ' ' << std::is_sorted(w.begin(), w.end()) << '\n';

    std::vector<std::pair<int, char>> ties;
    for (int i = 0; i < 26; i++) ties.emplace_back(i * 7 % 3, 'a' + i);
    std::sort(ties.begin(), ties.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    for (const auto& [key, letter] : ties) std::cout << letter;
    std::vector<std::vector<float>> grid(2, std::vector<float>(3, 1.5f));
    std::vector<bool> flags(5);
    flags[2] = true;
    std::cout << ' ' << grid[1].size() << std::count(flags.begin(), flags.end(), true) << '\n';

    std::map<std::string, int> counts;
    for (const char* word : {"b", "a", "c", "a", "b", "a"}) ++counts[word];
    counts.insert({"d", 9}); counts.emplace("e", 1); counts.erase("c");
    for (auto& entry : counts) std::cout << entry.first << entry.second << ' ';
    if (auto it = counts.find("z"); it == counts.end()) std::cout << counts.count("a") << counts.at("d") << counts.rbegin()->first << '\n';
    std::set<int, std::greater<int>> seen(w.begin(), w.end());
    print("set", seen);
    std::unordered_map<int, double> sparse{{3, 1.0}, {40, 2.0}};
    sparse[7] += 4;
    std::unordered_set<std::string> names = {"x", "y", "x"};
    std::cout << sparse.size() << sparse[7] << names.size() << '\n';

    std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<std::pair<int, int>>> heap;
    std::queue<int> fifo; std::stack<int> lifo; std::deque<int> ends; std::list<int> chain;
    for (int x : {5, 1, 4}) { heap.push({x, -x}); fifo.push(x); lifo.push(x); ends.push_front(x); chain.push_back(x); }
    chain.sort();
    std::cout << heap.top().second << fifo.front() << lifo.top() << '\n';
    print("deque", ends); print("list", chain);

    std::array<int, 3> three{{3, 1, 2}};
    do print("order", three); while (std::next_permutation(three.begin(), three.end()));
    int id; std::string name;
    std::tie(id, name, std::ignore) = std::make_tuple(4, std::string("four"), 4.0);
    std::function<int(int)> factorial = [&](int n) { return n ? n * factorial(n - 1) : 1; };
    auto triple = std::bind(std::multiplies<int>(), 3, std::placeholders::_1);
    std::cout << name << factorial(id) << ' ' << triple(5) << ' ' << half(3).value_or(-1) << *half(8) << '\n';

    std::vector<std::unique_ptr<Shape>> shapes;
    shapes.push_back(std::make_unique<Square>(2));
    std::shared_ptr<Shape> shared = std::make_shared<Square>(3), copy = shared;
    std::unique_ptr<float[]> buffer(new float[4]{1, 2});
    std::unique_ptr<int, decltype(&free)> raw((int*)calloc(1, 4), free);
    std::cout << shapes[0]->area() + copy->area() << ' ' << shared.use_count() << buffer[1] << buffer[3] << *raw << (shared != nullptr) << '\n';
}
