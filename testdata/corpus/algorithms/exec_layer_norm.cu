// Should a row be normalised by a thread, a warp or a block?
#include "../common.cuh"

constexpr int ROWS = 4096, COLUMNS = 768;

__device__ float warp_sum(float x) {
    for (int d = 16; d > 0; d /= 2) x += __shfl_xor_sync(~0u, x, d);
    return x;
}

__global__ void norm_thread(const float *in, const float *gain, float *out) {
    const float *row = in + thread_index() * COLUMNS;
    float mean = 0, spread = 0;
    for (int c = 0; c < COLUMNS; c++) mean += row[c];
    mean /= COLUMNS;
    for (int c = 0; c < COLUMNS; c++) spread += (row[c] - mean) * (row[c] - mean);
    float scale = rsqrtf(spread / COLUMNS + 1e-5f);
    for (int c = 0; c < COLUMNS; c++) out[thread_index() * COLUMNS + c] = 2 + (row[c] - mean) * scale * gain[c];
}

__global__ void norm_warp(const float *in, const float *gain, float *out, int columns) {
    int first = thread_index() / 32 * columns, lane = threadIdx.x % 32;
    float sum = 0, squares = 0;
    for (int c = lane; c < columns; c += 32) sum += in[first + c];
    float mean = warp_sum(sum) / columns;
    for (int c = lane; c < columns; c += 32) squares += (in[first + c] - mean) * (in[first + c] - mean);
    float scale = 1 / sqrtf(warp_sum(squares) / columns + 1e-5f);
    for (int c = lane; c < columns; c += 32) out[first + c] = 2 + (in[first + c] - mean) * scale * gain[c];
}

__global__ void norm_block(const float *in, const float *gain, float *out) {
    __shared__ float sums[256], squares[256];
    int first = blockIdx.x * COLUMNS, t = threadIdx.x;
    float s = 0, q = 0;
    for (int c = t; c < COLUMNS; c += blockDim.x) {
        float x = in[first + c];
        s += x;
        q += x * x;
    }
    sums[t] = s;
    squares[t] = q;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) {
            sums[t] += sums[t + half];
            squares[t] += squares[t + half];
        }
        __syncthreads();
    }
    float mean = sums[0] / COLUMNS, scale = rsqrtf(squares[0] / COLUMNS - mean * mean + 1e-5f);
    for (int c = t; c < COLUMNS; c += blockDim.x) out[first + c] = 2 + (in[first + c] - mean) * scale * gain[c];
}

int main() {
    float *in = fractions(ROWS * COLUMNS), *gain = fractions(COLUMNS), *out = zeros<float>(ROWS * COLUMNS);
    norm_thread<<<ROWS / 64, 64>>>(in, gain, out);
    norm_warp<<<ROWS / 4, 128>>>(in, gain, out, COLUMNS);
    norm_block<<<ROWS, 256>>>(in, gain, out);
    norm_block<<<ROWS, 64>>>(in, gain, out);
    report("norm", out, ROWS * COLUMNS);
}
