// Is it quicker to sum a matrix along its rows or its columns?
#include "../common.cuh"

__global__ void sum_rows(const float *m, float *out, int columns) {
    float sum = 0;
    for (int c = 0; c < columns; c++) sum += m[thread_index() * columns + c];
    out[thread_index()] = sum;
}

__global__ void sum_columns(const float *m, float *out, int rows, int columns) {
    float sum = 0;
    for (int r = 0; r < rows; r++) sum += m[r * columns + thread_index()];
    out[thread_index()] = sum;
}

__global__ void sum_in_place(const float *m, float *out, int rows, int columns) {
    for (int r = 0; r < rows; r++) out[thread_index()] += m[r * columns + thread_index()];
}

__global__ void running_sums(float *m, int rows, int columns) {
    for (int r = 1; r < rows; r++) m[r * columns + thread_index()] += m[(r - 1) * columns + thread_index()];
}

int main() {
    const int n = 1 << 22;
    float *m = randoms<float>(n, 8), *out = zeros<float>(1 << 17);
    sum_rows<<<16, 128>>>(m, out, 2048);
    sum_rows<<<512, 256>>>(m, out, 32);
    sum_columns<<<16, 128>>>(m, out, 2048, 2048);
    sum_columns<<<512, 256>>>(m, out, 32, 1 << 17);
    sum_in_place<<<128, 128>>>(m, out, 256, 1 << 14);
    report("sums", out, 1 << 17);
    running_sums<<<128, 128>>>(m, 256, 1 << 14);
    report("running", m, n);
}
