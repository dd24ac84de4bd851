// How does multiplying long numbers fare, with the loops over their digits unrolled or not?
#include "../common.cuh"

template <int N, int UNROLL>
__global__ void square(const unsigned *in, unsigned *out, int rounds) {
    int t = thread_index(), threads = gridDim.x * blockDim.x;
    unsigned x[N], product[N];
    for (int i = 0; i < N; i++) x[i] = in[i * threads + t] | 1;
    for (int r = 0; r < rounds; r++) {
        for (int i = 0; i < N; i++) product[i] = r;
#pragma unroll UNROLL
        for (int i = 0; i < N; i++) {
            unsigned long long carry = 0;
#pragma unroll UNROLL
            for (int j = 0; j < N - i; j++) {
                carry += (unsigned long long)x[i] * x[j] + product[i + j];
                product[i + j] = carry;
                carry >>= 32;
            }
        }
        for (int i = 0; i < N; i++) x[i] = product[i];
    }
    out[t] = x[N - 1];
}

int main() {
    const int threads = 528 * 256;
    unsigned *in = randoms<unsigned>(threads * 32, ~0u), *out = zeros<unsigned>(threads);
    square<8, 8><<<528, 256>>>(in, out, 24);
    square<8, 1><<<528, 256>>>(in, out, 6);
    square<32, 32><<<528, 256>>>(in, out, 2);
    square<32, 1><<<264, 256>>>(in, out, 1);
    report("square", out, threads);
}
