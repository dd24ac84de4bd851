// A histogram and a sum, checked on the host: about a hundred lines with iostream and vector.
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

constexpr int BINS = 16, THREADS = 128;

void check(cudaError_t status, const std::string& what) {
    if (status != cudaSuccess) {
        std::cerr << what << ": " << cudaGetErrorString(status) << std::endl;
        exit(1);
    }
}

template <class T> class DeviceArray {
    T* data_ = nullptr;
    size_t size_;

public:
    explicit DeviceArray(const std::vector<T>& from) : size_(from.size()) {
        check(cudaMalloc(&data_, size_ * sizeof(T)), "allocating");
        check(cudaMemcpy(data_, from.data(), size_ * sizeof(T), cudaMemcpyHostToDevice), "uploading");
    }
    DeviceArray(const DeviceArray&) = delete;
    ~DeviceArray() { cudaFree(data_); }

    T* get() const { return data_; }

    std::vector<T> read() const {
        std::vector<T> to(size_);
        check(cudaMemcpy(to.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost), "downloading");
        return to;
    }
};

__host__ __device__ int binOf(float x) { return min(int(x * BINS), BINS - 1); }

__global__ void histogram(const float* x, int n, int* bins) {
    __shared__ int own[BINS];
    if (threadIdx.x < BINS) own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&own[binOf(x[i])], 1);
    }
    __syncthreads();
    if (threadIdx.x < BINS) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void sum(const float* x, int n, float* partial) {
    __shared__ float cells[THREADS];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    cells[threadIdx.x] = i < n ? x[i] : 0;
    for (int step = THREADS / 2; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) cells[threadIdx.x] += cells[threadIdx.x + step];
    }
    if (threadIdx.x == 0) partial[blockIdx.x] = cells[0];
}

int main() {
    const int n = 4096, blocks = (n + THREADS - 1) / THREADS;
    std::vector<float> x(n);
    std::generate(x.begin(), x.end(), [] {
        float u = rand() / float(RAND_MAX);
        return u * u;
    });

    DeviceArray<float> input(x);
    DeviceArray<int> bins{std::vector<int>(BINS)};
    DeviceArray<float> partial{std::vector<float>(blocks)};
    histogram<<<4, THREADS>>>(input.get(), n, bins.get());
    sum<<<blocks, THREADS>>>(input.get(), n, partial.get());
    check(cudaDeviceSynchronize(), "running");

    std::vector<int> expected(BINS);
    for (float value : x) {
        expected[binOf(value)]++;
    }
    const std::vector<int> counted = bins.read();
    for (int i = 0; i < BINS; i++) {
        std::cout << std::setw(3) << i << std::setw(6) << counted[i] << ' '
                  << std::string(counted[i] / 32, '*') << '\n';
    }

    const std::vector<float> parts = partial.read();
    const double total = std::accumulate(parts.begin(), parts.end(), 0.0);
    const double reference = std::accumulate(x.begin(), x.end(), 0.0);
    std::sort(x.begin(), x.end());
    std::cout << std::fixed << std::setprecision(3) << "mean " << total / n
              << ", median " << x[n / 2] << std::endl;

    const bool right = counted == expected && std::abs(total - reference) < 1e-2;
    std::cout << (right ? "PASSED" : "FAILED") << std::endl;
    return !right;
}
