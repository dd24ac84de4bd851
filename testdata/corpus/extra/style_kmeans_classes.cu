// k-means behind a class with static members, nested types and a pointer to its implementation.
#include <algorithm>
#include <array>
#include <cfloat>
#include <iomanip>
#include <iostream>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

class KMeans {
 public:
  struct Result { std::vector<float2> centres; std::vector<int> sizes; int rounds = 0; };
  static constexpr int kMaxClusters = 8;
  KMeans(const std::vector<float2>& points, int k);
  ~KMeans();
  Result operator()(int limit = 20) const;
 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};
constexpr int KMeans::kMaxClusters;

struct Sum { int x, y, n; };
__constant__ float2 centres[KMeans::kMaxClusters];
__global__ void assign(const float2* points, int n, int k, Sum* sums) {
  __shared__ Sum local[KMeans::kMaxClusters];
  if (threadIdx.x < k) local[threadIdx.x] = Sum();
  __syncthreads();
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) {
    auto [x, y] = points[i];
    int best = 0; float least = FLT_MAX;
    for (int c = 0; c < k; ++c) if (float d = powf(x - centres[c].x, 2) + powf(y - centres[c].y, 2); d < least) least = d, best = c;
    atomicAdd(&local[best].x, __float2int_rn(x)); atomicAdd(&local[best].y, lrintf(y)); atomicAdd(&local[best].n, 1);
  }
  __syncthreads();
  if (threadIdx.x < k) for (int Sum::*field : {&Sum::x, &Sum::y, &Sum::n}) atomicAdd(&(sums[threadIdx.x].*field), local[threadIdx.x].*field);
}

struct KMeans::Impl { float2* points{}; Sum* sums{}; int n, k; std::vector<float2> start; };
KMeans::KMeans(const std::vector<float2>& p, int k) : impl_(new Impl) {
  impl_->n = p.size(); impl_->k = std::min(k, kMaxClusters);
  impl_->start.insert(impl_->start.end(), p.begin(), std::next(p.begin(), k));
  cudaMalloc(&impl_->points, p.size() * sizeof p[0]); cudaMalloc(&impl_->sums, k * sizeof(Sum));
  cudaMemcpy(impl_->points, p.data(), p.size() * sizeof p[0], cudaMemcpyHostToDevice);
}
KMeans::~KMeans() { cudaFree(impl_->points); cudaFree(impl_->sums); }
KMeans::Result KMeans::operator()(int limit) const {
  Result r{impl_->start};
  const int k = impl_->k;
  for (std::vector<int> before{-1}; r.rounds < limit && before != r.sizes; ++r.rounds) {
    before = std::exchange(r.sizes, {});
    std::array<Sum, kMaxClusters> sums{};
    cudaMemcpyToSymbol(centres, r.centres.data(), k * sizeof(float2));
    cudaMemset(impl_->sums, 0, k * sizeof(Sum));
    assign<<<(impl_->n - 1) / 128 + 1, 128>>>(impl_->points, impl_->n, k, impl_->sums);
    cudaMemcpy(sums.data(), impl_->sums, k * sizeof(Sum), cudaMemcpyDeviceToHost);
    std::transform(sums.begin(), sums.begin() + k, r.centres.begin(), [&r](const Sum& s) { r.sizes.push_back(s.n); return float2{1.f * s.x / s.n, 1.f * s.y / s.n}; });
  }
  return r;
}

int main() {
  std::minstd_rand engine(3);
  std::uniform_int_distribution<short> noise(-9, 9);
  std::vector<float2> points(300);
  std::generate_n(points.begin(), points.size(), [&, i = 0]() mutable { ++i; return float2{40.f * (i % 3) + noise(engine), 25.f * (i % 3 == 1) + noise(engine)}; });
  const auto result = KMeans(points, 3)();
  std::vector<size_t> order(3);
  std::iota(order.begin(), order.end(), size_t{});
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return result.centres[a].x < result.centres[b].x; });
  std::cout << std::showpos << std::fixed << std::setprecision(2);
  for (auto c : order) std::cout << std::setw(8) << result.centres.at(c).x << std::setw(8) << result.centres[c].y << std::noshowpos << " x" << result.sizes[c] << std::showpos << '\n';
  std::cout << result.rounds << std::endl;
}
