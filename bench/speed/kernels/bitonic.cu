// A bitonic sort of each block's keys in shared memory.
// launch: grid=2048 block=256 args=u32[524288],out:u32[524288]
__global__ void bench(GLOBAL const unsigned* in, GLOBAL unsigned* out) {
    __shared__ unsigned keys[256];
    unsigned t = threadIdx.x, i = blockIdx.x * 256 + t;
    keys[t] = in[i] >> 8;
    __syncthreads();
    for (unsigned size = 2; size <= blockDim.x; size *= 2)
        for (unsigned gap = size / 2; gap > 0; gap /= 2) {
            unsigned other = t ^ gap;
            if (other > t) {
                unsigned a = keys[t], b = keys[other];
                if ((a > b) == ((t & size) == 0)) keys[t] = b, keys[other] = a;
            }
            __syncthreads();
        }
    out[i] = keys[t] * (t % 7);
}
