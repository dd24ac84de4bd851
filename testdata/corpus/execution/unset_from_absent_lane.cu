// A reduction adds in what it shuffles from lanes that have exited.
__global__ void sum(int* out, int n) {
    if (threadIdx.x >= n) return;
    int v = threadIdx.x;
    for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d); // expect: uninitialized
    if (threadIdx.x == 0) *out = v;
}
int main() {
    int* out;
    cudaMalloc(&out, 256);
    sum<<<1, 32>>>(out, 20);
    cudaDeviceSynchronize();
}
