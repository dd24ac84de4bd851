// A variable that only some threads set is written out.
__global__ void sign(int* out) {
    int s;
    if (threadIdx.x > 3) s = 1;
    out[threadIdx.x] = s; // expect: uninitialized
}
int main() {
    int* out;
    cudaMalloc(&out, 256);
    sign<<<1, 32>>>(out);
    cudaDeviceSynchronize();
}
