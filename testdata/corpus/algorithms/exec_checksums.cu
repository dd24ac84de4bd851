// Is a CRC quicker by bits, or by a table in global, shared or constant memory?
#include "../common.cuh"

__constant__ unsigned constant_table[256];

template <int WHERE>
__global__ void crc(const unsigned *in, const unsigned *table, unsigned *out, int words) {
    __shared__ unsigned shared_table[256];
    if (WHERE == 2) {
        shared_table[threadIdx.x] = table[threadIdx.x];
        __syncthreads();
    }
    unsigned sum = ~0u;
    for (int w = 0; w < words; w++) {
        sum ^= in[w * gridDim.x * blockDim.x + thread_index()];
        if (WHERE == 0)
            for (int bit = 0; bit < 32; bit++) sum = sum >> 1 ^ (sum & 1 ? 0xedb88320u : 0);
        else
            for (int byte = 0; byte < 4; byte++)
                sum = sum >> 8 ^ (WHERE == 1 ? table[sum & 255] : WHERE == 2 ? shared_table[sum & 255] : constant_table[sum & 255]);
    }
    out[thread_index()] = sum;
}

__global__ void adler(const unsigned char *in, unsigned *out, int bytes) {
    unsigned a = 1, b = 0;
    for (int i = 0; i < bytes; i++) {
        a = (a + in[i * gridDim.x * blockDim.x + thread_index()]) % 65521;
        b = (b + a) % 65521;
    }
    out[thread_index()] = b << 16 | a;
}

int main() {
    const int threads = 528 * 256, words = 24;
    unsigned *in = randoms<unsigned>(threads * words, ~0u), *table = randoms<unsigned>(256, ~0u), *out = zeros<unsigned>(threads);
    cudaMemcpyToSymbol(constant_table, table, 1024, 0, cudaMemcpyDeviceToDevice);
    crc<0><<<528, 256>>>(in, table, out, words);
    crc<1><<<528, 256>>>(in, table, out, words);
    crc<2><<<528, 256>>>(in, table, out, words);
    crc<3><<<528, 256>>>(in, table, out, words / 4);
    report("crc", out, threads);
    adler<<<528, 256>>>((unsigned char *)in, out, 4 * words);
    report("adler", out, threads);
}
