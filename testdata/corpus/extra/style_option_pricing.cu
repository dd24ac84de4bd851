// Monte Carlo pricing, as a finance course writes it.
#include <stdio.h>
#include <vector>
#include <time.h>
#include <math.h>
#include <iostream>
#include <stdexcept>
#include <algorithm>
#include <cuda_runtime.h>
#include <curand_kernel.h>
#include <curand.h>
using namespace std;

template <class T> class dev_array {
public:
    explicit dev_array() : start_(0), end_(0) {}
    explicit dev_array(size_t size) { allocate(size); }
    ~dev_array() { free(); }
    size_t getSize() const { return end_ - start_; }
    T* getData() { return start_; }
    void get(T* dest, size_t size) {
        size_t min = std::min(size, getSize());
        if (cudaMemcpy(dest, start_, min * sizeof(T), cudaMemcpyDeviceToHost) != cudaSuccess) throw std::runtime_error("failed to copy to host memory");
    }
private:
    void allocate(size_t size) { if (cudaMalloc((void**)&start_, size * sizeof(T)) != cudaSuccess) throw std::runtime_error("failed"); end_ = start_ + size; }
    void free() { if (start_ != 0) { cudaFree(start_); start_ = end_ = 0; } }
    T *start_, *end_;
};

struct Option { enum Kind : char { Call = 'C', Put = 'P' } kind; double strike; };
template <typename Real> __device__ inline Real cnd(Real d);
template <> __device__ inline float cnd<float>(float d) { return normcdff(d); }
template <> __device__ inline double cnd<double>(double d) { return 0.5 * erfc(-d * M_SQRT1_2); }
template <typename Real> __global__ void closedForm(Real* price, Real S, Real K, Real r, Real v, Real T) {
    Real d1 = (log(S / K) + (r + v * v / 2) * T) / (v * sqrt(T)), d2 = d1 - v * sqrt(T);
    *price = S * cnd(d1) - K * exp(-r * T) * cnd<Real>(d2);
}
template __global__ void closedForm<double>(double*, double, double, double, double, double);

__global__ void mc_kernel(float* d_s, Option option, float S0, float sigma, float r, float dt, const float* normals, unsigned steps) {
    const unsigned s_idx = threadIdx.x + blockIdx.x * blockDim.x;
    float s = S0;
    unsigned n = 0;
    do { s += r * s * dt + sigma * s * normals[s_idx * steps + n]; } while (++n < steps && s > 80);
    double payoff = option.kind == Option::Call ? s - option.strike : option.strike - s;
    d_s[s_idx] = exp(-r) * (payoff > 0.0 ? payoff : 0.0);
}
__global__ void setup(curandState_t* states) { curand_init(1234, threadIdx.x, 0, states + threadIdx.x); }
__global__ void pi(curandState* states, unsigned* hits) {
    curandState local = states[threadIdx.x];
    for (int i = 0; i < 100; i++) { float x = curand_uniform(&local), y = curand_uniform(&local); if (hypotf(x, y) <= 1) atomicAdd(hits, 1); }
    states[threadIdx.x] = local;
}

int main() {
    try {
        const size_t paths = 256, steps = 16;
        vector<float> s(paths);
        dev_array<float> d_s(paths), normals(paths * steps);
        curandGenerator_t generator;
        curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_MTGP32);
        curandSetPseudoRandomGeneratorSeed(generator, 1234ULL);
        curandGenerateNormal(generator, normals.getData(), paths * steps, 0.0f, sqrt(1.0f / steps));
        mc_kernel<<<ceil(float(paths) / 128), 128>>>(d_s.getData(), Option{Option::Call, 100}, 100, 0.2, 0.05, 1.0f / steps, normals.getData(), steps);
        d_s.get(&s[0], paths);
        double mean = 0;
        for (size_t i = 0; i < paths; i++) mean += s[i] / paths;
        dev_array<double> exact(1);
        closedForm<<<1, 1>>>(exact.getData(), 100., 100., .05, .2, 1.);
        double price; exact.get(&price, 1);
        cout << "Closed form: " << price << "\nSimulation agrees: " << boolalpha << (fabs(mean - price) < 4) << "\n";
        curandDestroyGenerator(generator);
        dev_array<curandState> states(64); dev_array<unsigned> hits(1);
        cudaMemset(hits.getData(), 0, 4);
        setup<<<1, 64>>>(states.getData());
        pi<<<1, 64>>>(states.getData(), hits.getData());
        unsigned inside; hits.get(&inside, 1);
        cout << "pi = " << 4. * inside / 6400 << "\n";
    } catch (exception& e) { cout << "exception: " << e.what() << "\n"; }
}
