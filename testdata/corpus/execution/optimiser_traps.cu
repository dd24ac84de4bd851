// Right programs that invite a wrong step of the optimiser.
#include <cassert>

// Once the pointers are resolved, one inlined copy of apply runs inside another.
__host__ __device__ int apply(int (*f)(int), int n) {
    char own[100];
    for (int i = 0; i < 100; i++) own[i] = i + n;
    int result = f(n + 1);
    return result + own[n];
}
__host__ __device__ int same(int n) { return n; }
__host__ __device__ int applySame(int n) { return apply(same, n); }

// The first tests of this loop are known at compile time, and the later ones are not.
__device__ int atLeastFour(int n) {
    int i = 0, product = 1;
    do product *= ++i;
    while (i < 4 ? true : i < n);
    return product;
}

// Each sum fits an int, but the two constants together do not.
__device__ int farAndBack(const int *p, int low) { return (p - 2000000000)[low + 2000000000 + 2000000000]; }

__global__ void traps(const int *p, int three, int low) {
    assert(apply(applySame, three) == 19);
    assert(atLeastFour(three) == 24 && atLeastFour(three + 2) == 120);
    assert(farAndBack(p, low) == 7);
}

int main(int argc, char **) {
    int *p;
    cudaMallocManaged(&p, sizeof *p);
    *p = 7;
    traps<<<1, 1>>>(p, 3, -2000000000);
    assert(apply(applySame, argc + 2) == 19);
    return cudaDeviceSynchronize();
}
