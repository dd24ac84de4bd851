// Does a median filter's window stay in registers?
#include "../common.cuh"

template <int RADIUS, bool NETWORK>
__global__ void median(const float *in, float *out, int width) {
    constexpr int SIDE = 2 * RADIUS + 1, N = SIDE * SIDE;
    int x = thread_index(), y = blockIdx.y;
    float w[N];
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++) w[j * SIDE + i] = in[(y + j) * width + x + i];
    if (NETWORK) {
#pragma unroll
        for (int i = 0; i <= N / 2; i++)
#pragma unroll
            for (int j = i + 1; j < N; j++) {
                float low = fminf(w[i], w[j]);
                w[j] = fmaxf(w[i], w[j]);
                w[i] = low;
            }
    } else {
        for (int i = 1; i < N; i++) {
            float key = w[i];
            int j = i - 1;
            for (; j >= 0 && w[j] > key; j--) w[j + 1] = w[j];
            w[j + 1] = key;
        }
    }
    out[y * width + x] = w[N / 2];
}

int main() {
    const int width = 1024;
    float *in = fractions(width * 1040), *out = zeros<float>(width * 1024);
    median<1, true><<<dim3(4, 1024), 256>>>(in, out, width);
    median<1, false><<<dim3(4, 1024), 256>>>(in, out, width);
    median<2, true><<<dim3(4, 512), 256>>>(in, out, width);
    median<2, false><<<dim3(4, 128), 256>>>(in, out, width);
    median<3, true><<<dim3(4, 128), 256>>>(in, out, width);
    report("median", out, width * 1024);
}
