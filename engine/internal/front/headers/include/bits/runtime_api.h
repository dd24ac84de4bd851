// The runtime API. Work runs at once, in the order in which it is issued; streams and events
// decide only when it counts as having happened.
#pragma once
#include <bits/runtime_types.h>
#include <bits/device_properties.h>

extern "C" {
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);

cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceReset();
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit);
cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes);

cudaError_t cudaMalloc(void** out, size_t bytes);
cudaError_t cudaMallocManaged(void** out, size_t bytes, unsigned flags = cudaMemAttachGlobal);
cudaError_t cudaHostAlloc(void** out, size_t bytes, unsigned flags);
cudaError_t cudaFree(void* block);
cudaError_t cudaFreeHost(void* block);
cudaError_t cudaHostRegister(void* block, size_t bytes, unsigned flags);
cudaError_t cudaHostUnregister(void* block);
cudaError_t cudaHostGetDevicePointer(void** out, void* block, unsigned flags);
cudaMemoryType __memory_type(const void* address);
cudaError_t __check_managed(const void* block, size_t bytes);

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream = 0);
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream = 0);
cudaError_t __fill_rows(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream);
// A stream of all ones asks for a blocking copy.
cudaError_t __copy_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t __copy_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t __symbol_size(size_t* out, const void* symbol);
cudaError_t __find_symbol(void** out, const void* symbol);

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* out, unsigned flags, int priority);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* out, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = 0);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);

void __configure_launch(unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                        size_t shared_bytes, cudaStream_t stream);
cudaError_t __warpbook_launch(const void* kernel, void** args);
cudaError_t __check_cooperative(const void* kernel, size_t blocks, int threads, size_t shared_bytes);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* out, const void* kernel);
cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads, size_t shared_bytes);
}

// Devices. There is one.

inline cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) { return cudaGetDevice(device); }
inline cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) { *can = 0; return cudaSetDevice(device | peer); }
inline cudaError_t cudaInitDevice(int device, unsigned, unsigned) { return cudaSetDevice(device); }
inline cudaError_t cudaDeviceGetPCIBusId(char* out, int size, int device) { snprintf(out, size, "0000:00:00.0"); return cudaSetDevice(device); }
inline cudaError_t cudaRuntimeGetVersion(int* version) { *version = CUDART_VERSION; return cudaSuccess; }
inline cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }
[[warpbook::retired("use cudaDeviceSynchronize")]] inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
[[warpbook::retired("use cudaDeviceReset")]] inline cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
[[warpbook::retired("use cudaDeviceSetLimit")]] inline cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}

// Hints, which a device is free to ignore.

inline cudaError_t cudaSetDeviceFlags(unsigned) { return cudaSuccess; }
inline cudaError_t cudaGetDeviceFlags(unsigned* flags) { *flags = cudaDeviceMapHost; return cudaSuccess; }
inline cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
inline cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* out) { *out = cudaFuncCachePreferNone; return cudaSuccess; }
inline cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
inline cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* out) { *out = cudaSharedMemBankSizeFourByte; return cudaSuccess; }
template <class Kernel> cudaError_t cudaFuncSetCacheConfig(Kernel*, cudaFuncCache) { return cudaSuccess; }
template <class Kernel> cudaError_t cudaFuncSetSharedMemConfig(Kernel*, cudaSharedMemConfig) { return cudaSuccess; }
[[warpbook::retired("use cudaDeviceSetCacheConfig")]] inline cudaError_t cudaThreadSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }
inline cudaError_t cudaMemPrefetchAsync(const void* p, size_t bytes, int, cudaStream_t = 0) { return __check_managed(p, bytes); }
inline cudaError_t cudaMemPrefetchAsync(const void* p, size_t bytes, cudaMemLocation, unsigned, cudaStream_t = 0) { return __check_managed(p, bytes); }
inline cudaError_t cudaMemAdvise(const void* p, size_t bytes, cudaMemoryAdvise, int) { return __check_managed(p, bytes); }
inline cudaError_t cudaMemAdvise(const void* p, size_t bytes, cudaMemoryAdvise, cudaMemLocation) { return __check_managed(p, bytes); }
inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void* p, size_t bytes = 0, unsigned = cudaMemAttachSingle) { return __check_managed(p, bytes); }

// The default pool, behind cudaMallocAsync, holds nothing back, so its settings are hints too.
typedef struct CUmemPoolHandle_st* cudaMemPool_t;
enum cudaMemPoolAttr {
  cudaMemPoolReuseFollowEventDependencies = 1, cudaMemPoolReuseAllowOpportunistic, cudaMemPoolReuseAllowInternalDependencies,
  cudaMemPoolAttrReleaseThreshold
};
inline cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* out, int device) { *out = cudaMemPool_t(1); return cudaSetDevice(device); }
inline cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* out, int device) { return cudaDeviceGetDefaultMemPool(out, device); }
inline cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }
inline cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) { return cudaSuccess; }
[[warpbook::unsupported("statistics of memory pools")]] cudaError_t cudaMemPoolGetAttribute(...);

// Memory.

template <class T> cudaError_t cudaMalloc(T** out, size_t bytes) { return cudaMalloc((void**)out, bytes); }
template <class T> cudaError_t cudaMallocAsync(T** out, size_t bytes, cudaStream_t) { return cudaMalloc((void**)out, bytes); }
template <class T> cudaError_t cudaMallocManaged(T** out, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void**)out, bytes, flags);
}
template <class T> cudaError_t cudaHostAlloc(T** out, size_t bytes, unsigned flags) { return cudaHostAlloc((void**)out, bytes, flags); }
template <class T> cudaError_t cudaMallocHost(T** out, size_t bytes, unsigned flags = 0) { return cudaHostAlloc((void**)out, bytes, flags); }
template <class T> cudaError_t cudaHostGetDevicePointer(T** out, void* block, unsigned flags) { return cudaHostGetDevicePointer((void**)out, block, flags); }
template <class T> cudaError_t cudaMallocPitch(T** out, size_t* pitch, size_t width, size_t height) {
  *pitch = (width + 511) / 512 * 512;
  return cudaMalloc((void**)out, *pitch * height);
}
inline cudaError_t cudaMalloc3D(cudaPitchedPtr* out, cudaExtent e) {
  out->xsize = e.width;
  out->ysize = e.height;
  return cudaMallocPitch(&out->ptr, &out->pitch, e.width, e.height * e.depth);
}
inline cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  cudaError_t error = cudaSetDevice(to_device | from_device);
  return error ? error : cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}
inline cudaError_t cudaFreeAsync(void* block, cudaStream_t) { return cudaFree(block); }
inline cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* out, const void* p) {
  cudaMemoryType type = __memory_type(p);
  *out = {type, type ? 0 : cudaInvalidDeviceId, type ? (void*)p : nullptr, type != cudaMemoryTypeDevice ? (void*)p : nullptr};
  return cudaSuccess;
}

inline cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream = 0) { return __fill_rows(to, bytes, value, bytes, 1, stream); }
inline cudaError_t cudaMemset(void* to, int value, size_t bytes) { return __fill_rows(to, bytes, value, bytes, 1, 0); }
inline cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) { return __fill_rows(to, pitch, value, width, height, 0); }
inline cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream = 0) {
  return __fill_rows(to, pitch, value, width, height, stream);
}
inline char* __row_of(cudaPitchedPtr p, cudaPos at, size_t slice) { return (char*)p.ptr + ((at.z + slice) * p.ysize + at.y) * p.pitch + at.x; }
inline cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent e, cudaStream_t stream = 0) {
  cudaError_t error = cudaSuccess;
  for (size_t z = 0; z < e.depth && !error; z++) error = __fill_rows(__row_of(to, {}, z), to.pitch, value, e.width, e.height, stream);
  return error;
}
inline cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent e) { return cudaMemset3DAsync(to, value, e); }
inline cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* p) {
  cudaError_t error = cudaSuccess;
  for (size_t z = 0; z < p->extent.depth && !error; z++)
    error = cudaMemcpy2D(__row_of(p->dstPtr, p->dstPos, z), p->dstPtr.pitch, __row_of(p->srcPtr, p->srcPos, z), p->srcPtr.pitch,
                         p->extent.width, p->extent.height, p->kind);
  return error;
}
inline cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* p, cudaStream_t = 0) { return cudaMemcpy3D(p); }

// A symbol is given as the variable itself, or as its address cast to const void*.
template <class T> const void* __symbol_address(const T& symbol) {
  if constexpr (__is_same(T, const void*)) return __memory_type(&symbol) ? &symbol : symbol;
  else return (const void*)&symbol;
}
template <class T> cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return __copy_to_symbol(__symbol_address(symbol), from, bytes, offset, kind, cudaStream_t(-1));
}
template <class T> cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                                       cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
  return __copy_to_symbol(__symbol_address(symbol), from, bytes, offset, kind, stream);
}
template <class T> cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return __copy_from_symbol(to, __symbol_address(symbol), bytes, offset, kind, cudaStream_t(-1));
}
template <class T> cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                                         cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
  return __copy_from_symbol(to, __symbol_address(symbol), bytes, offset, kind, stream);
}
template <class T> cudaError_t cudaGetSymbolSize(size_t* out, const T& symbol) { return __symbol_size(out, __symbol_address(symbol)); }
template <class T> cudaError_t cudaGetSymbolAddress(void** out, const T& symbol) {
  return __find_symbol(out, __symbol_address(symbol));
}

// Streams and events.

inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* out, unsigned flags) { return cudaStreamCreateWithPriority(out, flags, 0); }
inline cudaError_t cudaStreamCreate(cudaStream_t* out) { return cudaStreamCreateWithFlags(out, cudaStreamDefault); }
inline cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) { *least = 0; *greatest = -5; return cudaSuccess; }
inline cudaError_t cudaEventCreate(cudaEvent_t* out, unsigned flags = cudaEventDefault) { return cudaEventCreateWithFlags(out, flags); }
inline cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream = 0, unsigned = 0) { return cudaEventRecord(event, stream); }
inline cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t run, void* data) {
  cudaError_t error = cudaStreamSynchronize(stream);
  if (!error) run(data);
  return error;
}
inline cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t run, void* data, unsigned) {
  run(stream, cudaStreamSynchronize(stream), data);
  return cudaSuccess;
}

// Kernels.

inline void __warpbook_configure(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0) {
  __configure_launch(grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes, stream);
}
template <class Kernel> cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** args, size_t shared_bytes = 0, cudaStream_t stream = 0) {
  __warpbook_configure(grid, block, shared_bytes, stream);
  return __warpbook_launch((const void*)kernel, args);
}
template <class Kernel>
cudaError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block, void** args, size_t shared_bytes = 0, cudaStream_t stream = 0) {
  cudaError_t error = __check_cooperative((const void*)kernel, size_t(grid.x) * grid.y * grid.z, block.x * block.y * block.z, shared_bytes);
  return error ? error : cudaLaunchKernel(kernel, grid, block, args, shared_bytes, stream);
}
template <class Kernel> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* out, Kernel* kernel) { return cudaFuncGetAttributes(out, (const void*)kernel); }
template <class Kernel> cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
template <class Kernel> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* kernel, int threads, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads, shared_bytes);
}
template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, Kernel* kernel, int threads, size_t shared_bytes, unsigned) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
}
template <class Kernel> cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, Kernel* kernel, int blocks, int threads) {
  int fit = 0;
  *bytes = 0;
  for (size_t step = 1 << 18; step; step /= 2) {
    if (cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, kernel, threads, *bytes + step)) return error;
    if (fit >= blocks) *bytes += step;
  }
  return cudaSuccess;
}
// Finds the largest block that keeps the most threads resident.
template <class Kernel, class SharedBytes>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* grid, int* block, Kernel* kernel, SharedBytes shared_bytes, int limit = 0) {
  cudaFuncAttributes a;
  if (cudaError_t error = cudaFuncGetAttributes(&a, kernel)) return error;
  if (limit <= 0 || limit > a.maxThreadsPerBlock) limit = a.maxThreadsPerBlock;
  *grid = *block = 0;
  for (int threads = limit, best = 0, blocks; threads > 0; threads = (threads - 1) / 32 * 32) {
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes(threads));
    if (blocks * threads <= best) continue;
    best = blocks * threads;
    *block = threads;
    *grid = blocks * __attribute_of(cudaDevAttrMultiProcessorCount);
  }
  return cudaSuccess;
}
template <class Kernel> cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, Kernel* kernel, size_t shared_bytes = 0, int limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid, block, kernel, [=](int) { return shared_bytes; }, limit);
}
