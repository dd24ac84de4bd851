// Atomics count into memory that was never cleared.
__global__ void count(int* out) {
    atomicAdd(out + threadIdx.x % 4, 1); // expect: uninitialized
}
int main() {
    int* out;
    cudaMalloc(&out, 256);
    count<<<2, 32>>>(out);
    cudaDeviceSynchronize();
}
