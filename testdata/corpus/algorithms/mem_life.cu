// How do cells of a byte or a word, wrapped by % or by a mask, change a step of Life?
#include "../common.cuh"

template <class T, bool MASK>
__global__ void life(const T *in, T *out, int side) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y, around = 0;
    auto wrap = [=](int i) { return MASK ? i & (side - 1) : (i + side) % side; };
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx || dy) around += in[wrap(y + dy) * side + wrap(x + dx)];
    out[y * side + x] = around == 3 || (around == 2 && in[y * side + x]);
}

__global__ void life_tiled(const int *in, int *out, int side) {
    __shared__ int tile[18][18];
    int tx = threadIdx.x, ty = threadIdx.y;
    for (int i = ty * 16 + tx; i < 18 * 18; i += 256)
        tile[i / 18][i % 18] = in[((blockIdx.y * 16 + i / 18 - 1) & (side - 1)) * side + ((blockIdx.x * 16 + i % 18 - 1) & (side - 1))];
    __syncthreads();
    int around = -tile[ty + 1][tx + 1];
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++) around += tile[ty + dy][tx + dx];
    out[(blockIdx.y * 16 + ty) * side + thread_index()] = around == 3 || (around == 2 && tile[ty + 1][tx + 1]);
}

int main() {
    const int side = 2048, n = side * side;
    int *words = randoms<int>(n, 2), *out = zeros<int>(n);
    char *bytes = randoms<char>(n, 2);
    dim3 grid(side / 16, side / 16), block(16, 16);
    life<char, true><<<grid, block>>>(bytes, (char *)out, side);
    life<int, true><<<grid, block>>>(words, out, side);
    life<int, false><<<grid, block>>>(words, out, side);
    life_tiled<<<grid, block>>>(words, out, side);
    report("life", out, n);
}
