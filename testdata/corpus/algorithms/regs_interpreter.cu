// What does a small machine's stack or register file cost, indexed alike or differently by each lane?
#include "../common.cuh"

template <int SLOTS, bool SAME_PROGRAM>
__global__ void interpret(const int *code, float *out, int length) {
    float slot[SLOTS];
    for (int i = 0; i < SLOTS; i++) slot[i] = (thread_index() + i) % 8;
    for (int pc = 0; pc < length; pc++) {
        int word = code[SAME_PROGRAM ? pc : pc * 32 + threadIdx.x % 32];
        float a = slot[word % SLOTS], b = slot[(word >> 6) % SLOTS], result;
        switch (word >> 18 & 3) {
        case 0: result = (a + b) / 2; break;
        case 1: result = fabsf(a - b); break;
        case 2: result = fmaxf(a, b); break;
        default: result = a / 2 + 1;
        }
        slot[(word >> 12) % SLOTS] = result;
    }
    out[thread_index()] = slot[0] + slot[1];
}

int main() {
    int *code = randoms<int>(32 * 128, 1 << 20);
    float *out = zeros<float>(528 * 256);
    interpret<4, true><<<528, 256>>>(code, out, 96);
    interpret<16, true><<<528, 256>>>(code, out, 96);
    interpret<16, false><<<528, 256>>>(code, out, 32);
    interpret<64, true><<<528, 256>>>(code, out, 96);
    report("interpret", out, 528 * 256);
}
