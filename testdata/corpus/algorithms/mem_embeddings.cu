// How should rows be fetched from, and added into, a table?
#include "../common.cuh"

constexpr int ROWS = 50000, WIDTH = 128, TOKENS = 32768;

__global__ void fetch_by_thread(const float *table, const int *tokens, float *out) {
    int t = thread_index();
    for (int c = 0; c < WIDTH; c++) out[t * WIDTH + c] = table[tokens[t] * WIDTH + c];
}

__global__ void fetch_by_element(const float *table, const int *tokens, float *out) {
    int t = thread_index();
    out[t] = table[tokens[t / WIDTH] * WIDTH + t % WIDTH];
}

__global__ void fetch_by_vector(const float4 *table, const int *tokens, float4 *out) {
    int t = thread_index();
    out[t] = table[tokens[t / 32] * 32 + t % 32];
}

__global__ void add_back(float *table, const int *tokens, const float *gradient) {
    int t = thread_index();
    atomicAdd(&table[tokens[t / WIDTH] * WIDTH + t % WIDTH], gradient[t]);
}

int main() {
    float *table = randoms<float>(ROWS * WIDTH, 16), *out = zeros<float>(TOKENS * WIDTH);
    int *tokens = randoms<int>(TOKENS, ROWS), *common = randoms<int>(TOKENS, 100);
    fetch_by_thread<<<TOKENS / 128, 128>>>(table, tokens, out);
    fetch_by_element<<<TOKENS / 2, 256>>>(table, tokens, out);
    fetch_by_vector<<<TOKENS / 8, 256>>>((float4 *)table, tokens, (float4 *)out);
    add_back<<<TOKENS / 2, 256>>>(table, tokens, out);
    add_back<<<TOKENS / 2, 256>>>(table, common, out);
    report("table", table, ROWS * WIDTH);
}
