// A dense matrix times a vector: a thread for each row or column, a warp for each row, or columns split with atomics?
#include "../../common.cuh"

constexpr int ROWS = 4096, COLUMNS = 2048;

__global__ void row_per_thread(const float *a, const float *x, float *y, int columns) {
    float sum = 0;
    for (int j = 0; j < columns; j++) sum += a[thread_index() * columns + j] * x[j];
    y[thread_index()] = sum;
}

__global__ void row_per_warp(const float *a, const float *x, float *y, int columns) {
    int row = thread_index() / 32;
    float sum = 0;
    for (int j = threadIdx.x % 32; j < columns; j += 32) sum += a[row * columns + j] * x[j];
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffffu, sum, d);
    if (threadIdx.x % 32 == 0) y[row] = sum;
}

__global__ void transposed(const float *a, const float *x, float *y, int each) {
    float sum = 0;
    for (int j = blockIdx.y * each; j < (blockIdx.y + 1) * each; j++) sum += a[j * ROWS + thread_index()] * x[j];
    atomicAdd(&y[thread_index()], sum);
}

int main() {
    float *a = fractions(ROWS * COLUMNS), *x = fractions(COLUMNS), *y = zeros<float>(ROWS);
    row_per_thread<<<ROWS / 64, 64>>>(a, x, y, COLUMNS);
    report("thread", y, ROWS);
    row_per_warp<<<ROWS / 8, 256>>>(a, x, y, COLUMNS);
    report("warp", y, ROWS);
    transposed<<<ROWS / 64, 64>>>(a, x, y, COLUMNS);
    report("transposed", y, ROWS);
    transposed<<<dim3(ROWS / 256, 64), 256>>>(a, x, y, COLUMNS / 64);
    report("split", y, ROWS);
}
