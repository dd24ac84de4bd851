// One path returns without releasing the lock.
__device__ int lock;
__global__ void add(int* out) {
    while (atomicCAS(&lock, 0, 1) != 0) {} // expect: barrier
    if (blockIdx.x == 2) return;
    atomicExch(&lock, 0);
}
int main() {
    int* out;
    cudaMalloc(&out, 256);
    add<<<8, 2>>>(out);
    cudaDeviceSynchronize();
}
