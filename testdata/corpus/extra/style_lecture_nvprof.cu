#include <stdio.h>
#include <iostream>
#include <time.h>
#include <sys/time.h>
#define USECPSEC 1000000ULL

// Exercises from a lecture series: error macros, unified memory hints and a linked list.
#define cudaCheckErrors(msg) \
    do { \
        cudaError_t __err = cudaGetLastError(); \
        if (__err != cudaSuccess) { \
            fprintf(stderr, "Fatal error: %s (%s at %s:%d)\n", msg, cudaGetErrorString(__err), __FILE__, __LINE__); \
            exit(1); \
        } \
    } while (0)

unsigned long long dtime_usec(unsigned long long start) {
  timeval tv;
  gettimeofday(&tv, 0);
  return ((tv.tv_sec*USECPSEC)+tv.tv_usec)-start;
}

struct list_elem { int key; list_elem *next; };
template <typename T> void alloc_bytes(T &ptr, size_t num_bytes) { cudaMallocManaged(&ptr, num_bytes); }
__host__ __device__ void print_element(list_elem *list, int ele_num) {
  list_elem *elem = list;
  for (int i = 0; i < ele_num; i++) elem = elem->next;
#ifdef __CUDA_ARCH__
  printf("device key = %d\n", elem->key);
#else
  std::cout << "host key = " << elem->key << std::endl;
#endif
}
__global__ void gpu_print_element(list_elem *list, int ele_num) { print_element(list, ele_num); }

typedef float ft;
const size_t ds = 4096;
const int chunks = 4, count = 2;
__device__ float gpdf(float val, float sigma) { return expf(-0.5f * val * val) / (sigma * 2.5066282747946493232942230134974f); }
__device__ double gpdf(double val, double sigma) { return exp(-0.5 * val * val) / (sigma * 2.5066282747946493232942230134974); }
__global__ void gaussian_pdf(const ft * __restrict__ x, ft * __restrict__ y, const ft mean, const ft sigma, const int n) {
  int idx = threadIdx.x + blockDim.x * blockIdx.x;
  if (idx < n) {
    ft in = x[idx] - (count / 2) * 0.01f, out = 0;
    for (int i = 0; i < count; i++, in += 0.01f) out += gpdf((in - mean) / sigma, sigma);
    y[idx] = out / count;
  }
}

int main() {
  list_elem *list_base, *list;
  alloc_bytes(list_base, sizeof(list_elem));
  list = list_base;
  for (int i = 0; i < 5; i++) { list->key = i * i; alloc_bytes(list->next, sizeof(list_elem)); list = list->next; }
  print_element(list_base, 3);
  gpu_print_element<<<1,1>>>(list_base, 4);
  cudaDeviceSynchronize();
  cudaCheckErrors("cuda error!");

  ft *h_x, *d_x, *h_y, *d_y;
  cudaHostAlloc(&h_x, ds*sizeof(ft), cudaHostAllocDefault);
  cudaHostAlloc(&h_y, ds*sizeof(ft), cudaHostAllocDefault);
  cudaMalloc(&d_x, ds*sizeof(ft));
  cudaMallocAsync(&d_y, ds*sizeof(ft), cudaStreamPerThread);
  cudaStreamSynchronize(cudaStreamPerThread);
  cudaStream_t streams[3];
  for (int i = 0; i < 3; i++) cudaStreamCreate(streams + i);
  for (size_t i = 0; i < ds; i++) h_x[i] = rand() / (ft)RAND_MAX;
  unsigned long long et = dtime_usec(0);
  for (int i = 0; i < chunks; i++) {
    cudaMemcpyAsync(d_x + i * (ds / chunks), h_x + i * (ds / chunks), (ds / chunks) * sizeof(ft), cudaMemcpyHostToDevice, streams[i % 3]);
    gaussian_pdf<<<((ds / chunks) + 255) / 256, 256, 0, streams[i % 3]>>>(d_x + i * (ds / chunks), d_y + i * (ds / chunks), 0.0, 1.0, ds / chunks);
    cudaMemcpyAsync(h_y + i * (ds / chunks), d_y + i * (ds / chunks), (ds / chunks) * sizeof(ft), cudaMemcpyDeviceToHost, streams[i % 3]);
  }
  cudaDeviceSynchronize();
  cudaCheckErrors("streams execution error");
  et = dtime_usec(et);
  std::cout << h_y[0] << " " << h_y[ds - 1] << " " << (et / (float)USECPSEC < 5) << std::endl;
  return 0;
}
