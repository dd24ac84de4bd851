// How do ways of counting a word in a text compare?
#include "../common.cuh"

__global__ void match_each(const char *text, const char *word, int length, int *count) {
    int i = thread_index(), k = 0;
    while (k < length && text[i + k] == word[k]) k++;
    if (k == length) atomicAdd(count, 1);
}

__global__ void match_chunks(const char *text, const char *word, int length, int *count, int each) {
    int found = 0;
    for (int i = thread_index() * each; i < (thread_index() + 1) * each; i++) {
        int k = 0;
        while (k < length && text[i + k] == word[k]) k++;
        found += k == length;
    }
    if (found) atomicAdd(count, found);
}

__global__ void match_words(const uint2 *text, unsigned word, int *count) {
    uint2 low = text[thread_index()];
    unsigned high = text[thread_index() + 1].x;
    int found = 0;
    for (int k = 0; k < 32; k += 8) found += (__funnelshift_r(low.x, low.y, k) == word) + (__funnelshift_r(low.y, high, k) == word);
    found = __syncthreads_count(found);
    if (threadIdx.x == 0) atomicAdd(count, found);
}

__global__ void automaton(const char *text, const int *moves, int *count, int each) {
    int state = 0, found = 0;
    for (int i = 0; i < each; i++) {
        state = moves[state * 4 + text[thread_index() * each + i]];
        found += state == 7;
    }
    atomicAdd(count, found);
}

int main() {
    const int n = 1 << 22;
    char *text = randoms<char>(n + 16, 4), *word = randoms<char>(6, 4);
    int *counts = zeros<int>(4), *moves = randoms<int>(256, 64);
    match_each<<<n / 256, 256>>>(text, word, 6, counts);
    match_chunks<<<n / 32 / 256, 256>>>(text, word, 6, counts + 1, 32);
    match_words<<<n / 8 / 256, 256>>>((uint2 *)text, 0x01020300, counts + 2);
    automaton<<<n / 64 / 256, 256>>>(text, moves, counts + 3, 64);
    report("counts", counts, 4);
}
