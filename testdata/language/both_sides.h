// Runs test() on the host and then in one device thread. An ordinary C++ compiler
// runs it twice on the host, which is how the expected output was made.
#include <cstdio>
#ifdef __CUDACC__
#define BOTH __host__ __device__
BOTH void test();
__global__ void onDevice() { test(); }
int main() {
    test();
    onDevice<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
#else
#define BOTH
void test();
int main() { test(); test(); }
#endif
