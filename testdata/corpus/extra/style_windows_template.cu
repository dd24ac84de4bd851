// The project template of an IDE, grown into a student's image filter.
#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#define _USE_MATH_DEFINES
#define _CRT_SECURE_NO_WARNINGS
#pragma warning(disable:4996)
#ifndef __CUDACC__
#define __CUDACC__
#endif
#include <math.h>
#include <stdio.h>
#include <algorithm>
#include <iostream>
#include <string>
#include <ctime>
#include <vector>
using namespace std;

typedef unsigned char uchar;
typedef unsigned char BYTE;
cudaError_t blurWithCuda(uchar4 *out, const uchar4 *in, unsigned int side);
const int radius = 1;
__device__ __constant__ float mask[3][3] = {{1/16.f, 2/16.f, 1/16.f}, {2/16.f, 4/16.f, 2/16.f}, {1/16.f, 2/16.f, 1/16.f}};
__device__ const char banner[] = "blurred";

template<typename T> void check(T err, const char* const func, const char* const file, const int line) {
  if (err != cudaSuccess) { std::cerr << "CUDA error at: " << file << ":" << line << std::endl << cudaGetErrorString(err) << " " << func << std::endl; exit(1); }
}
#define checkCudaErrors(val) check( (val), #val, __FILE__, __LINE__)

__device__ int clamp(int x, int low, int high) { return min(max(x, low), static_cast<int>(high)); }
__global__ void blurKernel(uchar4 *const out, const uchar4 *const in, size_t side)
{
    const int2 p = make_int2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
    if (p.x >= side || p.y >= side) return;
    register float3 sum = { 0 };
    for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx) {
            uchar4 c = in[clamp(p.y + dy, 0, side - 1) * side + clamp(p.x + dx, 0, side - 1)];
            float w = mask[dy + radius][dx + radius];
            sum.x += w * c.x; sum.y += w * c.y; sum.z += w * c.z;
        }
    out[p.y * side + p.x] = make_uchar4(sum.x, __float2uint_rn(sum.y), (BYTE)fminf(255, round(sum.z * 1.5)), 255);
    if (p.x + p.y == 0) printf("%s %lu %5.2f%% %c\n", banner, side, 100 * abs(-mask[1][1]), 'A' + (int)pow(2, 3));
}

int main()
{
    const int side = 10;
    static uchar4 a[side * side], c[side * side] = { 0 };
    clock_t begin = clock();
    for (int i = 0; i < side * side; i++) a[i] = { uchar(i), uchar(255 * sin(i * M_PI / 100)), uchar(i * i), 0 };
    cudaError_t cudaStatus = blurWithCuda(c, a, side);
    if (cudaStatus != cudaSuccess) { fprintf(stderr, "blurWithCuda failed!"); return 1; }
    auto brightest = max_element(c, c + side * side, [](uchar4 l, uchar4 r) { return l.z < r.z; });
    cout << "{" << (int)c[11].x << "," << +c[11].y << "," << unsigned(c[11].z) << "} at " << distance(c, brightest) << " " << min(3, 4) << max(2.0, 1.0) << min<size_t>(side, 4) << endl;
    cout << (double(clock() - begin) / CLOCKS_PER_SEC >= 0 ? string("done") : "?") << '\n';
    checkCudaErrors(cudaDeviceReset());
    getchar();
    return 0;
}

cudaError_t blurWithCuda(uchar4 *out, const uchar4 *in, unsigned int side)
{
    uchar4 *dev_in = 0, *dev_out = 0;
    cudaError_t cudaStatus = cudaSetDevice(0);
    if (cudaStatus != cudaSuccess) goto Error;
    cudaStatus = cudaMalloc((void**)&dev_in, side * side * sizeof(uchar4));
    if (cudaStatus != cudaSuccess) goto Error;
    cudaStatus = cudaMalloc((void**)&dev_out, side * side * sizeof(uchar4));
    cudaStatus = cudaMemcpy(dev_in, in, side * side * sizeof(uchar4), cudaMemcpyKind::cudaMemcpyHostToDevice);
    blurKernel << <dim3(2, 2), dim3(8, 8) >> > (dev_out, dev_in, side);
    cudaStatus = cudaDeviceSynchronize();
    if (cudaStatus != cudaError::cudaSuccess) goto Error;
    cudaStatus = cudaMemcpy(out, dev_out, side * side * sizeof(uchar4), cudaMemcpyDeviceToHost);
Error:
    cudaFree(dev_in);
    cudaFree(dev_out);
    return cudaStatus;
}
