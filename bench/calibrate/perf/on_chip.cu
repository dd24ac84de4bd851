// The rate of shared memory and of L1, by the width of an access and the distance between lanes.
#include "../../../testdata/corpus/common.cuh"

__device__ inline float total(float v) { return v; }
__device__ inline float total(float2 v) { return v.x + v.y; }
__device__ inline float total(float4 v) { return v.x + v.y + v.z + v.w; }

// Groups of lanes read one element, and neighbouring groups lie stride elements apart.
template <class T>
__device__ inline float sweep(const T *p, int group, int stride, int rounds) {
    float sum = 0;
    p += threadIdx.x % 32 / group * stride;
#pragma unroll 1
    for (int r = 0; r < rounds; r++)
#pragma unroll
        for (int i = 0; i < 16; i++) sum += total(p[(r % 2 * 16 + i) * 32]);
    return sum;
}

template <class T>
__global__ void from_shared(const T *in, float *out, int group, int stride, int rounds) {
    __shared__ T tile[2048];
    for (int i = threadIdx.x; i < 2048; i += blockDim.x) tile[i] = in[i];
    __syncthreads();
    out[thread_index()] = sweep(tile, group, stride, rounds);
}

template <class T>
__global__ void from_l1(const T *in, float *out, int group, int stride, int rounds) {
    out[thread_index()] = sweep(in, group, stride, rounds);
}

template <class T>
void run(const float *in, float *out) {
    const int patterns[][2] = {{32, 1}, {8, 1}, {2, 1}, {1, 1}, {1, 2}};
    for (auto &p : patterns) from_shared<<<132, 1024>>>((const T *)in, out, p[0], p[1], 32);
    for (auto &p : patterns) from_l1<<<132, 1024>>>((const T *)in, out, p[0], p[1], 32);
}

int main() {
    float *in = fractions(1 << 16), *out = zeros<float>(132 * 1024);
    run<float>(in, out);
    run<float2>(in, out);
    run<float4>(in, out);
    const int strides[] = {8, 9, 32, 33, 129, 1025};
    for (int stride : strides) from_l1<<<132, 1024>>>(in, out, 1, stride, 8);
}
