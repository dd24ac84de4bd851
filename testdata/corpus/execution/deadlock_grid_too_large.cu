// Blocks wait for all the others, but an H100 holds only 264 of this size at once.
__device__ unsigned arrived;
__global__ void gather(int* out) {
    if (threadIdx.x == 0) {
        atomicAdd(&arrived, 1);
        while (atomicAdd(&arrived, 0) < gridDim.x) {} // expect: barrier
    }
}
int main() {
    int* out;
    cudaMalloc(&out, 256);
    gather<<<265, 1024>>>(out);
    cudaDeviceSynchronize();
}
