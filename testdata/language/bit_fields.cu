// A store to a bit-field neither reads unset neighbours nor races with ordinary fields.
#include <cstdio>
#include <cstdlib>

struct Mixed { char first; unsigned a : 3, b : 5; char between; unsigned c : 8; };

__global__ void share(Mixed* fresh, Mixed* common) {
    __shared__ Mixed cell;
    Mixed own[2];
    own[threadIdx.x].a = 2;
    own[threadIdx.x].a += 1;
    fresh[threadIdx.x].b = own[threadIdx.x].a;
    if (threadIdx.x == 0) cell.b = 6, common->a = 7, common->c = 200;
    else common->first = 8, common->between = 9;
    __syncthreads();
    if (threadIdx.x == 1) printf("%d %d %d %d %d %d\n", fresh[0].b, cell.b, common->a, common->c, common->first, common->between);
}

int main() {
    Mixed *device, *host = (Mixed*)malloc(sizeof(Mixed));
    cudaMalloc(&device, 3 * sizeof(Mixed));
    share<<<1, 2>>>(device, device + 2);
    cudaDeviceSynchronize();
    host->b = 4;
    printf("%d %d\n", host->b, (int)sizeof(Mixed));
}
