// Several bases, casts between them, and errors that cross frames with destructors.
#include <cstdio>
#include <exception>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <vector>

struct Named { virtual ~Named() = default; virtual std::string name() const { return "unnamed"; } };
struct Stage { virtual ~Stage() {} virtual void run(float* d, int n, cudaStream_t s) = 0; };
struct Tracer { const char* what; ~Tracer() { std::cout << "leaving " << what << (std::uncaught_exceptions() ? " early" : "") << "\n"; } };
struct LaunchError : std::exception {
  std::string text;
  explicit LaunchError(cudaError_t e) : text(std::string{"launch: "} + cudaGetErrorName(e)) {}
  const char* what() const noexcept override { return text.c_str(); }
};

template <class F> __global__ void each(float* d, int n, F f) { if (threadIdx.x < n) d[threadIdx.x] = f(d[threadIdx.x]); }
struct Affine { float a, b; __host__ __device__ float operator()(float x) const { return fmaf(a, x, b); } };

class Scale : public Named, public Stage {
  Affine f_;
  int threads_;
 public:
  Scale(float a, float b, int threads = 32) : f_{a, b}, threads_{threads} {}
  std::string name() const override { return "scale by " + std::to_string(int(f_.a)) + " after " + Named::name(); }
  void run(float* d, int n, cudaStream_t s) override {
    Tracer t{"run"};
    each<<<1, threads_, 0, s>>>(d, n, f_);
    if (auto e = cudaGetLastError()) throw LaunchError(e);
  }
};
struct Clear : Stage { void run(float* d, int, cudaStream_t s) final { cudaMemsetAsync(d, 0, sizeof(float), s); } };

int main() {
  const std::map<std::string, std::function<std::unique_ptr<Stage>()>> makers = {
      {"double", [] { return std::make_unique<Scale>(2, 1); }},
      {"clear", [] { return std::unique_ptr<Stage>(new Clear); }},
      {"huge", [] { return std::make_unique<Scale>(3, 0, 4096); }}};
  std::shared_ptr<CUstream_st> stream([] { cudaStream_t s; cudaStreamCreate(&s); return s; }(), cudaStreamDestroy);
  float h[3] = {1, 2, 3}, *d;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  std::exception_ptr first;
  for (std::string key : {"double", "clear", "huge", "absent", "double"}) {
    try {
      auto stage = makers.at(key)();
      if (auto* named = dynamic_cast<const Named*>(stage.get())) std::cout << named->name() << ' ' << (typeid(*stage) == typeid(Scale)) << '\n';
      stage->run(d, 3, stream.get());
    } catch (const std::out_of_range& e) {
      std::cout << key << ": " << e.what() << '\n';
    } catch (...) {
      if (!first) first = std::current_exception();
    }
  }
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  std::printf("%g %g %g\n", h[0], h[1], h[2]);
  try { std::rethrow_exception(first); } catch (const std::exception& e) { std::cout << e.what() << std::endl; }
}
