// What the runtime answers about kernels, limits, streams and events.
#include <cstdio>

#define SHOW(...) do { int code = (__VA_ARGS__); printf("%-100s %d, last %d\n", #__VA_ARGS__, code, (int)cudaGetLastError()); } while (0)
#define LAUNCH(...) do { __VA_ARGS__; printf("%-100s %d\n", #__VA_ARGS__, (int)cudaGetLastError()); } while (0)

__global__ void __launch_bounds__(128) bounded() {}
__global__ void staged(int* out) {
    __shared__ int fixed[256];
    extern __shared__ int more[];
    fixed[threadIdx.x] = more[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = fixed[31 - threadIdx.x] + more[0];
}
void onHost() {}

int main() {
    int* d, blocks, grid, block;
    cudaMalloc(&d, 128);
    LAUNCH(bounded<<<1, 256>>>());
    LAUNCH(bounded<<<1, 0>>>());
    LAUNCH(bounded<<<-1, 32>>>());
    LAUNCH(staged<<<1, 32, 48 * 1024>>>(d));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, staged, 32, 64 * 1024)); printf("%d\n", blocks);
    SHOW(cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize, 227 * 1024));
    SHOW(cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * 1024));
    SHOW(cudaFuncSetAttribute(staged, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    LAUNCH(staged<<<1, 32, 64 * 1024>>>(d));
    LAUNCH(staged<<<1, 32, 64 * 1024 + 4>>>(d));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, staged, 32, 64 * 1024)); printf("%d\n", blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 256, 0)); printf("%d\n", blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 2048, 0)); printf("%d\n", blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 0, 0));
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded)); printf("%d\n", block);
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &block, staged, 0, 700)); printf("%d\n", block);
    cudaFuncAttributes a;
    SHOW(cudaFuncGetAttributes(&a, staged));
    printf("%zu %d %d %d %d\n", a.sharedSizeBytes, a.maxThreadsPerBlock, a.binaryVersion, a.maxDynamicSharedSizeBytes, a.preferredShmemCarveout);
    SHOW(cudaFuncGetAttributes(&a, onHost));
    SHOW(cudaLaunchKernel((void*)onHost, 1, 1, nullptr, 0, 0));
    void* args[] = {&d};
    SHOW(cudaLaunchKernel((void*)staged, 1, 32, args, 128, 0));

    for (int limit = 0; limit < 6; limit++) {
        size_t value = 0;
        SHOW(cudaDeviceGetLimit(&value, (cudaLimit)limit)); printf("%zu\n", value);
    }
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
    SHOW(cudaDeviceSetLimit((cudaLimit)40, 1));
    SHOW(cudaDeviceGetAttribute(&blocks, (cudaDeviceAttr)4000, 0));
    SHOW(cudaDeviceGetAttribute(&blocks, cudaDevAttrWarpSize, 3));
    cudaDeviceProp p;
    SHOW(cudaGetDeviceProperties(&p, 3));
    SHOW(cudaGetDeviceCount(nullptr));
    SHOW(cudaDeviceCanAccessPeer(&blocks, 0, 0));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));

    cudaEvent_t start, stop, untimed;
    cudaStream_t s;
    float ms;
    cudaEventCreate(&start); cudaEventCreate(&stop); cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    SHOW(cudaEventQuery(start));
    SHOW(cudaEventSynchronize(start));
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    cudaEventRecord(start); cudaEventRecord(stop); cudaEventRecord(untimed); cudaDeviceSynchronize();
    SHOW(cudaEventElapsedTime(&ms, start, untimed));
    SHOW(cudaEventElapsedTime(&ms, stop, start)); printf("%d\n", ms <= 0);
    SHOW(cudaEventElapsedTime(nullptr, start, stop));
    SHOW(cudaEventRecord(nullptr));
    SHOW(cudaEventDestroy(nullptr));
    SHOW(cudaEventCreateWithFlags(&untimed, 64));
    SHOW(cudaStreamCreateWithFlags(&s, 8));
    SHOW(cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking));
    SHOW(cudaStreamQuery(s));
    SHOW(cudaStreamDestroy(s));
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaDeviceReset());
    SHOW(cudaFree(d));
}
