// Which way of sorting a block's 256 keys is quickest?
#include "../common.cuh"

__global__ void odd_even(const int *in, int *out) {
    __shared__ int s[256];
    int t = threadIdx.x;
    for (int i = t; i < 256; i += 128) s[i] = in[blockIdx.x * 256 + i];
    for (int phase = 0; phase < 256; phase++) {
        __syncthreads();
        int i = 2 * t + phase % 2;
        if (i < 255 && s[i] > s[i + 1]) {
            int kept = s[i];
            s[i] = s[i + 1];
            s[i + 1] = kept;
        }
    }
    __syncthreads();
    for (int i = t; i < 256; i += 128) out[blockIdx.x * 256 + i] = s[i];
}

__global__ void by_rank(const int *in, int *out) {
    __shared__ int s[256];
    int t = threadIdx.x, key = s[t] = in[thread_index()], rank = 0;
    __syncthreads();
    for (int j = 0; j < 256; j++) rank += s[j] < key || (s[j] == key && j < t);
    out[blockIdx.x * 256 + rank] = key;
}

__global__ void by_bits(const int *in, int *out) {
    __shared__ int s[256], ones[8];
    int t = threadIdx.x, key = in[thread_index()];
    for (int bit = 0; bit < 16; bit++) {
        int set = key >> bit & 1, before = 0, total = 0;
        unsigned votes = __ballot_sync(~0u, set);
        if (t % 32 == 0) ones[t / 32] = __popc(votes);
        __syncthreads();
        for (int w = 0; w < 8; w++) {
            if (w < t / 32) before += ones[w];
            total += ones[w];
        }
        before += __popc(votes & ((1u << t % 32) - 1));
        s[set ? 256 - total + before : t - before] = key;
        __syncthreads();
        key = s[t];
    }
    out[thread_index()] = key;
}

__global__ void by_merging(const int *in, int *out) {
    __shared__ int s[256];
    int t = threadIdx.x, key = in[thread_index()];
    s[t] = key;
    for (int run = 1; run < 256; run *= 2) {
        __syncthreads();
        key = s[t];
        int other = (t ^ run) & ~(run - 1), low = 0, high = run;
        while (low < high) {
            int middle = (low + high) / 2, x = s[other + middle];
            if (x < key || (x == key && other < t)) low = middle + 1;
            else high = middle;
        }
        __syncthreads();
        s[(t & ~(2 * run - 1)) + t % run + low] = key;
    }
    __syncthreads();
    out[thread_index()] = s[t];
}

int main() {
    const int blocks = 1584, n = blocks * 256;
    int *in = randoms<int>(n, 65536), *out = zeros<int>(n);
    odd_even<<<blocks, 128>>>(in, out);
    by_rank<<<blocks, 256>>>(in, out);
    by_bits<<<blocks, 256>>>(in, out);
    by_merging<<<blocks, 256>>>(in, out);
    report("sorted", out, n);
}
