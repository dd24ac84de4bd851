// Keeping the K smallest values: insertion at a run-time position, or a pass of minima and maxima in registers?
#include "../../common.cuh"

constexpr int THREADS = 1 << 16, LENGTH = 64;

template <int K, bool INSERT>
__global__ void smallest(const float *in, float *out) {
    int t = thread_index();
    float best[K], sum = 0;
    for (int k = 0; k < K; k++) best[k] = 2;
    for (int i = 0; i < LENGTH; i++) {
        float v = in[i * THREADS + t];
        if (INSERT) {
            if (v >= best[K - 1]) continue;
            int k = K - 1;
            for (; k > 0 && best[k - 1] > v; k--) best[k] = best[k - 1];
            best[k] = v;
        } else {
#pragma unroll
            for (int k = 0; k < K; k++) {
                float low = fminf(best[k], v);
                v = fmaxf(best[k], v);
                best[k] = low;
            }
        }
    }
    for (int k = 0; k < K; k++) sum += best[k] * (k + 1);
    out[t] = sum;
}

int main() {
    float *in = fractions(THREADS * LENGTH), *out = zeros<float>(THREADS);
    smallest<8, true><<<THREADS / 128, 128>>>(in, out);
    report("insert 8", out, THREADS);
    smallest<8, false><<<THREADS / 128, 128>>>(in, out);
    report("pass 8", out, THREADS);
    smallest<24, true><<<THREADS / 128, 128>>>(in, out);
    report("insert 24", out, THREADS);
    smallest<24, false><<<THREADS / 128, 128>>>(in, out);
    report("pass 24", out, THREADS);
}
