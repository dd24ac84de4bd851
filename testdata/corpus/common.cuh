// Inputs and checksums for families of kernels that are timed.
#pragma once
#include <cstdio>
#include <cuda_runtime.h>

__host__ __device__ inline unsigned scramble(unsigned x) {
    x = (x ^ (x >> 16)) * 0x45d9f3b5u;
    x = (x ^ (x >> 14)) * 0x8da6b343u;
    return x ^ (x >> 15);
}

__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class T>
T *zeros(size_t n) {
    T *p;
    cudaMalloc((void **)&p, n * sizeof(T));
    cudaMemset(p, 0, n * sizeof(T));
    return p;
}

template <class T>
__global__ void setup_random(T *p, int n, unsigned levels, T step) {
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) p[i] = (T)(scramble(i + 977u * n) % levels) * step;
}

// Returns n random multiples of step, each under levels * step.
template <class T>
T *randoms(int n, unsigned levels, T step = 1) {
    T *p = zeros<T>(n);
    setup_random<<<256, 256>>>(p, n, levels, step);
    return p;
}

inline float *fractions(int n) { return randoms<float>(n, 4096, 1.0f / 4096); }

template <class T>
__global__ void check_sum(const T *p, int n, double *total) {
    int step = (n >> 15) | 1;
    double s = 0;
    for (int i = thread_index() * step; i < n; i += gridDim.x * blockDim.x * step) s += (double)p[i] * (1 + i % 5);
    atomicAdd(total, s);
}

// Prints a weighted checksum of a sample of p, and clears p.
template <class T>
void report(const char *name, T *p, int n) {
    double sum, *total = zeros<double>(1);
    check_sum<<<4, 128>>>(p, n, total);
    cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
    printf("%s %.3f %s\n", name, sum, cudaGetErrorString(cudaGetLastError()));
    cudaFree(total);
    cudaMemset(p, 0, n * sizeof(T));
}
