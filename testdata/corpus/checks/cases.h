// What every case in this folder starts with.
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace cg = cooperative_groups;

#define GID (blockIdx.x * blockDim.x + threadIdx.x)
const unsigned FULL = 0xffffffff;

// n elements on the device, which nothing has set.
template <class T> T* fresh(int n) {
  T* p;
  cudaMalloc(&p, n * sizeof(T));
  return p;
}

template <class T> T* zeros(int n) {
  T* p = fresh<T>(n);
  cudaMemset(p, 0, n * sizeof(T));
  return p;
}

// n elements on the device, scattered from 0 up to limit.
template <class T> T* varied(int n, int limit = 97) {
  std::vector<T> host(n);
  for (int i = 0; i < n; i++) host[i] = T((i * 37 + i / 5 + 11) % limit);
  T* p = fresh<T>(n);
  cudaMemcpy(p, host.data(), n * sizeof(T), cudaMemcpyHostToDevice);
  return p;
}

// Prints the sum of n elements on the device.
template <class T> void show(const T* p, int n) {
  std::vector<T> host(n);
  cudaMemcpy(host.data(), p, n * sizeof(T), cudaMemcpyDeviceToHost);
  double sum = 0;
  for (T x : host) sum += x;
  printf("%g\n", sum);
}
