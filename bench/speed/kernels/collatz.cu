// Nested loops and branches that differ from lane to lane.
// launch: grid=1024 block=128 args=u32[131072],out:u32[131072]
__global__ void bench(GLOBAL const unsigned* in, GLOBAL unsigned* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned steps = 0;
    for (unsigned start = in[i] % 5000 + 1, left = in[i] >> 30; left < 4; left++, start += 7)
        for (unsigned n = start; n != 1; steps++) {
            if (n % 2 == 0) n /= 2;
            else n = 3 * n + 1;
        }
    out[i] = steps;
}
