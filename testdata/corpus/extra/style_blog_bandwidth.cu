// Benchmarks as a vendor's blog writes them: tables of kernels, templates over types and device queries.
#include <stdio.h>
#include <assert.h>
#define DEBUG

inline
cudaError_t checkCuda(cudaError_t result)
{
#if defined(DEBUG) || defined(_DEBUG)
  if (result != cudaSuccess) {
    fprintf(stderr, "CUDA Runtime Error: %s\n", cudaGetErrorString(result));
    assert(result == cudaSuccess);
  }
#endif
  return result;
}

float fx = 1.0f;
const int mx = 32, sPencils = 4;
dim3 grid[2][2], block[2][2];
__constant__ float c_ax, c_bx;

template <typename T> __global__ void offset(T* a, int s) { int i = blockDim.x * blockIdx.x + threadIdx.x + s; a[i] = a[i] + 1; }
__global__ void derivative_x(float *f, float *df)
{
  __shared__ float s_f[sPencils][mx+4];
  int i = threadIdx.x, j = blockIdx.x*blockDim.y + threadIdx.y, si = i + 2, sj = threadIdx.y;
  s_f[sj][si] = f[j * mx + i];
  __syncthreads();
  if (i < 2) { s_f[sj][si-2] = s_f[sj][si+mx-3]; s_f[sj][si+mx] = s_f[sj][si+1]; }
  __syncthreads();
  df[j * mx + i] = c_ax * ( s_f[sj][si+1] - s_f[sj][si-1] ) + c_bx * ( s_f[sj][si+2] - s_f[sj][si-2] );
}
__global__ void device_copy_vector4_kernel(float* d_in, float* d_out) {
  for (int i = blockIdx.x * blockDim.x * blockDim.y + threadIdx.y * blockDim.x + threadIdx.x; i < 8*mx/4; i += 1024)
    reinterpret_cast<int4*>(d_out)[i] = reinterpret_cast<int4*>(d_in)[i];
}
__inline__ __device__ double shuffled(double var, unsigned int delta, int width = warpSize) {
  int2 a = *reinterpret_cast<int2*>(&var);
  a.x = __shfl_down_sync(0xffffffff, a.x, delta, width);
  a.y = __shfl_down_sync(0xffffffff, a.y, delta, width);
  return *reinterpret_cast<double*>(&a);
}
__global__ void total(const float* in, double* out) {
  static __shared__ double shared[32];
  double val = fabs(in[threadIdx.x]);
  for (int offset = warpSize/2; offset > 0; offset /= 2) val += shuffled(val, offset);
  if (threadIdx.x % warpSize == 0) shared[threadIdx.x / warpSize] = val;
  __syncthreads();
  if (threadIdx.x == 0) *out = shared[0] + shared[1];
}

template <typename T> void runTest(int n)
{
  T *d_a, last;
  checkCuda( cudaMalloc(&d_a, n * 2 * sizeof(T)) );
  checkCuda( cudaMemset(d_a, 0.0, n * 2 * sizeof(T)) );
  for (int i = 0; i <= 8; i++) offset<<<n/256, 256>>>(d_a, i);
  checkCuda( cudaMemcpy(&last, d_a + n + 2, sizeof(T), cudaMemcpyDeviceToHost) );
  printf("%25s%20.2f\n", sizeof(T) == 8 ? "double" : "single", (double)last);
}

int main(int argc, char **argv)
{
  bool bFp64 = false;
  for (int i = 1; i < argc; i++) if (!strncmp(argv[i], "fp", 2)) bFp64 = atoi((char*)(&argv[i][2])) == 64;
  cudaDeviceProp prop;
  checkCuda( cudaGetDeviceProperties(&prop, 0) );
  printf("\nDevice Name: %s\nCompute Capability: %d.%d, %d SMs, %zu KB\n\n", prop.name, prop.major, prop.minor, prop.multiProcessorCount, prop.sharedMemPerMultiprocessor >> 10);
  if (bFp64) runTest<double>(512); else runTest<float>(512);

  const float twopi = 8.f * (float)atan(1.0);
  float *f = new float[8*mx], *d_f, *d_df, ax = 2.f / 3.f * (mx-1.f), bx = -1.f / 12.f * (mx-1.f);
  for (int i = 0; i < 8*mx; i++) f[i] = cos(fx*twopi*(i % mx)/(mx-1.f));
  checkCuda( cudaMemcpyToSymbol(c_ax, &ax, sizeof(float), 0, cudaMemcpyHostToDevice) );
  checkCuda( cudaMemcpyToSymbol(c_bx, &bx, sizeof(float), 0, cudaMemcpyHostToDevice) );
  cudaMalloc((void**)&d_f, 8*mx*4); cudaMalloc((void**)&d_df, 8*mx*4);
  cudaMemcpy(d_f, f, 8*mx*4, cudaMemcpyHostToDevice);
  grid[0][0] = grid[0][1] = dim3(8 / sPencils, 1, 1);
  block[0][0] = block[0][1] = dim3(mx, sPencils, 1);
  void (*fpDeriv[2])(float*, float*) = { derivative_x, &device_copy_vector4_kernel };
  double *sum;
  cudaMallocManaged(&sum, 8);
  for (int fp = 0; fp < 2; fp++) {
    fpDeriv[fp]<<<grid[0][fp],block[0][fp]>>>(d_f, d_df);
    total<<<1, 64>>>(d_df, sum);
    checkCuda( cudaStreamSynchronize(0) );
    printf("   Sum of magnitudes: %e\n", *sum);
  }
  goto error_exit;
error_exit:
  delete [] f;
  cudaDeviceReset();
}
