// half and bfloat16: conversions, packed arithmetic, raw bits, constants and atomics.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <iostream>
#include <vector>

template <class T, class T2> __global__ void families(float x, T* sum, T2* sums) {
    T a = x, b = T(3), c = -0.1f;
    T2 p(a, b), q = {c, a};
    atomicAdd(sum, T(0.25f));
    atomicAdd(sums, p);
    T next = __shfl_down_sync(~0u, T(int(threadIdx.x)), 1);
    if (threadIdx.x) return;
    printf("%g %g %g %g %g\n", float(a + b), float(a * c), float(a / b), float(-a), float(next));
    printf("%g %g %g %g\n", float(__hfma(a, b, c)), float(hexp(a)), float(hsqrt(b)), float(hrcp(b)));
    printf("%d %d %d %d %d\n", a < b, __hge(c, a), int(b), __hisnan(a), __hbgt2(p, q));
    T2 r = __hfma2(p, q, __hmax2(p, q)) - __hneg2(q);
    printf("%g %g\n", __low2float(r), __high2float(r));
    a += b; ++a; a *= c;
    printf("%g %g\n", float(a), double(__habs(c)));
}
__global__ void bits(float x) {
    __half_raw raw = __float2half_ru(x);
    __half back = raw;
    raw.x = 0x3C01;
    printf("%x %x %x %g\n", __half_as_ushort(back), __half_as_ushort(__float2half_rz(x)), __bfloat16_as_ushort(__float2bfloat16(x)), __half2float(raw));
    printf("%g %g %g %g\n", __half2float(CUDART_MAX_NORMAL_FP16), __half2float(CUDART_INF_FP16), __half2float(CUDART_ONE_FP16), __bfloat162float(CUDART_MAX_NORMAL_BF16));
    printf("%d %d %g %g\n", __half2int_rn(2.5f), __half2short_rd(-1.5f), __half2float(__int2half_rn(2049)), __half2float(__float2half(1e6f)));
    float2 wide = __half22float2(h2sqrt(__floats2half2_rn(x, 9)));
    printf("%g %g %g\n", wide.x, wide.y, __bfloat162float(__nv_bfloat16(back)));
}

template <class T, class T2> void run() {
    std::vector<T> h(4, T(0.0f));
    T* d;
    cudaMalloc(&d, 4 * sizeof(T));
    cudaMemcpy(d, h.data(), 4 * sizeof(T), cudaMemcpyHostToDevice);
    families<<<1, 32>>>(1.5f, d, reinterpret_cast<T2*>(d + 2));
    cudaMemcpy(h.data(), d, 4 * sizeof(T), cudaMemcpyDeviceToHost);
    for (T v : h) std::cout << static_cast<float>(v) << ' ';
    std::cout << std::endl;
}

int main() {
    run<half, half2>();
    run<nv_bfloat16, nv_bfloat162>();
    bits<<<1, 1>>>(0.1f);
    cudaDeviceSynchronize();
}
