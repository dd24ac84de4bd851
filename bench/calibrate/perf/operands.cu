// The rate of arithmetic by how many registers it reads, and by how many warps take turns.
#include <initializer_list>

#include "../../../testdata/corpus/common.cuh"

enum { ONE, ONE_AND_SHARED, ONE_AND_TWO_SHARED, TWO, THREE, OUTER_PRODUCT, MIXED };

template <int READS>
__global__ void __launch_bounds__(512) operands(const float *in, float *out, int rounds) {
    float x[24], a[24], b[24];
    for (int i = 0; i < 24; i++) x[i] = in[threadIdx.x + i], a[i] = in[threadIdx.x + 24 + i], b[i] = in[threadIdx.x + 48 + i];
#pragma unroll 1
    for (int r = 0; r < rounds; r++)
#pragma unroll
        for (int k = 0; k < 240; k++) {
            int i = k % 24;
            if (READS == ONE) x[i] = x[i] * 0.999f;
            if (READS == ONE_AND_SHARED) x[i] = x[i] * 0.5f + a[0];
            if (READS == ONE_AND_TWO_SHARED) x[i] = x[i] * b[0] + a[0];
            if (READS == TWO) x[i] = x[i] + a[i];
            if (READS == THREE) x[i] = x[i] * a[i] + b[i];
            if (READS == OUTER_PRODUCT) (k / 24 % 2 ? a : x)[i] += (k / 24 % 2 ? x : a)[i % 4] * b[i / 4];
            if (READS == MIXED) x[i] = i % 2 ? x[i] * a[i] + b[i] : fmaxf(x[i - i % 2 + 1], x[i]);
        }
    float sum = 0;
    for (int i = 0; i < 24; i++) sum += x[i];
    out[thread_index()] = sum;
}

int main() {
    float *in = fractions(1024), *out = zeros<float>(132 * 512);
    for (int warps : {1, 2, 4}) {
        int threads = 128 * warps, rounds = 256 / warps;
        operands<ONE><<<132, threads>>>(in, out, rounds);
        operands<ONE_AND_SHARED><<<132, threads>>>(in, out, rounds);
        operands<ONE_AND_TWO_SHARED><<<132, threads>>>(in, out, rounds);
        operands<TWO><<<132, threads>>>(in, out, rounds);
        operands<THREE><<<132, threads>>>(in, out, rounds);
        operands<OUTER_PRODUCT><<<132, threads>>>(in, out, rounds);
        operands<MIXED><<<132, threads>>>(in, out, rounds);
    }
}
