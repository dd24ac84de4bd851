// Integer mixing in 32 and 64 bits.
// launch: grid=2048 block=256 args=u32[524288],out:u32[524288],i32:32
__global__ void bench(GLOBAL const unsigned* in, GLOBAL unsigned* out, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned h = in[i];
    unsigned long state = h;
    for (int r = 0; r < rounds; r++) {
        state = state * 6364136223846793005ul + 2 * r + 1;
        h = (h ^ h >> 15) * 0x2c1b3c6du + (unsigned)(state >> 33);
        h = (h << 13 | h >> 19) + h % 1021;
    }
    out[i] = h >> 8;
}
