// A program of the kind that courses hand out, for measuring the front end.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#define CHECK(call)                                                                          \
  do {                                                                                       \
    cudaError_t status = (call);                                                             \
    if (status != cudaSuccess) {                                                             \
      std::cerr << __FILE__ << ":" << __LINE__ << " " << cudaGetErrorString(status) << "\n"; \
      std::exit(1);                                                                          \
    }                                                                                        \
  } while (0)

template <class T> class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& from) : count(from.size()) {
    CHECK(cudaMalloc(&data, count * sizeof(T)));
    CHECK(cudaMemcpy(data, from.data(), count * sizeof(T), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data); }
  T* get() const { return data; }
  std::vector<T> read() const {
    std::vector<T> copy(count);
    CHECK(cudaMemcpy(copy.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
    return copy;
  }

 private:
  T* data = nullptr;
  size_t count;
};

template <int Tile> __global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float left[Tile][Tile], right[Tile][Tile];
  const int row = blockIdx.y * Tile + threadIdx.y, column = blockIdx.x * Tile + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < n; start += Tile) {
    left[threadIdx.y][threadIdx.x] = a[row * n + start + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + column];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Tile; k++) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

std::vector<float> reference(const std::vector<float>& a, const std::vector<float>& b, int n) {
  std::vector<float> c(n * n, 0.0f);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
  return c;
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::stoi(argv[1]) : 64;
  std::mt19937 generator(7);
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::vector<float> a(n * n), b(n * n);
  std::generate(a.begin(), a.end(), [&] { return uniform(generator); });
  std::generate(b.begin(), b.end(), [&] { return uniform(generator); });
  DeviceArray<float> left(a), right(b), product(a);

  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  CHECK(cudaEventRecord(start));
  multiply<16><<<dim3(n / 16, n / 16), dim3(16, 16)>>>(left.get(), right.get(), product.get(), n);
  CHECK(cudaGetLastError());
  CHECK(cudaEventRecord(stop));
  CHECK(cudaEventSynchronize(stop));
  float milliseconds;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));

  const auto before = std::chrono::steady_clock::now();
  const std::vector<float> want = reference(a, b, n), got = product.read();
  const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - before;
  float worst = 0;
  for (size_t i = 0; i < want.size(); i++) worst = std::max(worst, std::fabs(want[i] - got[i]));
  const std::string verdict = worst < 1e-4f ? "passed" : "failed";
  std::cout << std::fixed << std::setprecision(3) << "GPU " << milliseconds << " ms, CPU " << spent.count() << " ms\n"
            << "sum " << std::accumulate(got.begin(), got.end(), 0.0) << ": " << verdict << std::endl;
}
