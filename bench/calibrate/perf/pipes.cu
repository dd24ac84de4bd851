// The latency of each kind of operation, from one warp with one chain, and its rate, from full SMs with four.
#include "../../../testdata/corpus/common.cuh"

enum { FMA, LOGIC, MULTIPLY, HIGH, DOUBLE, SPECIAL, CONVERT, SHUFFLE, VOTE, DIVIDE, ROOT, MINIMUM };

template <int OP, class T>
__device__ inline T apply(T x, T y) {
    if constexpr (OP == FMA || OP == MULTIPLY || OP == DOUBLE) return x * x + y;
    else if constexpr (OP == LOGIC) return __funnelshift_l(x, y, x);
    else if constexpr (OP == HIGH) return __umulhi(x, y);
    else if constexpr (OP == SPECIAL) return __sinf(x);
    else if constexpr (OP == CONVERT) return __int_as_float(__float2int_rn(x));
    else if constexpr (OP == SHUFFLE) return __shfl_xor_sync(0xffffffffu, x, 1);
    else if constexpr (OP == VOTE) return __ballot_sync(0xffffffffu, x > y);
    else if constexpr (OP == DIVIDE) return y / x;
    else if constexpr (OP == ROOT) return sqrtf(x);
    else return fminf(x * y, y);
}

template <int OP, class T, int CHAINS>
__global__ void chains(T *out, T y, int rounds) {
    T x[CHAINS], sum = 0;
    for (int c = 0; c < CHAINS; c++) x[c] = y / (T)(1 + c + threadIdx.x);
#pragma unroll 1
    for (int r = 0; r < rounds; r++)
#pragma unroll
        for (int i = 0; i < 64; i++) x[i % CHAINS] = apply<OP>(x[i % CHAINS], y);
    for (int c = 0; c < CHAINS; c++) sum += x[c];
    out[thread_index()] = sum;
}

template <int OP, class T>
void run(T y, int rounds) {
    T *out = zeros<T>(132 * 1024);
    chains<OP, T, 1><<<1, 32>>>(out, y, 128);
    chains<OP, T, 4><<<132, 1024>>>(out, y, rounds);
}

int main() {
    run<FMA>(0.2f, 48);
    run<LOGIC>(0x9e3779b1u, 24);
    run<MULTIPLY>(12345u, 24);
    run<HIGH>(0xfffffff1u, 16);
    run<DOUBLE>(0.2, 24);
    run<SPECIAL>(0.5f, 8);
    run<CONVERT>(3.0f, 8);
    run<SHUFFLE>(77u, 12);
    run<VOTE>(77u, 12);
    run<DIVIDE>(3.0f, 4);
    run<ROOT>(3.0f, 4);
    run<MINIMUM>(1.5f, 16);
}
