// A Hillis-Steele scan in each block of 1,024 threads.
// launch: grid=4096 block=1024 args=u32[4194304],out:u32[4194304]
__global__ void bench(GLOBAL const unsigned* in, GLOBAL unsigned* out) {
    __shared__ unsigned sums[1024];
    unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    sums[t] = in[i] & 1023;
    __syncthreads();
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        unsigned before = t >= step ? sums[t - step] : 0;
        __syncthreads();
        sums[t] += before;
        __syncthreads();
    }
    out[i] = sums[t];
}
