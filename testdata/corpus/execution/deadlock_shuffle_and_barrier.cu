// Half a warp waits in a shuffle for the half that waits at a barrier.
__global__ void halves(int* out) {
    int v = threadIdx.x;
    if (v < 16) v = __shfl_down_sync(0xffffffff, v, 8); // expect: barrier
    __syncthreads();
    out[threadIdx.x] = v;
}
int main() {
    int* out;
    cudaMalloc(&out, 256);
    halves<<<1, 32>>>(out);
    cudaDeviceSynchronize();
}
