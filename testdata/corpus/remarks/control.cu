// What becomes of loops and branches, and why.
template <int N>
__global__ void folding(int* io) {
#pragma unroll
    for (int a = 0; a < N; a++)    // expect: fully unrolled, 6 times, because #pragma unroll asks for it
        if (a % 3 == 2) io[a] = 1; // expect: removed, because its condition is known at compile time
    volatile int v;                // expect: nvcc folds nothing through it, but ptxas does
    for (int a = 0; a < N; a++) {
        v = a;
        if (v % 3 == 2) io[a] += 2; // expect: removed, because its condition is known at compile time
    }
    for (int i = 0; i < N; i++)                   // expect: fully unrolled, 6 times, because the count is known
        for (int j = 0; j < N; j++)               // expect: fully unrolled, 6 times
            if ((i + j) % 3 == 2) io[i * N + j]++; // expect: removed, because its condition is known at compile time
#pragma unroll 1
    for (int a = 0; a < N; a++)    // expect: #pragma unroll 1 forbids it
        if (a % 3 == 2) io[a] *= 3; // expect: follows the counter of the loop at line 16
    if (N > 100) io[0] = 0;        // expect: its condition is a constant
    for (int a = N; a < 3; a++) io[a] = 0; // expect: The loop is removed
}
template __global__ void folding<6>(int*);

__global__ void counts(float* io, int n) {
    float x = io[0];
    for (int i = 0; i < n; i++) x = x * x + 1;                  // expect: 16 times (4 in the PTX; ptxas does the rest), with a second loop
    for (int i = 0; i < 1000; i++) x = x * io[i] + 1;           // expect: all 1000 iterations would be about 6000 operations, and nvcc allows it 405
    for (int i = threadIdx.x; i < n; i += blockDim.x) io[i] = x; // expect: stepped in unsigned arithmetic
    int stride = blockDim.x;
    for (int i = threadIdx.x; i < n; i += stride) io[i] += x; // expect: unrolled 4 times
    for (int i = 0; i < (n & 7); i++) io[i] *= x;              // expect: it runs at most 7 times
    for (int i = 0; i < n; i++) { if (io[i] > x) break; io[i] = x; } // expect: more than one way out
    for (int i = 0; i < n; i++) x += i;                        // expect: nothing uses what it computes
}

__global__ void formula(long long* out) {
    long long sum = 0;
    for (int i = 0; i < 1000000; i++) sum += i; // expect: a formula gives its result
    *out = sum;
}

__global__ void bounded(float* io, int n) {
    float a[8];
    for (int i = 0; i < 8; i++) a[i] = io[i];
    for (int i = 0; i < min(n, 8); i++) io[i] = a[7 - i]; // expect: 8 times (the most that it can run)
}

__global__ void flagged(float* io, const float* bias, int n) {
    for (int i = 0; i < n; i++) {
        if (bias) io[i] += bias[i]; // expect: The branch is moved out of its loop
        io[i + n] = 0;
    }
}
