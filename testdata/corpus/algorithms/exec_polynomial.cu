// How do Horner's chain, several chains and powf compare for a polynomial?
#include "../common.cuh"

template <int CHAINS>
__global__ void horner(const float *in, const float *coefficients, float *out, int degree) {
    int t = thread_index();
    float x[CHAINS], y[CHAINS] = {};
    for (int c = 0; c < CHAINS; c++) x[c] = in[t + c * gridDim.x * blockDim.x];
    for (int k = 0; k < degree; k++) {
        float a = coefficients[k];
        for (int c = 0; c < CHAINS; c++) y[c] = y[c] * x[c] + a;
    }
    for (int c = 0; c < CHAINS; c++) out[t + c * gridDim.x * blockDim.x] = y[c];
}

__global__ void by_powers(const float *in, const float *coefficients, float *out, int degree) {
    int t = thread_index();
    float y = 0;
    for (int k = 0; k < degree; k++) y += coefficients[k] * powf(in[t] + 0.01f, k);
    out[t] = y;
}

__global__ void chebyshev(const float *in, const float *coefficients, float *out, int degree) {
    int t = thread_index();
    float x = in[t], before = 1, now = x, y = 0;
    for (int k = 0; k < degree; k++) {
        y += coefficients[k] * now;
        float next = 2 * x * now - before;
        before = now;
        now = next;
    }
    out[t] = y;
}

int main() {
    const int n = 1 << 19;
    float *in = fractions(n), *coefficients = fractions(512), *out = zeros<float>(n);
    horner<1><<<n / 256, 256>>>(in, coefficients, out, 400);
    horner<4><<<n / 1024, 256>>>(in, coefficients, out, 400);
    horner<16><<<n / 2048, 128>>>(in, coefficients, out, 400);
    report("horner", out, n);
    by_powers<<<n / 256, 256>>>(in, coefficients, out, 12);
    chebyshev<<<n / 256, 256>>>(in, coefficients, out, 200);
    report("chebyshev", out, n);
}
