// In a fractal, whose pixels take very unequal work, what do precision and the shape of a block change?
#include "../../common.cuh"

constexpr int W = 768, H = 512;

template <class T>
__global__ void escape(int *out, int limit) {
    int px = blockIdx.x * blockDim.x + threadIdx.x, py = blockIdx.y * blockDim.y + threadIdx.y, n = 0;
    T cx = px * (T)(3.0 / W) - 2, cy = py * (T)(2.0 / H) - 1, x = 0, y = 0;
    for (; n < limit && x * x + y * y < 4; n++) {
        T next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    out[py * W + px] = n;
}

int main() {
    int *out = zeros<int>(W * H);
    escape<float><<<dim3(W / 16, H / 16), dim3(16, 16)>>>(out, 256);
    report("square", out, W * H);
    escape<float><<<dim3(W / 32, H / 32), dim3(32, 32)>>>(out, 256);
    report("large", out, W * H);
    escape<float><<<dim3(W / 4, H / 2), dim3(4, 2)>>>(out, 256);
    report("quarter warp", out, W * H);
    escape<double><<<dim3(W / 16, H / 16), dim3(16, 16)>>>(out, 256);
    report("double", out, W * H);
}
