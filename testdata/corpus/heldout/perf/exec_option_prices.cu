// Pricing options: what do exact single precision, the fast intrinsics and double precision cost?
#include "../../common.cuh"

constexpr int N = 1 << 18, TERMS = 8;

template <bool FAST, class T>
__device__ T exponential(T x) { return FAST ? (T)__expf(x) : exp(x); }

template <bool FAST, class T>
__device__ T quotient(T a, T b) { return FAST ? (T)__fdividef(a, b) : a / b; }

// A logistic curve stands in for the normal distribution.
template <bool FAST, class T>
__device__ T cumulative(T d) { return quotient<FAST>((T)1, 1 + exponential<FAST>(-d * ((T)1.5976 + (T)0.0706 * d * d))); }

template <class T, bool FAST>
__global__ void price(const float *in, float *out, int terms) {
    T spot = 20 + 10 * in[thread_index()], sum = 0;
    for (int i = 1; i <= terms; i++) {
        T years = i * (T)0.25, strike = 22 + years, spread = (T)0.3 * (FAST ? years * rsqrtf(years) : sqrt(years));
        T ratio = quotient<FAST>(spot, strike);
        T d = quotient<FAST>((FAST ? (T)__logf(ratio) : log(ratio)) + (T)0.065 * years, spread);
        sum += spot * cumulative<FAST>(d) - strike * exponential<FAST>((T)-0.02 * years) * cumulative<FAST>(d - spread);
    }
    out[thread_index()] = sum;
}

int main() {
    float *in = fractions(N), *out = zeros<float>(N);
    price<float, false><<<N / 128, 128>>>(in, out, TERMS);
    report("float", out, N);
    price<float, true><<<N / 128, 128>>>(in, out, TERMS);
    report("fast", out, N);
    price<double, false><<<N / 128, 128>>>(in, out, TERMS);
    report("double", out, N);
}
