// Tangled control flow, recursion and calls through pointers give each lane what the host computes alone.
typedef unsigned (*Step)(unsigned);
__host__ __device__ unsigned twist(unsigned x) { return x * 2654435761u ^ x >> 7; }
__host__ __device__ unsigned fib(unsigned n) {
    unsigned kept[2] = {n, n % 7};
    return kept[1] < 2 ? kept[n & 1] : fib(kept[1] - 1) + fib(kept[1] - 2) + kept[n >> 1 & 1];
}
__host__ __device__ unsigned walk(unsigned seed, int rounds) {
    unsigned a = seed, b = 1, last = 0;
    int i = 0;
    if (seed % 3 == 0) goto middle;
    for (; i < rounds; i++) {
        last = a * 3 + i;
        if (a % 5 == 0) { a += 3; continue; }
        for (unsigned j = 0; j < a % 4; j++) {
            unsigned t = a; a = b + j; b = t;
            if (a % 11 == 0) goto done;
        }
    middle:
        Step step;
        step = a & 2 ? twist : fib;
        a += step(a + b);
        if (a % 13 == 0) break;
    }
done:
    return a ^ b * 31 ^ last * 7 ^ i;
}
__global__ void walks(unsigned* out, int rounds) { out[threadIdx.x] = walk(threadIdx.x * 977, rounds); }
int main() {
    unsigned* out;
    cudaMallocManaged(&out, 200 * sizeof *out);
    walks<<<1, 200>>>(out, 20);
    cudaDeviceSynchronize();
    for (int t = 0; t < 200; t++)
        if (out[t] != walk(t * 977, 20)) return 1;
}
