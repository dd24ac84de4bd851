// The conditions that the runtime's reference names, and that depend on what the program has done before.
// Calls that crash the real runtime are left out.
#include <cuda_profiler_api.h>
#include <cstdio>
#include <cstdlib>

// Rows are printed at the end, so that no time passes between the calls.
#define ROW(call, ...) do { int code = (call); row(#call, code, ##__VA_ARGS__); } while (0)
struct Row { const char* call; int code, last; bool gives; long value; } rows[256];
int count;
void row(const char* call, int code) { rows[count++] = {call, code, cudaGetLastError()}; }
void row(const char* call, int code, long value) { rows[count++] = {call, code, cudaGetLastError(), true, value}; }

__device__ int table[4];
__constant__ int weights[4];
__managed__ int tally[4];
__global__ void idle() {}
__global__ void dawdle() { for (int i = 0; i < 50000; i++) __nanosleep(10000); }
__global__ void prints(int n) { if (n) printf("%d\n", n); }
__global__ void allocates(void** out) { free(*out = malloc(16)); }
void onHost() {}

int h[1024], i, j, *d, *pinned, *managed;
unsigned u;
size_t n;
float ms;
void* p;
char text[32];
cudaStream_t s, t;
cudaEvent_t e, f;

void limits() {
    ROW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    idle<<<1, 1>>>();
    ROW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
    ROW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 << 20));
    prints<<<1, 1>>>(0);
    ROW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4 << 20));
    ROW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 << 20));
    ROW(cudaDeviceGetLimit(&n, cudaLimitPrintfFifoSize), n);
    ROW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    allocates<<<1, 1>>>((void**)d);
    ROW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
    ROW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    ROW(cudaDeviceGetLimit(&n, cudaLimitMallocHeapSize), n);
    ROW(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    ROW(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));
    ROW(cudaDeviceGetLimit(&n, cudaLimitDevRuntimePendingLaunchCount), n);
    ROW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 0));
    ROW(cudaDeviceGetLimit(&n, cudaLimitMaxL2FetchGranularity), n);
    ROW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 50));
    ROW(cudaDeviceGetLimit(&n, cudaLimitMaxL2FetchGranularity), n);
}

void devices() {
    ROW(cudaInitDevice(0, cudaDeviceScheduleYield, 0));
    ROW(cudaGetDeviceFlags(&u), u);
    ROW(cudaInitDevice(0, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
    ROW(cudaGetDeviceFlags(&u), u);
    ROW(cudaInitDevice(0, 3, cudaInitDeviceFlagsAreValid));
    ROW(cudaInitDevice(0, 0x100, cudaInitDeviceFlagsAreValid));
    ROW(cudaDeviceGetPCIBusId(text, 5, 0), strlen(text));
    ROW(cudaDeviceGetPCIBusId(text, 13, 0), strlen(text));
    ROW(cudaDeviceGetPCIBusId(text, -1, 0));
    ROW(cudaDeviceCanAccessPeer(&i, -1, 0));
    ROW(cudaDeviceEnablePeerAccess(1, 1));
    ROW(cudaProfilerStop());
    ROW(cudaProfilerStart());
    ROW(cudaProfilerStart());
    ROW(cudaProfilerStop());
    printf("%s; %s\n", cudaGetErrorName((cudaError_t)10), cudaGetErrorString((cudaError_t)10));
}

void pools() {
    cudaMemPool_t pool, current;
    size_t keep = 1 << 20;
    ROW(cudaDeviceGetDefaultMemPool(&pool, 0));
    ROW(cudaDeviceGetMemPool(&current, 0), current == pool);
    ROW(cudaDeviceGetMemPool(&current, 1));
    ROW(cudaDeviceGetMemPool(nullptr, 0));
    ROW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
    ROW(cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &(i = 0)));
    ROW(cudaMemPoolSetAttribute(pool, (cudaMemPoolAttr)0, &keep));
    ROW(cudaMemPoolSetAttribute(pool, (cudaMemPoolAttr)99, &keep));
    ROW(cudaMemPoolSetAttribute(nullptr, cudaMemPoolAttrReleaseThreshold, &keep));
    ROW(cudaMemPoolTrimTo(pool, 0));
    ROW(cudaMemPoolTrimTo(nullptr, 0));
    ROW(cudaMallocAsync(&p, 64, s));
    ROW(cudaFreeAsync((char*)p + 4, s));
    ROW(cudaFree(p));
    ROW(cudaMalloc(&p, 64));
    ROW(cudaFreeAsync(p, s));
    ROW(cudaMallocManaged(&p, 64));
    ROW(cudaFreeAsync(p, s));
    ROW(cudaFreeAsync(pinned, s));
    ROW(cudaStreamSynchronize(s));
}

void allocations() {
    cudaPointerAttributes about;
    cudaPitchedPtr box;
    ROW(cudaFree(tally));
    ROW(cudaMallocManaged(&p, size_t(-1)));
    ROW(cudaHostAlloc(&p, 0, cudaHostAllocMapped), !p);
    ROW(cudaMallocPitch(&p, &n, size_t(-1), 1));
    ROW(cudaMallocPitch(&p, &n, 4, size_t(-1)));
    ROW(cudaMalloc3D(&box, make_cudaExtent(4, size_t(1) << 32, size_t(1) << 32)));
    ROW(cudaHostRegister(h, sizeof h, cudaHostRegisterPortable));
    ROW(cudaHostGetFlags(&u, h), u);
    ROW(cudaHostGetDevicePointer(&p, h + 1, 0), p == h + 1);
    ROW(cudaMemset(h, 0, 4));
    ROW(cudaFree(h));
    ROW(cudaHostUnregister(h));
    ROW(cudaHostUnregister(h));
    ROW(cudaHostRegister(h, 64, cudaHostRegisterReadOnly));
    ROW(cudaHostGetFlags(&u, h), u);
    ROW(cudaHostUnregister(h));
    ROW(cudaHostGetFlags(&u, pinned + 1), u);
    ROW(cudaHostGetFlags(&u, managed));
    ROW(cudaHostGetFlags(&u, nullptr));
    ROW(cudaPointerGetAttributes(&about, tally), about.type);
    ROW(cudaPointerGetAttributes(&about, table), about.type);
    ROW(cudaGetSymbolAddress(&p, weights));
    ROW(cudaPointerGetAttributes(&about, p), about.type);
    ROW(cudaMemset(p, 0, 16));
    ROW(cudaMemcpy(p, h, 16, cudaMemcpyHostToDevice));
    ROW(cudaGetSymbolAddress(&p, tally), p == tally);
    ROW(cudaGetSymbolSize(&n, tally), n);
    ROW(cudaMalloc(&p, 64));
    ROW(cudaFree(p));
    ROW(cudaPointerGetAttributes(&about, p), about.type);
    ROW(cudaMemset(p, 0, 4));
}

void hints() {
    const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, below = {cudaMemLocationTypeDevice, -1}, none = {};
    const cudaMemLocation cpu = {cudaMemLocationTypeHost, 77}, odd = {(cudaMemLocationType)9, 0};
    ROW(cudaMemPrefetchAsync(managed, 64, cpu, 0, s));
    ROW(cudaMemPrefetchAsync(managed, 64, below, 0, s));
    ROW(cudaMemPrefetchAsync(managed, 64, odd, 0, s));
    ROW(cudaMemPrefetchAsync(managed + 1, 64, gpu, 0, s));
    ROW(cudaMemPrefetchAsync(tally, 16, gpu, 0, s));
    ROW(cudaMemAdvise(managed, 64, cudaMemAdviseSetReadMostly, none));
    ROW(cudaMemAdvise(managed, 64, cudaMemAdviseUnsetReadMostly, odd));
    ROW(cudaMemAdvise(managed, 64, cudaMemAdviseUnsetPreferredLocation, none));
    ROW(cudaMemAdvise(managed, 64, cudaMemAdviseSetPreferredLocation, odd));
    ROW(cudaMemAdvise(managed, 64, cudaMemAdviseSetPreferredLocation, cpu));
    ROW(cudaMemAdvise(managed, 64, cudaMemAdviseUnsetAccessedBy, below));
    ROW(cudaMemAdvise(managed, 64, (cudaMemoryAdvise)0, gpu));
    ROW(cudaMemAdvise(managed, 4097, cudaMemAdviseSetReadMostly, gpu));
    ROW(cudaStreamAttachMemAsync(cudaStreamPerThread, managed));
    ROW(cudaStreamAttachMemAsync(cudaStreamLegacy, managed));
    ROW(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachGlobal));
    ROW(cudaStreamAttachMemAsync(s, tally, 0, cudaMemAttachGlobal));
    ROW(cudaDeviceSynchronize());
}

void copies() {
    const auto up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;
    ROW(cudaMemcpy(table, h, 16, up));
    ROW(cudaMemset(table, 0, 16));
    ROW(cudaMemcpy(tally, h, 16, up));
    ROW(cudaMemcpyPeer(d, 0, h, 0, 4));
    ROW(cudaMemcpyPeer(d, 0, d + 64, -1, 4));
    ROW(cudaMemcpyPeer(d, 0, d + 1023, 0, 8));
    ROW(cudaMemcpy2D(d, size_t(1) << 31, h, 16, 16, 1, up));
    ROW(cudaMemcpy2D(d, 16, h, size_t(1) << 40, 16, 1, up));
    ROW(cudaMemcpy2D(d, 17, h, 19, 16, 3, up));
    ROW(cudaMemcpy2D(d, 16, h, 16, 0, 2, (cudaMemcpyKind)7));
    ROW(cudaMemcpy2D(d, 2048, h, 16, 16, 3, up));
    ROW(cudaMemcpy2D(h, 16, d, 0, 16, 2, down));
    ROW(cudaMemcpy2D(h, 16, h + 64, 16, 16, 2, cudaMemcpyHostToHost));
    cudaMemcpy3DParms box = {}, good = {};
    good.srcPtr = make_cudaPitchedPtr(h, 16, 16, 2), good.dstPtr = make_cudaPitchedPtr(d, 32, 16, 2);
    good.extent = make_cudaExtent(16, 2, 2), good.kind = up;
    ROW((box = good, box.kind = (cudaMemcpyKind)7, cudaMemcpy3D(&box)));
    ROW((box = good, box.kind = down, cudaMemcpy3D(&box)));
    ROW((box = good, box.kind = cudaMemcpyDefault, cudaMemcpy3D(&box)));
    ROW((box = good, box.extent.depth = 0, cudaMemcpy3D(&box)));
    ROW((box = good, box.dstPtr.ptr = nullptr, cudaMemcpy3D(&box)));
    ROW((box = good, box.dstPos.y = 1, cudaMemcpy3D(&box)));
    ROW((box = good, box.dstPos.y = 1, box.extent.depth = 1, cudaMemcpy3D(&box)));
    ROW((box = good, box.dstPos.z = 63, cudaMemcpy3D(&box)));
    ROW((box = good, box.dstPtr.ysize = 0, box.extent.depth = 1, cudaMemcpy3D(&box)));
    ROW((box = good, box.dstPtr.pitch = 8, box.extent = make_cudaExtent(16, 1, 1), cudaMemcpy3D(&box)));
    ROW((box = good, box.dstPtr.pitch = 0, box.extent = make_cudaExtent(16, 1, 1), cudaMemcpy3D(&box)));
    ROW((box = good, box.dstPtr.pitch = 8, box.extent = make_cudaExtent(16, 2, 1), cudaMemcpy3D(&box)));
    ROW(cudaMemset(d, 0, 4096));
    ROW(cudaMemset3D(make_cudaPitchedPtr(d, 0, 0, 0), 0, make_cudaExtent(16, 1, 1)));
    ROW(cudaMemset3D(make_cudaPitchedPtr(d, 8, 8, 1), 0, make_cudaExtent(16, 1, 1)));
    ROW(cudaMemset3D(make_cudaPitchedPtr(d, 32, 16, 0), 0, make_cudaExtent(16, 2, 1)));
    ROW(cudaMemset3D(make_cudaPitchedPtr(nullptr, 32, 16, 2), 0, make_cudaExtent(16, 2, 2)));
    ROW(cudaMemset3D(make_cudaPitchedPtr(nullptr, 32, 16, 2), 0, make_cudaExtent(0, 2, 2)));
    ROW(cudaMemset3D(make_cudaPitchedPtr(h, 32, 16, 2), 0, make_cudaExtent(16, 2, 2)));
    ROW(cudaMemset3DAsync(good.dstPtr, 1, make_cudaExtent(16, 2, 65), s));
    ROW(cudaMemcpy(&i, d, 4, down), i);
    ROW(cudaMemset(d, 0x1234, 4));
    ROW(cudaMemcpy(&i, d, 4, down), i);
    ROW(cudaMemset2DAsync(d, 17, 0, 16, 3, s));
    ROW(cudaMemcpyToSymbol(table, h, 4, 16));
    ROW(cudaMemcpyToSymbol(table, h, 4, size_t(-1)));
    ROW(cudaMemcpyToSymbol(table, h, 4, 0, (cudaMemcpyKind)7));
    ROW(cudaMemcpyToSymbol(table, h, 4, 0, cudaMemcpyDeviceToDevice));
    ROW(cudaMemcpyToSymbol(table, d, 4));
    ROW(cudaMemcpyFromSymbol(d, weights, 4, 0, cudaMemcpyDeviceToDevice));
    ROW(cudaMemcpyFromSymbol(h, weights, 4, 0, cudaMemcpyDefault));
    ROW(cudaMemcpyFromSymbol(h, tally, 4, 0, cudaMemcpyHostToHost));
    ROW(cudaMemcpyFromSymbol(h, table, 20, 0, up));
    ROW((n = 7, cudaGetSymbolSize(&n, h)), n);
    ROW(cudaDeviceSynchronize());
}

// A callback may not use the runtime.
int answers[6];
void meddle(void*) {
    answers[0] = cudaMalloc(&p, 4), answers[1] = cudaStreamQuery(s), answers[2] = cudaMemsetAsync(d, 0, 4, s);
    answers[3] = cudaGetLastError(), answers[4] = cudaGetDeviceCount(&i), answers[5] = cudaDeviceGetAttribute(&i, cudaDevAttrWarpSize, 0);
}
void nothing(void*) {}

void unfinishedWork() {
    cudaEventCreate(&e), cudaEventCreate(&f), cudaStreamCreateWithFlags(&t, cudaStreamNonBlocking);
    dawdle<<<1, 1, 0, s>>>();
    cudaDeviceSynchronize();
    cudaEventRecord(e, s);
    dawdle<<<1, 1, 0, s>>>();
    cudaEventRecord(f, s);
    ROW(cudaStreamQuery(s));
    ROW(cudaStreamQuery(0));
    ROW(cudaStreamQuery(t));
    ROW(cudaEventQuery(f));
    ROW((ms = 7, cudaEventElapsedTime(&ms, e, f)), ms);
    ROW(cudaStreamWaitEvent(t, f));
    ROW(cudaStreamQuery(t));
    ROW(cudaLaunchHostFunc(t, nothing, nullptr));
    ROW(cudaStreamQuery(t));
    ROW(cudaEventDestroy(f));
    ROW(cudaStreamDestroy(t));
    ROW(cudaStreamQuery(s));
    ROW(cudaStreamSynchronize(s));
    ROW(cudaStreamQuery(s));
    ROW(cudaLaunchHostFunc(s, meddle, nullptr));
    ROW(cudaStreamSynchronize(s));
    for (int answer : answers) row("in a callback", answer);
    ROW(cudaStreamGetDevice(0, &i), i);
    ROW(cudaStreamCreateWithPriority(&t, 0, 5));
    ROW(cudaStreamGetPriority(t, &i), i);
}

void kernels() {
    cudaFuncAttributes a;
    ROW(cudaFuncSetAttribute((const void*)nullptr, cudaFuncAttributeMaxDynamicSharedMemorySize, 0));
    ROW(cudaFuncSetAttribute(idle, cudaFuncAttributePreferredSharedMemoryCarveout, -2));
    ROW(cudaFuncSetCacheConfig((const void*)nullptr, cudaFuncCachePreferL1));
    ROW(cudaFuncSetSharedMemConfig((const void*)idle, (cudaSharedMemConfig)9));
    ROW(cudaFuncGetAttributes(&a, idle), a.constSizeBytes);
    ROW(cudaLaunchKernel((void*)idle, 1u << 31, 1, nullptr));
    ROW(cudaLaunchKernel((void*)idle, dim3(1, 1, 0), 1, nullptr));
    ROW(cudaLaunchKernel((void*)idle, 1, 1, nullptr, size_t(1) << 32));
    ROW(cudaLaunchCooperativeKernel((void*)onHost, 1, 1, nullptr));
    ROW(cudaLaunchCooperativeKernel((void*)idle, 0, 1, nullptr));
    ROW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&i, (const void*)nullptr, 32, 0));
    ROW(cudaOccupancyMaxPotentialBlockSizeWithFlags(&i, &j, idle, 0, 0, 2));
    ROW(cudaOccupancyMaxPotentialBlockSize(&i, &j, idle, 0, -1));
    ROW(cudaOccupancyMaxPotentialBlockSize(&i, &j, idle, 0, 5000), j);
    ROW(cudaOccupancyMaxPotentialBlockSize(&i, &j, (const void*)nullptr));
    ROW(cudaOccupancyMaxPotentialBlockSizeVariableSMem(&i, &j, idle, [](int threads) { return 100 * threads; }), 10000 * i + j);
    ROW(cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(&i, &j, idle, [](int threads) { return 4 * threads; }, 300, 1), 10000 * i + j);
    ROW(cudaOccupancyAvailableDynamicSMemPerBlock(&n, idle, 1, 0));
    ROW(cudaOccupancyAvailableDynamicSMemPerBlock(&n, idle, 1, 2048));
    ROW(cudaOccupancyAvailableDynamicSMemPerBlock(&n, onHost, 1, 128));
}

void afterReset() {
    cudaPointerAttributes about;
    cudaFuncAttributes a;
    ROW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 64));
    ROW(cudaHostRegister(h, 64, 0));
    ROW(cudaDeviceReset());
    ROW(cudaPointerGetAttributes(&about, h), about.type);
    ROW(cudaHostUnregister(h));
    ROW(cudaFuncGetAttributes(&a, idle), a.maxDynamicSharedSizeBytes);
    ROW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
    ROW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4 << 20));
}

int main() {
    cudaMalloc(&d, 4096), cudaMallocHost(&pinned, 4096), cudaMallocManaged(&managed, 4096), cudaStreamCreate(&s);
    cudaMemset(d, 0, 4096);
    limits(), devices(), pools(), allocations(), hints(), copies(), unfinishedWork(), kernels(), afterReset();
    for (Row* r = rows; r < rows + count; r++) printf(r->gives ? "%s: %d, last %d, gives %ld\n" : "%s: %d, last %d\n", r->call, r->code, r->last, r->value);
}
