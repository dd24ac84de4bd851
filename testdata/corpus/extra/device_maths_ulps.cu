// Each single-precision function stays within the error that CUDA documents for it.
#include <math.h>
#include <stdio.h>

#define FUNCTIONS(X) \
    X(exp, -103, 88, 2) X(exp2, -149, 127, 2) X(exp10, -44, 38, 2) X(expm1, -2, 20, 1) \
    X(log, 1e-3, 4, 1) X(log2, 1e-3, 4, 1) X(log10, 1e-3, 4, 2) X(log1p, -0.99, 9, 1) \
    X(sin, -2e5, 2e5, 2) X(cos, -40, 40, 2) X(tan, -40, 40, 4) X(asin, -1, 1, 2) X(acos, -1, 1, 2) X(atan, -9, 9, 2) \
    X(sinh, -9, 9, 3) X(cosh, -9, 9, 2) X(tanh, -3, 3, 2) X(asinh, -9, 9, 3) X(acosh, 1, 9, 4) X(atanh, -0.99, 0.99, 3) \
    X(sqrt, 0, 1e9, 0) X(cbrt, -99, 99, 1) X(erf, -4, 4, 2) X(erfc, -4, 9, 4) X(tgamma, 0.1, 30, 5)

const int samples = 2048;

#define WRAP(name, low, high, ulps) __global__ void try_##name(const float* x, float* y) { int i = blockIdx.x * 256 + threadIdx.x; y[i] = name##f(x[i]); }
FUNCTIONS(WRAP)

static void judge(const char* name, void (*kernel)(const float*, float*), double (*exact)(double), double low, double high, int allowed) {
    float *x, *y;
    cudaMallocManaged(&x, samples * sizeof *x); cudaMallocManaged(&y, samples * sizeof *y);
    for (int i = 0; i < samples; i++) x[i] = low + (high - low) * drand48();
    kernel<<<samples / 256, 256>>>(x, y);
    cudaDeviceSynchronize();
    int worst = 0;
    for (int i = 0; i < samples; i++) {
        union { float f; int bits; } got = {y[i]}, want = {(float)exact(x[i])};
        worst = max(worst, abs(got.bits - want.bits));
    }
    if (worst <= allowed) printf("%s is within %d\n", name, allowed);
    else printf("%s is %d off\n", name, worst);
    cudaFree(x); cudaFree(y);
}

__global__ void others(float x, double y) {
    int e, q;
    float s, c, whole;
    sincospif(x, &s, &c);
    printf("%g %g %g %g %g\n", s, c, rsqrtf(x), rcbrtf(x), powf(x, 2.5f));
    printf("%g %g %g %g %g\n", erfinvf(x), erfcinvf(x), erfcxf(30 * x), normcdff(x), normcdfinvf(x));
    printf("%g %g %g %g %g %g\n", j0f(x), j1f(x), jnf(3, x), y0f(x), y1f(x), ynf(2, x));
    printf("%g %g %g %g\n", cyl_bessel_i0f(x), cyl_bessel_i1f(x), cyl_bessel_i0(y), cyl_bessel_i1(y));
    float v[3] = {x, 2, 3};
    printf("%g %g %g %g %g\n", norm3df(x, 2, 3), rnorm4df(x, 1, 2, 3), rhypotf(x, 4), normf(3, v), rnormf(3, v));
    float fraction = frexpf(1000 * x, &e), rest = remquof(100 * x, 7, &q), part = modff(-10.5f * x, &whole);
    printf("%g %d %g %d %g %g\n", fraction, e, rest, q & 7, part, whole);
    printf("%a %a %g %d %g\n", nextafterf(x, 1), ldexpf(x, -140), logbf(x), ilogb(y), scalbln(y, 3));
    printf("%g %g %g %ld %lld %g\n", roundf(-2.5f), rintf(2.5f), round(0.49999999999999994), lroundf(7.5f), llrint(y), fdim(y, 1.0));
    printf("%g %g %g %g\n", lgamma(y), fmod(y, -3.0), remainder(y, 4.0), atan2(-0.0, -y));
    printf("%g %g %g %g %g\n", logf(0 * x), expf(400 * x), powf(-8, x), powf(-2, 3), tanhf(100 * x));
    printf("%g %g %g %g\n", __expf(x), __log2f(x), __powf(x, 3), __fdividef(1, x));
}

int main() {
    srand48(1);
#define JUDGE(name, low, high, ulps) judge(#name, try_##name, name, low, high, ulps);
    FUNCTIONS(JUDGE)
    others<<<1, 1>>>(0.3f, 10.5);
    cudaDeviceSynchronize();
}
