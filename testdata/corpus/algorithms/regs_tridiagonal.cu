// What does a thread's own tridiagonal solve cost, when its size is or is not a constant?
#include "../common.cuh"

template <int MOST, bool FIXED>
__global__ void thomas(const float *in, float *out, int size) {
    int n = FIXED ? MOST : size, t = thread_index(), threads = gridDim.x * blockDim.x;
    float upper[MOST], right[MOST];
    upper[0] = -0.25f;
    right[0] = in[t] / 4;
    for (int i = 1; i < n; i++) {
        float d = in[i * threads + t], pivot = 1 / (4 + d + upper[i - 1]);
        upper[i] = -pivot;
        right[i] = (d + right[i - 1]) * pivot;
    }
    float x = 0;
    for (int i = n - 1; i >= 0; i--) out[i * threads + t] = x = right[i] - upper[i] * x;
}

int main() {
    const int n = 1 << 22;
    float *in = fractions(n), *out = zeros<float>(n);
    thomas<16, true><<<n / 16 / 128, 128>>>(in, out, 16);
    thomas<16, false><<<n / 16 / 128, 128>>>(in, out, 16);
    thomas<64, true><<<n / 64 / 128, 128>>>(in, out, 64);
    thomas<64, false><<<n / 64 / 128, 128>>>(in, out, 64);
    thomas<256, false><<<n / 256 / 128, 128>>>(in, out, 256);
    report("thomas", out, n);
}
