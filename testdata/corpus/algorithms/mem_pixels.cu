// How does the layout of pixels change the cost of turning them grey?
#include "../common.cuh"

__global__ void grey_bytes(const unsigned char *rgb, unsigned char *out, int width) {
    int i = (blockIdx.y * blockDim.y + threadIdx.y) * width + thread_index();
    out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

__global__ void grey_columns(const unsigned char *rgb, unsigned char *out, int width) {
    int i = thread_index() * width + blockIdx.y * blockDim.y + threadIdx.y;
    out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

__global__ void grey_vectors(const uchar4 *rgba, unsigned char *out) {
    uchar4 p = rgba[thread_index()];
    out[thread_index()] = 0.25f * p.x + 0.625f * p.y + 0.125f * p.z;
}

__global__ void sobel(const unsigned char *in, unsigned char *out, int width) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= width - 1) return;
    const unsigned char *p = in + y * width + x;
    int across = p[1 - width] + 2 * p[1] + p[1 + width] - p[-1 - width] - 2 * p[-1] - p[width - 1];
    int down = p[width - 1] + 2 * p[width] + p[width + 1] - p[-width - 1] - 2 * p[-width] - p[1 - width];
    out[y * width + x] = min(255, abs(across) + abs(down));
}

int main() {
    const int side = 2048, n = side * side;
    unsigned char *in = (unsigned char *)randoms<unsigned>(n, ~0u), *out = zeros<unsigned char>(n);
    dim3 grid(side / 16, side / 16), block(16, 16);
    grey_bytes<<<grid, block>>>(in, out, side);
    grey_bytes<<<dim3(side / 256, side), 256>>>(in, out, side);
    grey_columns<<<grid, block>>>(in, out, side);
    grey_vectors<<<n / 256, 256>>>((uchar4 *)in, out);
    report("grey", out, n);
    sobel<<<grid, block>>>(in, out, side);
    report("sobel", out, n);
}
