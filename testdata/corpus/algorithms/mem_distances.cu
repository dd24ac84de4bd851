// How does the layout of points change the cost of finding each one's centre?
#include "../common.cuh"

constexpr int POINTS = 1 << 16, DIMENSIONS = 16, CENTRES = 32;

template <bool BY_DIMENSION, bool STAGED>
__global__ void assign(const float *points, const float *centres, int *out, int dimensions) {
    __shared__ float staged[CENTRES * DIMENSIONS];
    if (STAGED) {
        for (int i = threadIdx.x; i < CENTRES * dimensions; i += blockDim.x) staged[i] = centres[i];
        __syncthreads();
    }
    int p = thread_index(), chosen = 0;
    float least = 1e30f;
    for (int c = 0; c < CENTRES; c++) {
        float sum = 0;
        for (int d = 0; d < dimensions; d++) {
            float gap = points[BY_DIMENSION ? d * POINTS + p : p * dimensions + d] - (STAGED ? staged : centres)[c * dimensions + d];
            sum += gap * gap;
        }
        if (sum < least) least = sum, chosen = c;
    }
    out[p] = chosen;
}

__global__ void recentre(const float *points, const int *chosen, float *sums) {
    int p = thread_index();
    for (int d = 0; d < DIMENSIONS; d++) atomicAdd(&sums[chosen[p] * DIMENSIONS + d], points[d * POINTS + p]);
}

int main() {
    float *points = randoms<float>(POINTS * DIMENSIONS, 32), *centres = randoms<float>(CENTRES * DIMENSIONS, 32);
    int *out = zeros<int>(POINTS);
    assign<false, false><<<POINTS / 256, 256>>>(points, centres, out, DIMENSIONS);
    assign<true, false><<<POINTS / 256, 256>>>(points, centres, out, DIMENSIONS);
    assign<true, true><<<POINTS / 256, 256>>>(points, centres, out, DIMENSIONS);
    recentre<<<POINTS / 256, 256>>>(points, out, centres);
    report("centres", centres, CENTRES * DIMENSIONS);
}
