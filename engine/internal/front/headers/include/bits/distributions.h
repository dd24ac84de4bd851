// For a given engine and seed these give the numbers that libstdc++ gives.
#pragma once
#include <algorithm>
#include <math.h>
#include <numeric>

namespace std {
template <class T, size_t Bits = 64, class Engine> T generate_canonical(Engine& engine) {
  constexpr unsigned long span = Engine::max() - Engine::min();
  constexpr size_t wanted = Bits < numeric_limits<T>::digits ? Bits : numeric_limits<T>::digits;
  constexpr size_t per_draw = span == ~0UL ? 64 : __lg(span + 1);
  T sum = 0, scale = 1;
  for (size_t bits = 0; bits < wanted; bits += per_draw) {
    sum += T(engine() - Engine::min()) * scale;
    scale = T(scale * (double(span) + 1));
  }
  return sum < scale ? sum / scale : 1 - numeric_limits<T>::epsilon() / 2;
}

template <class T = double> class uniform_real_distribution {
  T low, high;

 public:
  __PARAMETERS(uniform_real_distribution, T)
  explicit uniform_real_distribution(T a = 0, T b = 1) : low(a), high(b) {}
  T a() const { return low; }
  T b() const { return high; }
  T min() const { return low; }
  T max() const { return high; }
  void reset() {}
  template <class Engine> T operator()(Engine& engine) { return std::generate_canonical<T>(engine) * (high - low) + low; }
};

// Marsaglia's polar method, which yields two numbers at a time.
template <class T = double> class normal_distribution {
  T centre, spread, spare = 0;
  bool has_spare = false;

 public:
  __PARAMETERS(normal_distribution, T)
  explicit normal_distribution(T mean = 0, T stddev = 1) : centre(mean), spread(stddev) {}
  T mean() const { return centre; }
  T stddev() const { return spread; }
  void reset() { has_spare = false; }
  template <class Engine> T operator()(Engine& engine) {
    has_spare = !has_spare;
    if (!has_spare) return spare * spread + centre;
    T x, y, square;
    do {
      x = 2 * std::generate_canonical<T>(engine) - 1;
      y = 2 * std::generate_canonical<T>(engine) - 1;
      square = x * x + y * y;
    } while (square > 1 || square == 0);
    T scale = std::sqrt(-2 * std::log(square) / square);
    spare = x * scale;
    return y * scale * spread + centre;
  }
};

template <class T = double> class lognormal_distribution {
  normal_distribution<T> normal;

 public:
  __PARAMETERS(lognormal_distribution, T)
  explicit lognormal_distribution(T m = 0, T s = 1) : normal(m, s) {}
  template <class Engine> T operator()(Engine& engine) { return std::exp(normal(engine)); }
};

class bernoulli_distribution {
  double chance;

 public:
  __PARAMETERS(bernoulli_distribution, bool)
  explicit bernoulli_distribution(double p = 0.5) : chance(p) {}
  double p() const { return chance; }
  template <class Engine> bool operator()(Engine& engine) { return std::generate_canonical<double>(engine) < chance; }
};

template <class T = double> class exponential_distribution {
  T rate;

 public:
  __PARAMETERS(exponential_distribution, T)
  explicit exponential_distribution(T lambda = 1) : rate(lambda) {}
  template <class Engine> T operator()(Engine& engine) { return -std::log(1 - std::generate_canonical<T>(engine)) / rate; }
};

// Marsaglia and Tsang's squeeze. A shape below 1 is raised by 1, and the result scaled back.
template <class T = double> class gamma_distribution {
  T shape, scale;
  normal_distribution<T> normal;

 public:
  __PARAMETERS(gamma_distribution, T)
  explicit gamma_distribution(T alpha = 1, T beta = 1) : shape(alpha), scale(beta) {}
  template <class Engine> T operator()(Engine& engine) {
    const T d = (shape < 1 ? shape + 1 : shape) - T(1) / 3, c = 1 / std::sqrt(9 * d);
    for (;;) {
      const T x = normal(engine), root = 1 + c * x, cube = root * root * root;
      if (root <= 0) continue;
      const T u = std::generate_canonical<T>(engine);
      if (u > 1 - T(0.0331) * x * x * x * x && std::log(u) > x * x / 2 + d * (1 - cube + std::log(cube))) continue;
      return (shape < 1 ? std::pow(std::generate_canonical<T>(engine), 1 / shape) : 1) * d * cube * scale;
    }
  }
};

template <class T = double> struct chi_squared_distribution : gamma_distribution<T> {
  explicit chi_squared_distribution(T n = 1) : gamma_distribution<T>(n / 2, 2) {}
};

template <class T = double> class student_t_distribution {
  T freedom;
  normal_distribution<T> normal;
  chi_squared_distribution<T> spread;

 public:
  __PARAMETERS(student_t_distribution, T)
  explicit student_t_distribution(T n = 1) : freedom(n), spread(n) {}
  template <class Engine> T operator()(Engine& engine) {
    const T x = normal(engine);
    return x * std::sqrt(freedom / spread(engine));
  }
};

// Each of these inverts its cumulative function at u, given its two parameters a and b.
#define INVERSE(Self, usual_a, ...)                                      \
  template <class T = double> class Self {                               \
    T a, b;                                                              \
                                                                         \
   public:                                                               \
    __PARAMETERS(Self, T)                                                \
    explicit Self(T first = usual_a, T second = 1) : a(first), b(second) {} \
    template <class Engine> T operator()(Engine& engine) {               \
      const T u = std::generate_canonical<T>(engine);                    \
      return __VA_ARGS__;                                                \
    }                                                                    \
  };
INVERSE(cauchy_distribution, 0, a + b * std::tan(T(M_PI) * u))
INVERSE(weibull_distribution, 1, b * std::pow(-std::log(1 - u), 1 / a))
INVERSE(extreme_value_distribution, 0, a - b * std::log(-std::log(1 - u)))
#undef INVERSE

// It counts trials one by one, where libstdc++ does not, so the numbers differ.
template <class T = int> class binomial_distribution {
  T trials;
  bernoulli_distribution coin;

 public:
  __PARAMETERS(binomial_distribution, T)
  explicit binomial_distribution(T t = 1, double p = 0.5) : trials(t), coin(p) {}
  template <class Engine> T operator()(Engine& engine) {
    T heads = 0;
    for (T i = 0; i < trials; i++) heads += coin(engine);
    return heads;
  }
};

template <class T = int> class geometric_distribution {
  double log_failure;

 public:
  __PARAMETERS(geometric_distribution, T)
  explicit geometric_distribution(double p = 0.5) : log_failure(std::log(1 - p)) {}
  template <class Engine> T operator()(Engine& engine) { return T(std::log(1 - std::generate_canonical<double>(engine)) / log_failure); }
};

// Knuth's product of uniforms, in steps that do not underflow. From a mean of 12 libstdc++ uses another method.
template <class T = int> class poisson_distribution {
  double expected;

 public:
  __PARAMETERS(poisson_distribution, T)
  explicit poisson_distribution(double mean = 1) : expected(mean) {}
  template <class Engine> T operator()(Engine& engine) {
    T events = 0;
    for (double left = expected; left > 0; left -= 500)
      for (double product = 1, floor = std::exp(-std::min(left, 500.0)); (product *= std::generate_canonical<double>(engine)) > floor;) events++;
    return events;
  }
};

template <class T = int> class discrete_distribution {
  vector<double> cumulative;

 public:
  template <class It> discrete_distribution(It first, It last) : cumulative(first, last) {
    double total = std::accumulate(first, last, 0.0), sum = 0;
    for (double& weight : cumulative) weight = sum += weight / total;
  }
  discrete_distribution(initializer_list<double> weights) : discrete_distribution(weights.begin(), weights.end()) {}
  template <class Engine> T operator()(Engine& engine) {
    if (cumulative.size() < 2) return 0;
    return T(std::lower_bound(cumulative.begin(), cumulative.end() - 1, std::generate_canonical<double>(engine)) - cumulative.begin());
  }
};
}
