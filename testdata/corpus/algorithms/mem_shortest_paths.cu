// How much does a product in (min, +) gain from tiles, and one pass of Floyd's algorithm from its layout?
#include "../common.cuh"

__global__ void relax(int *distance, int n, int via) {
    int j = thread_index(), i = blockIdx.y, through = distance[i * n + via] + distance[via * n + j];
    if (through < distance[i * n + j]) distance[i * n + j] = through;
}

__global__ void min_plus(const int *d, int *out, int n) {
    int j = thread_index(), i = blockIdx.y * 16 + threadIdx.y, best = 1 << 30;
    for (int k = 0; k < n; k++) best = min(best, d[i * n + k] + d[k * n + j]);
    out[i * n + j] = best;
}

template <int EACH>
__global__ void min_plus_tiled(const int *d, int *out, int n) {
    __shared__ int left[16 * EACH][16], top[16][16 * EACH];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 16 * EACH + ty, column = blockIdx.x * 16 * EACH + tx, best[EACH][EACH];
    for (int e = 0; e < EACH * EACH; e++) best[e / EACH][e % EACH] = 1 << 30;
    for (int first = 0; first < n; first += 16) {
        for (int e = 0; e < EACH; e++) {
            left[ty + 16 * e][tx] = d[(row + 16 * e) * n + first + tx];
            top[ty][tx + 16 * e] = d[(first + ty) * n + column + 16 * e];
        }
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int a = 0; a < EACH; a++)
                for (int b = 0; b < EACH; b++) best[a][b] = min(best[a][b], left[ty + 16 * a][k] + top[k][tx + 16 * b]);
        __syncthreads();
    }
    for (int e = 0; e < EACH * EACH; e++) out[(row + e / EACH * 16) * n + column + e % EACH * 16] = best[e / EACH][e % EACH];
}

int main() {
    const int n = 512;
    int *d = randoms<int>(2048 * 2048, 1000), *out = zeros<int>(n * n);
    min_plus<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(d, out, n);
    min_plus_tiled<1><<<dim3(n / 16, n / 16), dim3(16, 16)>>>(d, out, n);
    min_plus_tiled<2><<<dim3(n / 32, n / 32), dim3(16, 16)>>>(d, out, n);
    min_plus_tiled<4><<<dim3(n / 64, n / 64), dim3(16, 16)>>>(d, out, n);
    report("product", out, n * n);
    relax<<<dim3(8, 2048), 256>>>(d, 2048, 5);
    report("relax", d, 2048 * 2048);
}
