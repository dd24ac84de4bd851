// What do real calls cost, against a loop with its own stack?
#include "../common.cuh"

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__global__ void by_recursion(int *out, int n) { out[thread_index()] = fibonacci(n + blockIdx.x % 2); }

__global__ void by_stack(int *out, int n) {
    int stack[24], top = 0, sum = 0;
    stack[top++] = n + blockIdx.x % 2;
    while (top > 0) {
        int k = stack[--top];
        if (k < 2) {
            sum += k;
        } else {
            stack[top++] = k - 1;
            stack[top++] = k - 2;
        }
    }
    out[thread_index()] = sum;
}

__device__ __noinline__ unsigned called(unsigned x) { return scramble(x) + 1; }

template <bool CALL>
__global__ void hashing(int *out, int rounds) {
    unsigned x = thread_index();
    for (int r = 0; r < rounds; r++) x = CALL ? called(x) : scramble(x) + 1;
    out[thread_index()] = x >> 20;
}

int main() {
    int *out = zeros<int>(528 * 256);
    by_recursion<<<528, 256>>>(out, 9);
    by_stack<<<528, 256>>>(out, 9);
    report("fibonacci", out, 528 * 256);
    hashing<true><<<528, 256>>>(out, 256);
    hashing<false><<<528, 256>>>(out, 256);
    report("hashing", out, 528 * 256);
}
