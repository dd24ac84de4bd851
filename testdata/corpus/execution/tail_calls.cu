// Functions that call themselves only at their end give the same results on the device, as loops, as on the host.
#include <cstdio>
#define BOTH __host__ __device__
struct Pair { int a, b; };

BOTH unsigned long long factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
BOTH int triangle(int n) { if (n == 0) return 7; return triangle(n - 1) + n; }
BOTH int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
BOTH int steps(unsigned n) { return n == 1 ? 0 : n % 2 ? 1 + steps(3 * n + 1) : 1 + steps(n / 2); }
BOTH int search(int key, int low, int high) {
    if (low >= high) return low;
    int middle = (low + high) / 2;
    if (middle * 3 < key) return search(key, middle + 1, high);
    return search(key, low, middle);
}
BOTH unsigned power(unsigned x, int n) { return n == 0 ? 1 : n % 2 ? x * power(x, n - 1) : power(x * x, n / 2); }
BOTH int parity(int n) { return n ? parity(n >> 1) ^ (n & 1) : 0; }
BOTH void count(int* total, int n) { if (n == 0) return; *total += n; count(total, n - 1); }
BOTH Pair fibonacci(Pair p, int n) { return n == 0 ? p : fibonacci({p.b, (p.a + p.b) % 1000}, n - 1); }
// These must stay recursive.
BOTH int alternate(int n) { return n == 0 ? 3 : n - alternate(n - 1); }
BOTH int mixed(int n) { return n == 0 ? 1 : n % 2 ? 2 * mixed(n - 1) : 5 + mixed(n - 1); }
BOTH int twice(int n) { if (n == 0) return 1; int x = twice(n - 1); return x + x; }
BOTH int ignored(int n) { if (n == 0) return 9; ignored(n - 1); return n; }
BOTH int chain(const int* outer, int n) { int mine = *outer + n; return n == 0 ? *outer : chain(&mine, n - 1); }
BOTH void after(int* total, int n) { if (n == 0) return; after(total, n - 1); *total = *total * 3 + n; }

constexpr int RESULTS = 15;

BOTH void work(int t, int* out) {
    int n = t % 12, i = 0;
    out[i++] = factorial(n) % 1009, out[i++] = triangle(n), out[i++] = gcd(t + 30, n * 6), out[i++] = steps(1 + t % 6);
    out[i++] = search(t, 0, 40), out[i++] = power(3, t), out[i++] = parity(t), out[i] = 0, count(&out[i++], n);
    out[i++] = fibonacci({0, 1}, n).a, out[i++] = alternate(n), out[i++] = mixed(n), out[i++] = twice(n), out[i++] = ignored(n);
    out[i++] = chain(&t, n), out[i] = 0, after(&out[i++], n);
}

__global__ void all(int* out) { work(threadIdx.x, out + threadIdx.x * RESULTS); }

int main() {
    int *out, want[RESULTS];
    cudaMallocManaged(&out, 64 * sizeof want);
    all<<<1, 64>>>(out);
    cudaDeviceSynchronize();
    for (int t = 0; t < 64; t++) {
        work(t, want);
        for (int i = 0; i < RESULTS; i++)
            if (out[t * RESULTS + i] != want[i]) return printf("result %d of thread %d is %d, not %d\n", i, t, out[t * RESULTS + i], want[i]);
    }
}
