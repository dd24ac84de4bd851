// A seven-point stencil in three dimensions: a thread for each cell, in good or bad order, or one that marches along z?
#include "../../common.cuh"

constexpr int N = 160, PLANE = N * N, CELLS = N * PLANE;

__device__ inline bool inside(int i) { return i > 0 && i < N - 1; }

template <bool SWAPPED>
__global__ void per_cell(const float *u, float *v) {
    int a = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, c = blockIdx.z * blockDim.z + threadIdx.z;
    int i = SWAPPED ? a * PLANE + y * N + c : c * PLANE + y * N + a;
    if (inside(a) && inside(y) && inside(c))
        v[i] = 0.4f * u[i] + 0.1f * (u[i - 1] + u[i + 1] + u[i - N] + u[i + N] + u[i - PLANE] + u[i + PLANE]);
}

__global__ void marching(const float *__restrict__ u, float *__restrict__ v, int depth) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (!inside(x) || !inside(y)) return;
    int z = max(1, (int)blockIdx.z * depth), end = min(N - 1, (int)(blockIdx.z + 1) * depth), i = z * PLANE + y * N + x;
    for (float below = u[i - PLANE], here = u[i]; z < end; z++, i += PLANE) {
        float above = u[i + PLANE];
        v[i] = 0.4f * here + 0.1f * (u[i - 1] + u[i + 1] + u[i - N] + u[i + N] + below + above);
        below = here;
        here = above;
    }
}

int main() {
    float *u = fractions(CELLS), *v = zeros<float>(CELLS);
    per_cell<false><<<dim3(N / 32, N / 4, N / 2), dim3(32, 4, 2)>>>(u, v);
    report("rows", v, CELLS);
    per_cell<false><<<dim3(N / 8, N / 8, N / 8), dim3(8, 8, 8)>>>(u, v);
    report("cubes", v, CELLS);
    per_cell<true><<<dim3(N / 32, N / 4, N / 2), dim3(32, 4, 2)>>>(u, v);
    report("swapped", v, CELLS);
    marching<<<dim3(N / 32, N / 8, 1), dim3(32, 8)>>>(u, v, N);
    report("whole columns", v, CELLS);
    marching<<<dim3(N / 32, N / 8, 10), dim3(32, 8)>>>(u, v, N / 10);
    report("short columns", v, CELLS);
}
