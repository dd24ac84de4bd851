// The latency and the rate of operations that take several instructions.
#include "../../../testdata/corpus/common.cuh"

using u64 = unsigned long long;
enum { WIDEN, PRODUCT, QUOTIENT, ROOT, EXPONENTIAL, LOGARITHM, SINE, POWER, ROUND_TRIP };

template <int OP, class T>
__device__ inline T apply(T x, T y) {
    if constexpr (OP == WIDEN) return (u64)(unsigned)x * 0x9e3779b1u + y;
    else if constexpr (OP == PRODUCT) return x * x + y;
    else if constexpr (OP == QUOTIENT) return y / (x + 3);
    else if constexpr (OP == ROOT) return sqrt(x + y);
    else if constexpr (OP == EXPONENTIAL) return exp(-x);
    else if constexpr (OP == LOGARITHM) return log(x + y);
    else if constexpr (OP == SINE) return sin(x + y);
    else if constexpr (OP == POWER) return pow(y, -x);
    else return (float)x * 0.5f + y;
}

template <int OP, class T>
__global__ void chain(T *out, T y, int rounds) {
    T x = threadIdx.x;
#pragma unroll 1
    for (int r = 0; r < rounds; r++)
#pragma unroll
        for (int i = 0; i < 8; i++) x = apply<OP>(x, y);
    out[thread_index()] = x;
}

template <int OP, class T>
void run(T y, int rounds) {
    T *out = zeros<T>(264 * 1024);
    chain<OP><<<1, 32>>>(out, y, 64);
    chain<OP><<<264, 1024>>>(out, y, rounds);
}

template <class T>
void library() {
    run<EXPONENTIAL>((T)1.5, 4);
    run<LOGARITHM>((T)1.5, 3);
    run<SINE>((T)1.5, 3);
    run<POWER>((T)1.5, 1);
}

int main() {
    run<WIDEN>(77ull, 48);
    run<PRODUCT>(77ull, 24);
    run<QUOTIENT>(0x7fffffffu, 4);
    run<QUOTIENT>(0x7fffffff, 4);
    run<QUOTIENT>(0x7fffffffffffull, 2);
    run<QUOTIENT>(0x7fffffffull, 2);
    run<QUOTIENT>(1.5, 4);
    run<ROOT>(1.5, 4);
    run<ROUND_TRIP>(1.5, 8);
    library<float>();
    library<double>();
}
