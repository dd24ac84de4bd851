// Engines and distributions give the numbers that libstdc++ gives.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

template <class Engine, class Distribution> void sample(const char* name, Distribution d) {
    Engine engine(2024);
    printf("%s:", name);
    for (int i = 0; i < 5; i++) printf(" %.6g", double(d(engine)));
    printf("\n");
}
template <class Engine> void distributions() {
    sample<Engine>("int", std::uniform_int_distribution<>(-5, 1000));
    sample<Engine>("wide", std::uniform_int_distribution<long long>(0, 1LL << 40));
    sample<Engine>("float", std::uniform_real_distribution<float>(-1, 1));
    sample<Engine>("double", std::uniform_real_distribution<>{});
    sample<Engine>("normal", std::normal_distribution<float>(2, 3));
    sample<Engine>("lognormal", std::lognormal_distribution<>(0, 0.5));
    sample<Engine>("coin", std::bernoulli_distribution(0.4));
    sample<Engine>("exponential", std::exponential_distribution<>(2));
    sample<Engine>("poisson", std::poisson_distribution<>(4));
    sample<Engine>("discrete", std::discrete_distribution<>({1, 5, 2}));
    std::vector<int> deck(11);
    std::iota(deck.begin(), deck.end(), 0);
    std::shuffle(deck.begin(), deck.end(), Engine{});
    for (int card : deck) printf("%d ", card);
    printf("\n");
}

int main() {
    distributions<std::mt19937>();
    distributions<std::mt19937_64>();
    distributions<std::default_random_engine>();
    std::seed_seq seeds{1, 2, 3};
    std::mt19937 seeded(seeds), unpredictable(std::random_device{}());
    seeded.discard(1000);
    printf("%lu %d\n", seeded(), unpredictable() <= std::mt19937::max());

    using namespace std::chrono;
    auto start = steady_clock::now();
    duration<double, std::milli> span = 1500us + seconds(2);
    printf("%g %ld %g %d\n", span.count(), (long)duration_cast<milliseconds>(span).count(), span / 1ms, steady_clock::now() >= start);
}
