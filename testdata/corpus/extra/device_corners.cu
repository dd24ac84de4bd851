// What kernels give for arguments that C++ leaves open, and for the rarer conversions of printf.
#include <cstdio>
#include <cuda_fp16.h>

__global__ void integers(int zero, int one) {
    const int least = -2147483647 - one;
    printf("%d %d %d %d\n", least / -one, least % -one, abs(least), -7 / zero);
    printf("%d %d %d %u %d\n", __clz(zero), __ffs(zero), __mul24(1 << 24 | one, 3), min(-one, 1u), __popc(-one));
}

__global__ void conversions(float zero, float one) {
    for (float x : {300 * one, -one, -300 * one, 70000 * one, 3e9f * one, -3e9f * one, one / zero, zero / zero})
        printf("%d %d %d %d %d %u %lld %llu %d\n", (unsigned char)x, (signed char)x, (short)x, (unsigned short)x, (int)x, (unsigned)x, (long long)x,
               (unsigned long long)x, (int)(double)x);
    printf("%d %d %d %d\n", (int)sizeof pow(one, 2), (int)sizeof sqrt(2), (int)sizeof abs(one), (int)sizeof max(one, 2.0));
    printf("%g %g %g %g %g\n", pow(-2 * one, 3), powf(-2 * one, 0.5f), __powf(-2 * one, 2), fminf(zero / zero, one), fmodf(-7 * one, 3));
    printf("%g %g %d\n", __half2float(__float2half(70000 * one)), __half2float(__float2half(1e-8f * one)), __half2int_rn(__float2half(2.5f * one)));
}

__global__ void formats(const char* none) {
    printf("[%5d] [%-5d] [%05d] [%+d] [%#x] [%#o] [%c] [%3c] [%hd] [%ld] [%i]\n", 42, 42, 42, 42, 255, 8, 'a', 'b', 70000, -5L, 3);
    printf("[%s] [%6s] [%.2s] [%s] [%p] [100%%]\n", "gpu", "gpu", "gpu", none, none);
    printf("[%e] [%G] [%a] [%8.3lf] [%.0f] [%#g] [%d]\n", 1.5f, 1e-10, 1.0, 3.14159, 2.5, 1.0, true);
    printf("%d\n", printf("%d %d ", 1, 2));
}

int main() {
    integers<<<1, 1>>>(0, 1), conversions<<<1, 1>>>(0, 1), formats<<<1, 1>>>(nullptr);
    return cudaDeviceSynchronize();
}
