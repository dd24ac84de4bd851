// Two threads free one block of the heap.
__global__ void share(int* out) {
    __shared__ int* block;
    if (threadIdx.x == 0) block = (int*)malloc(16);
    __syncthreads();
    free(block); // expect: invalid-pointer
}
int main() {
    int* out;
    cudaMalloc(&out, 256);
    share<<<1, 2>>>(out);
    cudaDeviceSynchronize();
}
