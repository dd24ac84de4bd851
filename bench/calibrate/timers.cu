// What a program's own timers see around launches, copies and fills, with L2 warm.
// Each line gives a case, then the median microseconds by events and by the host's clock.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>

__global__ void empty() {}

__global__ void saxpy(const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] += 2 * x[i];
}

__global__ void transpose(const float *in, float *out, int n) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    out[y * n + x] = in[x * n + y];
}

#ifndef RUNS
#define RUNS 5
#endif

template <class Work>
void measure(const char *name, long size, Work work) {
    using clock = std::chrono::steady_clock;
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    float events[RUNS], host[RUNS];
    for (int run = 0; run < RUNS; run++) {
        cudaEventRecord(start);
        work();
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&events[run], start, stop);
        auto before = clock::now();
        work();
        cudaDeviceSynchronize();
        host[run] = std::chrono::duration<float, std::micro>(clock::now() - before).count();
    }
    std::sort(events, events + RUNS);
    std::sort(host, host + RUNS);
    printf("%s %ld %.2f %.2f\n", name, size, 1000 * events[RUNS / 2], host[RUNS / 2]);
}

int main() {
    const long most = 64 << 20;
    float *x, *y, *pinned, *pageable = (float *)malloc(most);
    cudaMalloc(&x, most);
    cudaMalloc(&y, most);
    cudaMallocHost(&pinned, most);
    cudaMemset(x, 0, most);
    cudaMemset(y, 0, most);
    memset(pinned, 0, most);
    memset(pageable, 0, most);
    measure("nothing", 0, [] {});
    for (int n = 1; n <= 100; n *= 10)
        measure("empty", n, [=] { for (int i = 0; i < n; i++) empty<<<1, 32>>>(); });
    for (int n = 1 << 14; n <= 1 << 24; n *= 4) measure("saxpy", n, [=] { saxpy<<<n / 256, 256>>>(x, y); });
    for (int n = 1 << 18; n <= 1 << 22; n *= 2)
        measure("saxpy_ten_times", n, [=] { for (int i = 0; i < 10; i++) saxpy<<<n / 256, 256>>>(x, y); });
    for (int n = 1024; n <= 2048; n *= 2) measure("transpose", n, [=] { transpose<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(x, y, n); });
    for (long bytes = 64; bytes <= most; bytes *= 32) {
        measure("pageable_to_device", bytes, [=] { cudaMemcpy(x, pageable, bytes, cudaMemcpyHostToDevice); });
        measure("device_to_pageable", bytes, [=] { cudaMemcpy(pageable, x, bytes, cudaMemcpyDeviceToHost); });
        measure("pinned_to_device", bytes, [=] { cudaMemcpy(x, pinned, bytes, cudaMemcpyHostToDevice); });
        measure("device_to_pinned", bytes, [=] { cudaMemcpy(pinned, x, bytes, cudaMemcpyDeviceToHost); });
        measure("device_to_device", bytes, [=] { cudaMemcpy(y, x, bytes, cudaMemcpyDeviceToDevice); });
        measure("fill", bytes, [=] { cudaMemset(y, 0, bytes); });
    }
}
