// Every integer and rounding intrinsic on awkward operands, folded to one checksum each.
#include <cuda_bf16.h>
#include <cstdio>

__constant__ unsigned words[8] = {0, 1, 0x80000000, 0xFFFFFFFF, 0x7F80FF01, 0x8000807F, 0x00FF7FFF, 0x12345627};
__constant__ float reals[8] = {0.1f, -2.5f, 3.5f, 1e-40f, 3e9f, -1e20f, 65520.0f, -0.0f};

template <class T> __device__ unsigned fold(T x) { unsigned long long bits = 0; memcpy(&bits, &x, sizeof x); return bits ^ bits >> 29; }
template <class F> __global__ void table(F f, unsigned* sum) {
    int i = threadIdx.x, j = threadIdx.y, k = (i + 3 * j + 1) % 8;
    atomicAdd(sum, fold(f(words[i], words[j], words[k], reals[i], reals[j], reals[k])) * (16 * j + 2 * i + 1));
}
#define CASE(name, ...) struct name##Case { \
    __device__ auto operator()(unsigned a, unsigned b, unsigned c, float x, float y, float z) const { return __VA_ARGS__; } }; \
    static const bool name##Shown = show<name##Case>(#name);
template <class F> bool show(const char* name);
struct Entry { const char* name; void (*run)(unsigned*); } entries[64];
int count;
template <class F> bool show(const char* name) { entries[count++] = {name, [](unsigned* sum) { table<<<1, dim3(8, 8)>>>(F(), sum); }}; return true; }

#define BOTH(f) (f##2(a, b) * 3 + f##4(a, b))
#define SIGNS(f) (BOTH(f##s) * 5 + BOTH(f##u))
#define MODES(f, ...) (fold(f##_rn(__VA_ARGS__)) + 3 * fold(f##_rz(__VA_ARGS__)) + 5 * fold(f##_ru(__VA_ARGS__)) + 7 * fold(f##_rd(__VA_ARGS__)))
CASE(wrapping, BOTH(__vadd) + 7 * BOTH(__vsub) + __vneg2(a) + __vabs4(b))
CASE(saturating, BOTH(__vaddss) + 7 * BOTH(__vsubss) + 9 * BOTH(__vaddus) + 11 * BOTH(__vsubus) + __vnegss2(a) + __vabsss4(b))
CASE(averages, SIGNS(__vavg) + BOTH(__vhaddu) + __hadd((int)a, (int)b) + 3 * __rhadd(a, b) + __uhadd(a, b) + __urhadd(a, c))
CASE(extremes, SIGNS(__vmin) + 7 * SIGNS(__vmax) + SIGNS(__vabsdiff) + SIGNS(__vsad))
CASE(comparisons, SIGNS(__vcmplt) + 7 * SIGNS(__vsetge) + BOTH(__vcmpeq) + BOTH(__vsetne))
CASE(dots, __dp4a(a, b, c) + __dp4a((int)a, (int)b, 1) + __dp2a_lo(a, b, c) + 3 * __dp2a_hi((int)a, (int)b, (int)c))
CASE(products, __mul24(a, b) + 3 * __umul24(a, b) + __mulhi(a, b) + __sad(a, b, c) + __usad(a, b, 1) + __mul64hi((long long)a << 32 | b, -3 * (long long)c))
CASE(shifts, __funnelshift_l(a, b, c) + 3 * __funnelshift_rc(a, b, c) + 5 * __funnelshift_lc(a, b, c) + __byte_perm(a, b, c) + __fns(a, b & 31, int(c % 7) - 3))
CASE(dynamic, __vimax3_s32(a, b, c) + 3 * __viaddmin_u32(a, b, c) + 5 * __viaddmax_s32_relu(a, b, c))
CASE(sums, MODES(__fadd, x, y) + MODES(__fmul, x, y) + MODES(__fmaf, x, y, z) + MODES(__dadd, x, y * 1e-9))
CASE(quotients, MODES(__fdiv, x, y ? y : 3) + MODES(__fsqrt, fabsf(x)) + MODES(__frcp, x) + MODES(__drcp, y) + MODES(__dsqrt, fabs(z)))
CASE(toIntegers, MODES(__float2int, x) + MODES(__float2uint, x) + MODES(__float2ll, y) + MODES(__double2ull, z))
CASE(fromIntegers, MODES(__int2float, a) + MODES(__uint2float, b) + MODES(__ll2double, (long long)a << 31 | b) + MODES(__double2float, x * 0.3))
CASE(halves, MODES(__float2half, x) + MODES(__int2half, a) + MODES(__half2int, __half(y)) + MODES(__half2ushort, __half(z)))
CASE(bfloats, MODES(__float2bfloat16, x) + MODES(__uint2bfloat16, a) + MODES(__bfloat162ll, __nv_bfloat16(y)))
CASE(halfPairs, fold(__hadd2_sat(__half2(x, y), __half2(z, x))) + 3 * __hlt2_mask(__half2(x, y), __half2(y, z)) + fold(__hmin2(__half2(x, y), __half2(z, z))))

int main() {
    unsigned* sum;
    cudaMallocManaged(&sum, sizeof *sum);
    for (int i = 0; i < count; i++) {
        *sum = 0;
        entries[i].run(sum);
        cudaDeviceSynchronize();
        printf("%-14s %08x\n", entries[i].name, *sum);
    }
}
