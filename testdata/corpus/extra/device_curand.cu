// cuRAND's generators give cuRAND's numbers.
#include <curand.h>
#include <curand_kernel.h>
#include <stdio.h>

template <class State> __global__ void draw(unsigned long long seed) {
    for (int sequence = 0; sequence < 3000; sequence = sequence * 50 + 1) {
        State s;
        curand_init(seed, sequence, 3 * sequence, &s);
        printf("%u", curand(&s));
        printf(" %.6f", curand_uniform(&s));
        printf(" %.6f", curand_uniform_double(&s));
        for (int i = 0; i < 3; i++) printf(" %.4f", curand_normal(&s));
        for (int i = 0; i < 2; i++) printf(" %.4f", curand_normal_double(&s));
        printf(" %.4f", curand_log_normal(&s, 1, 0.5));
        skipahead(77, &s);
        printf(" %u", curand(&s));
        printf(" %u\n", curand_poisson(&s, 5.0));
    }
}
__global__ void wide() {
    curandStatePhilox4_32_10_t s;
    curand_init(9, 2, 1, &s);
    uint4 r = curand4(&s);
    float4 u = curand_uniform4(&s), n = curand_normal4(&s);
    printf("%u %u %.6f %.6f %.4f %.4f\n", r.x, r.w, u.x, u.w, n.y, n.z);
}

int main() {
    draw<curandState><<<1, 1>>>(1234);
    draw<curandStatePhilox4_32_10_t><<<1, 1>>>(1ULL << 40 | 5);
    draw<curandStateMRG32k3a><<<1, 1>>>(1234);
    wide<<<1, 1>>>();
    cudaDeviceSynchronize();

    const int n = 10000;
    float* x;
    double* y;
    cudaMallocManaged(&x, n * sizeof *x); cudaMallocManaged(&y, n * sizeof *y);
    curandGenerator_t g;
    curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT);
    curandSetPseudoRandomGeneratorSeed(g, 42ULL);
    auto show = [](auto* v) { cudaDeviceSynchronize(); printf("%.5f %.5f %.5f %.5f %.5f\n", v[0], v[1], v[2], v[4096], v[n - 1]); };
    curandGenerateUniform(g, x, n); show(x);
    curandGenerateUniform(g, x, n); show(x);
    curandGenerateNormal(g, x, n, 1, 2); show(x);
    curandGenerateUniformDouble(g, y, n); show(y);
    curandGenerateNormalDouble(g, y, n, 0, 1); show(y);
    curandGenerateLogNormal(g, x, n, 0, 1); show(x);
    curandDestroyGenerator(g);
}
