// A small network as a tutorial builds it: layers behind an interface, and matrices that share their memory.
#include <cassert>
#include <cstring>
#include <exception>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

class NNException : std::exception {
    const char* exception_message;
public:
    NNException(const char* exception_message) : exception_message(exception_message) { }
    virtual const char* what() const throw() { return exception_message; }
    static void throwIfDeviceErrorsOccurred(const char* message) {
        cudaError_t error = cudaGetLastError();
        if (error != cudaSuccess) { std::cerr << error << ": " << message; throw NNException(message); }
    }
};
struct Shape { size_t x, y; Shape(size_t x = 1, size_t y = 1); };
Shape::Shape(size_t x, size_t y) : x(x), y(y) { }

class Matrix {
    bool allocated;
public:
    Shape shape;
    std::shared_ptr<float> data_device, data_host;
    Matrix(size_t x = 1, size_t y = 1) : allocated(false), shape(x, y), data_device(nullptr), data_host(nullptr) { }
    Matrix(Shape s) : Matrix(s.x, s.y) { }
    void allocate(Shape s) {
        if (allocated) return;
        shape = s;
        float* device_memory = nullptr;
        cudaMalloc(&device_memory, bytes());
        NNException::throwIfDeviceErrorsOccurred("Cannot allocate CUDA memory.");
        data_device = std::shared_ptr<float>(device_memory, [&](float* ptr){ cudaFree(ptr); });
        data_host = std::shared_ptr<float>(new float[s.x * s.y], [&](float* ptr){ delete[] ptr; });
        allocated = true;
    }
    size_t bytes() const { return shape.x * shape.y * sizeof(float); }
    void up() { if (!allocated) throw NNException("not allocated"); cudaMemcpy(data_device.get(), data_host.get(), bytes(), cudaMemcpyHostToDevice); }
    void down() { cudaMemcpy(data_host.get(), data_device.get(), bytes(), cudaMemcpyDeviceToHost); }
    float& operator[](const int index) { return data_host.get()[index]; }
};

class Layer {
protected:
    std::string name;
public:
    virtual ~Layer() = 0;
    virtual Matrix& forward(Matrix& A) = 0;
    std::string getName() { return this->name; };
};
inline Layer::~Layer() {}

struct Sigmoid { __device__ float operator()(float x) const { return 1.0f / (1 + exp(-x)); } };
struct ReLU { __device__ float operator()(float x) const { return fmaxf(x, 0); } };
template <class F> __global__ void activate(const float* Z, float* A, int n, F f = F()) { if (threadIdx.x < n) A[threadIdx.x] = f(Z[threadIdx.x]); }
__global__ void linear(float* W, float* A, float* Z, int inner) {
    float z = 0;
    for (int i = 0; i < inner; i++) z += W[threadIdx.y * inner + i] * A[i * blockDim.x + threadIdx.x];
    Z[threadIdx.y * blockDim.x + threadIdx.x] = z;
}

template <class F> class Activation : public Layer {
    Matrix A;
public:
    explicit Activation(std::string name) { this->name = std::move(name); }
    Matrix& forward(Matrix& Z) override {
        A.allocate(Z.shape);
        activate<F><<<1, 64>>>(Z.data_device.get(), A.data_device.get(), Z.shape.x * Z.shape.y);
        return A;
    }
};
class Linear : public Layer {
    const float threshold = 0.5;
    Matrix W, Z;
public:
    Linear(std::string name, Shape shape) {
        Layer::name = name;
        W.allocate(shape);
        static std::default_random_engine generator;
        std::normal_distribution<float> normal(0.0, 1.0);
        for (int i = 0; i < shape.x * shape.y; i++) W[i] = normal(generator) * threshold;
        W.up();
    }
    Matrix& forward(Matrix& A) {
        assert(W.shape.x == A.shape.y);
        Z.allocate({A.shape.x, W.shape.y});
        linear<<<1, dim3(A.shape.x, W.shape.y)>>>(W.data_device.get(), A.data_device.get(), Z.data_device.get(), W.shape.x);
        return Z;
    }
};

int main() {
    std::vector<Layer*> layers = {new Linear("linear_1", Shape(2, 6)), new Activation<ReLU>("relu"), new Linear("linear_2", Shape(6, 1)), new Activation<Sigmoid>("sigmoid")};
    Matrix X(Shape(4, 2));
    try { X.up(); } catch (NNException& e) { std::cout << e.what() << std::endl; }
    X.allocate(X.shape);
    for (int k = 0; k < 8; k++) X[k] = static_cast<float>(rand()) / RAND_MAX - 0.5;
    X.up();
    std::map<std::string, std::vector<float>> seen;
    for (auto layer : layers) {
        X = layer->forward(X);
        X.down();
        seen[layer->getName()].assign(&X[0], &X[0] + 4);
    }
    std::cout.setf(std::ios::fixed, std::ios::floatfield);
    for (std::map<std::string, std::vector<float>>::iterator it = seen.begin(); it != seen.end(); it++) {
        std::cout << std::left << std::setw(10) << (*it).first << std::right;
        for (float v : it->second) std::cout << std::setw(9) << std::setprecision(4) << v;
        std::cout << std::endl;
    }
    for (auto it = layers.rbegin(); it != layers.rend(); it++) delete *it;
}
