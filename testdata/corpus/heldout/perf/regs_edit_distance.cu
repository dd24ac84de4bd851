// Edit distance with a row of the table in each thread: in registers, in local memory or in shared memory?
#include "../../common.cuh"

constexpr int THREADS = 1 << 15, LENGTH = 32, BLOCK = 64;
__constant__ int pattern[LENGTH];

template <int UNROLL, int STRIDE>
__device__ inline int distance(int *row, const unsigned char *text, int length) {
#pragma unroll UNROLL
    for (int j = 0; j < LENGTH; j++) row[j * STRIDE] = j + 1;
    for (int i = 0; i < length; i++) {
        int letter = text[i * THREADS], diagonal = i, left = i + 1;
#pragma unroll UNROLL
        for (int j = 0; j < LENGTH; j++) {
            int above = row[j * STRIDE];
            row[j * STRIDE] = left = min(min(left, above) + 1, diagonal + (letter != pattern[j]));
            diagonal = above;
        }
    }
    return row[(LENGTH - 1) * STRIDE];
}

template <int UNROLL>
__global__ void private_row(const unsigned char *text, int *out, int length) {
    int row[LENGTH];
    out[thread_index()] = distance<UNROLL, 1>(row, text + thread_index(), length);
}

template <bool INTERLEAVED>
__global__ void shared_row(const unsigned char *text, int *out, int length) {
    __shared__ int rows[BLOCK * LENGTH];
    int *row = rows + threadIdx.x * (INTERLEAVED ? 1 : LENGTH);
    out[thread_index()] = distance<4, INTERLEAVED ? BLOCK : 1>(row, text + thread_index(), length);
}

int main() {
    unsigned char *text = randoms<unsigned char>(THREADS * 40, 4);
    int *out = zeros<int>(THREADS);
    cudaMemcpyToSymbol(pattern, randoms<int>(LENGTH, 4), sizeof pattern, 0, cudaMemcpyDeviceToDevice);
    private_row<LENGTH><<<THREADS / BLOCK, BLOCK>>>(text, out, 40);
    report("registers", out, THREADS);
    private_row<4><<<THREADS / BLOCK, BLOCK>>>(text, out, 40);
    report("local", out, THREADS);
    shared_row<true><<<THREADS / BLOCK, BLOCK>>>(text, out, 40);
    report("shared", out, THREADS);
    shared_row<false><<<THREADS / BLOCK, BLOCK>>>(text, out, 40);
    report("shared, one bank", out, THREADS);
}
