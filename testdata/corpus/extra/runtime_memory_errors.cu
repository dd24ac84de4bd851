// What the runtime answers to memory calls that are wrong, or only unusual.
#include <cstdio>
#include <cstdlib>

#define SHOW(call) do { int code = (call); printf("%-90s %d, last %d\n", #call, code, (int)cudaGetLastError()); } while (0)

__constant__ int table[4];
__device__ float scale = 2;
__managed__ int counter;
int ordinary[4];

int main() {
    int h[8] = {1, 2, 3, 4, 5, 6, 7, 8}, g[8] = {}, *d, *e, *pinned, *managed, *none = h;
    cudaMalloc(&d, sizeof h); cudaMalloc(&e, sizeof h);
    cudaMallocHost(&pinned, sizeof h); cudaMallocManaged(&managed, sizeof h);
    cudaMemset(d, 0, sizeof h);
    for (int i = 0; i < 8; i++) pinned[i] = managed[i] = i;

    SHOW(cudaMalloc(&none, 0)); printf("%d\n", none == nullptr);
    none = h; SHOW(cudaMallocHost(&none, 0)); printf("%d\n", none == nullptr);
    none = h; SHOW(cudaMallocManaged(&none, 0)); printf("%d\n", none == nullptr);
    none = h; SHOW(cudaMalloc(&none, size_t(1) << 50)); printf("%d\n", none == nullptr);
    SHOW(cudaMalloc((void**)nullptr, 4));
    SHOW(cudaMallocManaged(&none, 4, 0));

    SHOW(cudaMemcpy(g, d, 32, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, h, 32, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(d, h, 32, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(g, d, 32, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(g, h, 32, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(g, h, 32, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(g, h, 32, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(e, d, 32, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(e, d, 32, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(e, d, 32, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(d, h, 32, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(pinned, d, 32, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, pinned, 32, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(managed, h, 32, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(managed, h, 32, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(d, h, 32, cudaMemcpyDefault));
    SHOW(cudaMemcpy(d, h, 32, (cudaMemcpyKind)7));
    SHOW(cudaMemcpy(d + 1, h, 32, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(g, d + 1, 32, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(pinned + 1, d, 32, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(nullptr, h, 32, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, nullptr, 32, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(d, 8, h, 16, 16, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(d, 16, h, 16, 8, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(d, 1, 33));
    SHOW(cudaMemset(g, 0, 32));
    SHOW(cudaMemset(pinned, 0, 32));
    SHOW(cudaMemset(nullptr, 0, 0));
    SHOW(cudaMemset2D(d, 8, 0, 16, 2));

    size_t size;
    SHOW(cudaMemcpyToSymbol(table, h, 16));
    SHOW(cudaMemcpyToSymbol(table, h, 20));
    SHOW(cudaMemcpyToSymbol(table, h, 8, 12));
    SHOW(cudaMemcpyToSymbol(table, h, 16, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol(table, d, 16, 0, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyToSymbol(ordinary, h, 16));
    SHOW(cudaMemcpyToSymbol("table", h, 16));
    SHOW(cudaMemcpyToSymbol(d, h, 4));
    SHOW(cudaMemcpyToSymbol(&scale, h, 4));
    SHOW(cudaMemcpyToSymbol(counter, h, 4));
    SHOW(cudaMemcpyFromSymbol(g, table, 16, 0, cudaMemcpyHostToDevice));
    SHOW(cudaGetSymbolSize(&size, table)); printf("%zu\n", size);

    int* block = (int*)malloc(8192);
    SHOW(cudaHostGetDevicePointer((void**)&none, block, 0));
    SHOW(cudaHostUnregister(block));
    SHOW(cudaHostRegister(block, 8192, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(block, 8192, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(pinned, 32, cudaHostRegisterDefault));
    for (void* p : {(void*)h, (void*)d, (void*)pinned, (void*)managed, (void*)block}) {
        cudaPointerAttributes a;
        cudaPointerGetAttributes(&a, p);
        printf("type %d device %d, %d %d\n", a.type, a.device, a.devicePointer == p, a.hostPointer == p);
    }
    SHOW(cudaHostUnregister(block));

    SHOW(cudaFree(nullptr));
    SHOW(cudaFree(block));
    SHOW(cudaFree(d + 1));
    SHOW(cudaFreeHost(d));
    SHOW(cudaFreeHost(block));
    SHOW(cudaFreeHost(nullptr));
    SHOW(cudaFree(d));
    SHOW(cudaFree(d));
    SHOW(cudaMemcpy(d, h, 4, cudaMemcpyHostToDevice));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(managed));
    free(block);
}
