// When does an element-wise function cost more than its memory traffic?
#include "../common.cuh"

template <int KIND, class T>
__global__ void activate(const T *in, T *out, int rounds) {
    T x = in[thread_index()];
    for (int r = 0; r < rounds; r++) {
        if (KIND == 0) x = max(x * (T)0.9 - (T)0.01, (T)0);
        if (KIND == 1) x = 1 / (1 + exp(-x));
        if (KIND == 2) x = (T)0.5 * x * (1 + tanh((T)0.79788 * (x + (T)0.044715 * x * x * x))) + (T)0.3;
        if (KIND == 3) x = log(1 + exp(x)) * (T)0.5;
        if (KIND == 4) x = sin(x) + cos(x) * (T)0.5;
        if (KIND == 5) x = atan2(x, (T)0.7) + sqrt(x);
    }
    out[thread_index()] = x;
}

int main() {
    const int n = 1 << 21;
    float *in = fractions(n), *out = zeros<float>(n);
    activate<0><<<n / 256, 256>>>(in, out, 6);
    activate<1><<<n / 256, 256>>>(in, out, 6);
    activate<2><<<n / 256, 256>>>(in, out, 6);
    activate<3><<<n / 256, 256>>>(in, out, 6);
    activate<4><<<n / 256, 256>>>(in, out, 4);
    activate<5><<<n / 256, 256>>>(in, out, 4);
    report("float", out, n);
    double *wide = randoms<double>(n / 4, 1024, 1.0 / 1024), *wide_out = zeros<double>(n / 4);
    activate<1><<<n / 1024, 256>>>(wide, wide_out, 8);
    activate<4><<<n / 1024, 256>>>(wide, wide_out, 8);
    report("double", wide_out, n / 4);
}
