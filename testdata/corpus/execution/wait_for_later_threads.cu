// Each thread waits for the next: in its warp, in the next warp, or in the next block.
__device__ volatile int turn = 5 * 40 - 1;
__device__ __noinline__ void await(int me) { while (turn != me) {} }
__global__ void relay() {
    int me = blockIdx.x * blockDim.x + threadIdx.x;
    await(me);
    __threadfence();
    atomicExch((int*)&turn, me - 1);
}
int main() {
    relay<<<5, 40>>>();
    int got = 0;
    cudaMemcpyFromSymbol(&got, turn, sizeof got);
    return got != -1;
}
