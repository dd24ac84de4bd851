// What do the ways of finishing a dot product cost?
#include "../common.cuh"

__global__ void dot_atomic_each(const float *a, const float *b, float *out, int n) {
    int i = thread_index();
    if (i < n) atomicAdd(&out[blockIdx.x % 64 * 32], a[i] * b[i]);
}

__global__ void dot_thread_zero(const float *a, const float *b, float *out, int n) {
    __shared__ float part[256];
    int i = thread_index();
    part[threadIdx.x] = i < n ? a[i] * b[i] : 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        float sum = 0;
        for (int k = 0; k < blockDim.x; k++) sum += part[k];
        out[blockIdx.x] = sum;
    }
}

__global__ void dot_grid_stride(const float *a, const float *b, float *out, int n) {
    float sum = 0;
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) sum += a[i] * b[i];
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

__global__ void dot_chunks(const float *a, const float *b, float *out, int each) {
    int first = thread_index() * each;
    float sum = 0;
    for (int i = first; i < first + each; i++) sum += a[i] * b[i];
    out[thread_index()] = sum;
}

int main() {
    const int n = 1 << 22;
    float *a = randoms<float>(n, 4), *b = randoms<float>(n + 1, 2), *out = zeros<float>(1 << 16);
    dot_atomic_each<<<n / 4 / 256, 256>>>(a, b, out, n / 4);
    dot_thread_zero<<<n / 256, 256>>>(a, b, out, n);
    dot_grid_stride<<<132, 256>>>(a, b, out, n);
    dot_grid_stride<<<1056, 256>>>(a, b, out, n);
    dot_chunks<<<256, 256>>>(a, b, out, 64);
    report("dot", out, 1 << 16);
}
