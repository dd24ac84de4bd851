// What does it cost when the lanes of a warp loop for different times?
#include "../common.cuh"

__global__ void collatz(const int *starts, int *out) {
    unsigned long long x = starts[thread_index()] + 1;
    int steps = 0;
    for (; x != 1; steps++) x = x % 2 ? 3 * x + 1 : x / 2;
    out[thread_index()] = steps;
}

__global__ void euclid(const int *starts, int *out) {
    int a = starts[thread_index()] + 1, b = starts[thread_index() + 1] + 1;
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    out[thread_index()] = a;
}

__global__ void is_prime(int *out) {
    int n = 2 * thread_index() + 3, prime = 1;
    for (int d = 3; d * d <= n; d += 2)
        if (n % d == 0) {
            prime = 0;
            break;
        }
    out[thread_index()] = prime;
}

__global__ void triangle(const int *starts, int *out) {
    int i = thread_index(), smaller = 0;
    for (int j = 0; j < i; j++) smaller += starts[j] < starts[i];
    out[i] = smaller;
}

int main() {
    const int n = 1 << 20;
    int *starts = randoms<int>(n + 1, 1000000), *out = zeros<int>(n);
    collatz<<<n / 8 / 256, 256>>>(starts, out);
    report("collatz", out, n / 8);
    euclid<<<n / 256, 256>>>(starts, out);
    report("euclid", out, n);
    is_prime<<<n / 8 / 256, 256>>>(out);
    report("primes", out, n / 8);
    triangle<<<48, 128>>>(starts, out);
    report("triangle", out, 48 * 128);
}
