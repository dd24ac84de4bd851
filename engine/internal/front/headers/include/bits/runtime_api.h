// The runtime API. Work runs at once, in the order in which it is issued; streams and events
// decide only when it counts as having happened.
//
// A wrapper returns the code of the call that it wraps, and never tests it: the runtime
// takes any use of a code to mean that the program has noticed a failure.
#pragma once
#include <bits/runtime_types.h>
#include <bits/device_properties.h>

// The stream of a copy that is not asynchronous.
#define BLOCKING cudaStream_t(-1)

// Errors and devices. There is one device.

extern "C" {
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);

cudaError_t cudaRuntimeGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags);
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted);
cudaError_t cudaDeviceGetPCIBusId(char* out, int size, int device);
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceReset();
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit);
}
inline cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }
[[warpbook::retired("use cudaDeviceSynchronize")]] inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
[[warpbook::retired("use cudaDeviceReset")]] inline cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
[[warpbook::retired("use cudaDeviceSetLimit")]] inline cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}
[[warpbook::retired("use cudaDeviceGetLimit")]] inline cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}

// Hints, which are checked and remembered but change nothing.

extern "C" {
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaGetDeviceFlags(unsigned* flags);
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config);
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config);
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config);
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config);
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache config);
cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig config);
cudaError_t __prefetch(const void* block, size_t bytes, cudaMemLocationType place, int device, unsigned flags, cudaStream_t stream);
cudaError_t __advise(const void* block, size_t bytes, cudaMemoryAdvise advice, cudaMemLocationType place, int device);
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* block, size_t bytes = 0, unsigned flags = cudaMemAttachSingle);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* out, int device);
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* out, int device);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes);
}
template <class Kernel> cudaError_t cudaFuncSetCacheConfig(Kernel* kernel, cudaFuncCache config) {
  return cudaFuncSetCacheConfig((const void*)kernel, config);
}
template <class Kernel> cudaError_t cudaFuncSetSharedMemConfig(Kernel* kernel, cudaSharedMemConfig config) {
  return cudaFuncSetSharedMemConfig((const void*)kernel, config);
}
[[warpbook::retired("use cudaDeviceSetCacheConfig")]] inline cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) {
  return cudaDeviceSetCacheConfig(config);
}
inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }

// Before CUDA 13 a place was the number of a device.
constexpr cudaMemLocationType __place_of(int device) { return device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice; }
inline cudaError_t cudaMemPrefetchAsync(const void* p, size_t bytes, cudaMemLocation to, unsigned flags, cudaStream_t stream = 0) {
  return __prefetch(p, bytes, to.type, to.id, flags, stream);
}
inline cudaError_t cudaMemPrefetchAsync(const void* p, size_t bytes, int device, cudaStream_t stream = 0) {
  return __prefetch(p, bytes, __place_of(device), device, 0, stream);
}
inline cudaError_t cudaMemAdvise(const void* p, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation at) {
  return __advise(p, bytes, advice, at.type, at.id);
}
inline cudaError_t cudaMemAdvise(const void* p, size_t bytes, cudaMemoryAdvise advice, int device) {
  return __advise(p, bytes, advice, __place_of(device), device);
}

// Allocations.

extern "C" {
cudaError_t cudaMalloc(void** out, size_t bytes);
cudaError_t cudaMallocAsync(void** out, size_t bytes, cudaStream_t stream);
cudaError_t cudaMallocPitch(void** out, size_t* pitch, size_t width, size_t height);
cudaError_t cudaMallocManaged(void** out, size_t bytes, unsigned flags = cudaMemAttachGlobal);
cudaError_t cudaHostAlloc(void** out, size_t bytes, unsigned flags);
cudaError_t cudaFree(void* block);
cudaError_t cudaFreeAsync(void* block, cudaStream_t stream);
cudaError_t cudaFreeHost(void* block);
cudaError_t cudaHostRegister(void* block, size_t bytes, unsigned flags);
cudaError_t cudaHostUnregister(void* block);
cudaError_t cudaHostGetDevicePointer(void** out, void* block, unsigned flags);
cudaError_t cudaHostGetFlags(unsigned* flags, void* block);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* out, const void* address);
cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes);
}
inline cudaError_t cudaMallocHost(void** out, size_t bytes) { return cudaHostAlloc(out, bytes, cudaHostAllocDefault); }
template <class T> cudaError_t cudaMalloc(T** out, size_t bytes) { return cudaMalloc((void**)out, bytes); }
template <class T> cudaError_t cudaMallocAsync(T** out, size_t bytes, cudaStream_t stream) { return cudaMallocAsync((void**)out, bytes, stream); }
template <class T> cudaError_t cudaMallocPitch(T** out, size_t* pitch, size_t width, size_t height) {
  return cudaMallocPitch((void**)out, pitch, width, height);
}
template <class T> cudaError_t cudaMallocManaged(T** out, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void**)out, bytes, flags);
}
template <class T> cudaError_t cudaHostAlloc(T** out, size_t bytes, unsigned flags) { return cudaHostAlloc((void**)out, bytes, flags); }
template <class T> cudaError_t cudaMallocHost(T** out, size_t bytes, unsigned flags = 0) { return cudaHostAlloc((void**)out, bytes, flags); }
template <class T> cudaError_t cudaHostGetDevicePointer(T** out, void* block, unsigned flags) {
  return cudaHostGetDevicePointer((void**)out, block, flags);
}
inline cudaError_t cudaMalloc3D(cudaPitchedPtr* out, cudaExtent e) {
  if (!out) return cudaMalloc(nullptr, 0);
  *out = {nullptr, 0, e.width, e.height};
  return cudaMallocPitch(&out->ptr, &out->pitch, e.width, e.height * e.depth);
}

// Copies and fills.

extern "C" {
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream = 0);
cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes, cudaStream_t stream = 0);
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream = 0);
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* box, cudaStream_t stream = 0);
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream = 0);
cudaError_t __fill_box(const cudaPitchedPtr* to, int value, const cudaExtent* extent, cudaStream_t stream);
}
inline cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) { return cudaMemcpyAsync(to, from, bytes, kind, BLOCKING); }
inline cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, BLOCKING);
}
inline cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, BLOCKING);
}
inline cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* box) { return cudaMemcpy3DAsync(box, BLOCKING); }
inline cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream = 0) { return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream); }
inline cudaError_t cudaMemset(void* to, int value, size_t bytes) { return cudaMemsetAsync(to, value, bytes); }
inline cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) { return cudaMemset2DAsync(to, pitch, value, width, height); }
inline cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent e, cudaStream_t stream = 0) { return __fill_box(&to, value, &e, stream); }
inline cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent e) { return cudaMemset3DAsync(to, value, e); }

// Symbols. One is given as the variable itself, or as its address cast to const void*.

extern "C" {
cudaError_t __copy_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t __copy_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t __symbol_size(size_t* out, const void* symbol);
cudaError_t __find_symbol(void** out, const void* symbol);
// Returns the variable if it is a symbol, and otherwise the address that it holds.
const void* __symbol_at(const void* const* variable);
}
template <class T> const void* __symbol_address(const T& symbol) {
  if constexpr (__is_same(T, const void*)) return __symbol_at(&symbol);
  else return (const void*)&symbol;
}
template <class T> cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                                       cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
  return __copy_to_symbol(__symbol_address(symbol), from, bytes, offset, kind, stream);
}
template <class T> cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                                         cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
  return __copy_from_symbol(to, __symbol_address(symbol), bytes, offset, kind, stream);
}
template <class T> cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, BLOCKING);
}
template <class T> cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, BLOCKING);
}
template <class T> cudaError_t cudaGetSymbolSize(size_t* out, const T& symbol) { return __symbol_size(out, __symbol_address(symbol)); }
template <class T> cudaError_t cudaGetSymbolAddress(void** out, const T& symbol) { return __find_symbol(out, __symbol_address(symbol)); }
#undef BLOCKING

// Streams and events.

extern "C" {
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* out, unsigned flags, int priority);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority);
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags);
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t run, void* data);
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t run, void* data, unsigned flags);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* out, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream = 0, unsigned flags = 0);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
}
inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* out, unsigned flags) { return cudaStreamCreateWithPriority(out, flags, 0); }
inline cudaError_t cudaStreamCreate(cudaStream_t* out) { return cudaStreamCreateWithFlags(out, cudaStreamDefault); }
inline cudaError_t cudaEventCreate(cudaEvent_t* out, unsigned flags = cudaEventDefault) { return cudaEventCreateWithFlags(out, flags); }
inline cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = 0) { return cudaEventRecordWithFlags(event, stream); }

// Kernels.

extern "C" {
void __configure_launch(unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                        size_t shared_bytes, cudaStream_t stream);
cudaError_t __warpbook_launch(const void* kernel, void** args);
cudaError_t __launch_cooperative(const void* kernel, void** args);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* out, const void* kernel);
cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value);
}
inline void __warpbook_configure(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0) {
  __configure_launch(grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes, stream);
}
template <class Kernel> cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** args, size_t shared_bytes = 0, cudaStream_t stream = 0) {
  __warpbook_configure(grid, block, shared_bytes, stream);
  return __warpbook_launch((const void*)kernel, args);
}
template <class Kernel>
cudaError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block, void** args, size_t shared_bytes = 0, cudaStream_t stream = 0) {
  __warpbook_configure(grid, block, shared_bytes, stream);
  return __launch_cooperative((const void*)kernel, args);
}
template <class Kernel> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* out, Kernel* kernel) { return cudaFuncGetAttributes(out, (const void*)kernel); }
template <class Kernel> cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}

// Occupancy.

extern "C" {
cudaError_t __resident_blocks(int* blocks, const void* kernel, int threads, size_t shared_bytes, unsigned flags);
cudaError_t __spare_shared_bytes(size_t* bytes, const void* kernel, int blocks, int threads);
}
template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, Kernel kernel, int threads, size_t shared_bytes, unsigned flags) {
  return __resident_blocks(blocks, (const void*)kernel, threads, shared_bytes, flags);
}
template <class Kernel> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel kernel, int threads, size_t shared_bytes) {
  return __resident_blocks(blocks, (const void*)kernel, threads, shared_bytes, 0);
}
template <class Kernel> cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, Kernel kernel, int blocks, int threads) {
  return __spare_shared_bytes(bytes, (const void*)kernel, blocks, threads);
}
// Finds the largest block that keeps the most threads resident.
template <class SharedBytes, class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int* grid, int* block, Kernel kernel, SharedBytes shared_bytes, int limit = 0,
                                                                    unsigned flags = 0) {
  if (!grid || !block || !kernel) return cudaErrorInvalidValue;
  if (flags > cudaOccupancyDisableCachingOverride) return __resident_blocks(grid, (const void*)kernel, 1, 0, flags);
  cudaFuncAttributes a = {};
  const cudaError_t error = cudaFuncGetAttributes(&a, (const void*)kernel);
  if (limit <= 0 || limit > a.maxThreadsPerBlock) limit = a.maxThreadsPerBlock;
  *grid = *block = 0;
  for (int threads = limit, best = 0, blocks; threads > 0; threads = (threads - 1) / 32 * 32) {
    __resident_blocks(&blocks, (const void*)kernel, threads, shared_bytes(threads), 0);
    if (blocks * threads <= best) continue;
    best = blocks * threads;
    *block = threads;
    *grid = blocks * __attribute_of(cudaDevAttrMultiProcessorCount);
  }
  return error;
}
template <class SharedBytes, class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* grid, int* block, Kernel kernel, SharedBytes shared_bytes, int limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid, block, kernel, shared_bytes, limit);
}
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* grid, int* block, Kernel kernel, size_t shared_bytes = 0, int limit = 0, unsigned flags = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid, block, kernel, [=](int) { return shared_bytes; }, limit, flags);
}
template <class Kernel> cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, Kernel kernel, size_t shared_bytes = 0, int limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(grid, block, kernel, shared_bytes, limit);
}
