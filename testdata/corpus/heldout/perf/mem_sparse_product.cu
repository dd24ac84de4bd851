// Sparse matrix times vector: a thread for each row, a warp for each row, or rows stored by column?
#include "../../common.cuh"

constexpr int ROWS = 65536, WIDTH = 48;

__global__ void row_per_thread(const int *length, const int *column, const float *value, const float *x, float *y) {
    int row = thread_index();
    float sum = 0;
    for (int j = row * WIDTH, end = j + length[row]; j < end; j++) sum += value[j] * x[column[j]];
    y[row] = sum;
}

template <int LANES>
__global__ void row_per_group(const int *length, const int *column, const float *value, const float *x, float *y) {
    int row = thread_index() / LANES, lane = threadIdx.x % LANES;
    float sum = 0;
    for (int j = lane; j < length[row]; j += LANES) sum += value[row * WIDTH + j] * x[column[row * WIDTH + j]];
    for (int d = LANES / 2; d > 0; d /= 2) sum += __shfl_xor_sync(0xffffffffu, sum, d);
    if (lane == 0) y[row] = sum;
}

__global__ void by_column(const int *length, const int *column, const float *value, const float *x, float *y) {
    int row = thread_index();
    float sum = 0;
    for (int j = 0; j < length[row]; j++) sum += value[j * ROWS + row] * x[column[j * ROWS + row]];
    y[row] = sum;
}

int main() {
    int *length = randoms<int>(ROWS, WIDTH + 1), *column = randoms<int>(ROWS * WIDTH, ROWS);
    float *value = fractions(ROWS * WIDTH), *x = fractions(ROWS), *y = zeros<float>(ROWS);
    row_per_thread<<<ROWS / 128, 128>>>(length, column, value, x, y);
    report("thread", y, ROWS);
    row_per_group<8><<<ROWS / 16, 128>>>(length, column, value, x, y);
    report("eight lanes", y, ROWS);
    row_per_group<32><<<ROWS / 4, 128>>>(length, column, value, x, y);
    report("warp", y, ROWS);
    by_column<<<ROWS / 128, 128>>>(length, column, value, x, y);
    report("by column", y, ROWS);
}
