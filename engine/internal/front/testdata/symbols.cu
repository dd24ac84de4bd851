// Kernels whose symbols, as nvcc 13.0 gave them, are in symbols.txt.
#include <cuda_fp16.h>
struct Pair { float a, b; enum Mode { fast }; struct Inner {}; };
template <class T, int N> struct Box { T v[N]; struct Lid {}; };
typedef struct { int x; } Named;
enum class Level : char { low = -3 };
namespace outer { struct Thing {}; template <class T> struct Holder {}; namespace inner {
__global__ void nested(Thing, Thing*, Holder<Thing>, Holder<Holder<int>>*) {}
} }
__device__ float square(float x) { return x * x; }

__global__ void none() {}
extern "C" __global__ void plain(int) {}
__global__ void scalars(bool, char, signed char, unsigned char, short, unsigned short, unsigned, long, size_t, long long, unsigned long long, double) {}
__global__ void pointers(const float* __restrict__, const float*, float*, float**, const volatile int*, void*, const int) {}
__global__ void classes(Pair, Pair*, const Pair*, Pair::Mode, Pair::Inner, Named, Level, float4*, __half*, __half2) {}
__global__ void declarators(int (*)[4][8], float (*)(float), float (*)(float), int Pair::*, const int (*)[2], decltype(nullptr)) {}
__global__ void boxes(Box<int, 2>, Box<int, 3>, Box<int, 2>::Lid, Box<Box<int, 2>, 1>*) {}

template <class T> __global__ void typed(const T*, T*, T, int) {}
template __global__ void typed(const float*, float*, float, int);
template __global__ void typed(const Pair*, Pair*, Pair, int);
template <int N, bool B, unsigned U, Level L, long M> __global__ void valued(float*) {}
template __global__ void valued<-8, true, 256, Level::low, 5>(float*);
template <class T, class U> __global__ void applied(outer::Holder<T>, outer::Holder<U>*, U (*)(T)) {}
template __global__ void applied(outer::Holder<int>, outer::Holder<Pair>*, Pair (*)(int));
template <class... Ts> __global__ void packed(int, Ts...) {}
template __global__ void packed(int, float, char*);
template __global__ void packed(int);
template <float (*F)(float)> __global__ void pointed(float*) {}
template __global__ void pointed<square>(float*);
template <template <class> class H> __global__ void higher(H<int>) {}
template __global__ void higher(outer::Holder<int>);
template <class T, int N> __global__ void sized(Box<T, N>, T (*)[N]) {}
template __global__ void sized(Box<char, 7>, char (*)[7]);

template <class F> __global__ void run(F) {}
void host(int) {
    run<<<1, 1>>>([] __device__(int) {});
    run<<<1, 1>>>([] __device__(float, Pair) {});
    run<<<1, 1>>>([] __device__(int) {});
}
