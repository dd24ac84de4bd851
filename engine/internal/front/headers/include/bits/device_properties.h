#pragma once

// Each property is also an attribute, and the runtime knows it by that number. The list keeps
// those that CUDA 13 took out of the structure, such as clockRate, since courses still print them.
#define PROPERTIES(X) \
  X(int, maxThreadsPerBlock, MaxThreadsPerBlock, 1) \
  X(size_t, sharedMemPerBlock, MaxSharedMemoryPerBlock, 8) \
  X(size_t, totalConstMem, TotalConstantMemory, 9) \
  X(int, warpSize, WarpSize, 10) \
  X(size_t, memPitch, MaxPitch, 11) \
  X(int, regsPerBlock, MaxRegistersPerBlock, 12) \
  X(int, clockRate, ClockRate, 13) \
  X(size_t, textureAlignment, TextureAlignment, 14) \
  X(int, deviceOverlap, GpuOverlap, 15) \
  X(int, multiProcessorCount, MultiProcessorCount, 16) \
  X(int, kernelExecTimeoutEnabled, KernelExecTimeout, 17) \
  X(int, integrated, Integrated, 18) \
  X(int, canMapHostMemory, CanMapHostMemory, 19) \
  X(int, computeMode, ComputeMode, 20) \
  X(size_t, surfaceAlignment, SurfaceAlignment, 30) \
  X(int, concurrentKernels, ConcurrentKernels, 31) \
  X(int, ECCEnabled, EccEnabled, 32) \
  X(int, pciBusID, PciBusId, 33) \
  X(int, pciDeviceID, PciDeviceId, 34) \
  X(int, tccDriver, TccDriver, 35) \
  X(int, memoryClockRate, MemoryClockRate, 36) \
  X(int, memoryBusWidth, GlobalMemoryBusWidth, 37) \
  X(int, l2CacheSize, L2CacheSize, 38) \
  X(int, maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, 39) \
  X(int, asyncEngineCount, AsyncEngineCount, 40) \
  X(int, unifiedAddressing, UnifiedAddressing, 41) \
  X(int, pciDomainID, PciDomainId, 50) \
  X(size_t, texturePitchAlignment, TexturePitchAlignment, 51) \
  X(int, major, ComputeCapabilityMajor, 75) \
  X(int, minor, ComputeCapabilityMinor, 76) \
  X(int, streamPrioritiesSupported, StreamPrioritiesSupported, 78) \
  X(int, globalL1CacheSupported, GlobalL1CacheSupported, 79) \
  X(int, localL1CacheSupported, LocalL1CacheSupported, 80) \
  X(size_t, sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, 81) \
  X(int, regsPerMultiprocessor, MaxRegistersPerMultiprocessor, 82) \
  X(int, managedMemory, ManagedMemory, 83) \
  X(int, isMultiGpuBoard, IsMultiGpuBoard, 84) \
  X(int, multiGpuBoardGroupID, MultiGpuBoardGroupID, 85) \
  X(int, hostNativeAtomicSupported, HostNativeAtomicSupported, 86) \
  X(int, singleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio, 87) \
  X(int, pageableMemoryAccess, PageableMemoryAccess, 88) \
  X(int, concurrentManagedAccess, ConcurrentManagedAccess, 89) \
  X(int, computePreemptionSupported, ComputePreemptionSupported, 90) \
  X(int, canUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem, 91) \
  X(int, cooperativeLaunch, CooperativeLaunch, 95) \
  X(int, cooperativeMultiDeviceLaunch, CooperativeMultiDeviceLaunch, 96) \
  X(size_t, sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin, 97) \
  X(int, hostRegisterSupported, HostRegisterSupported, 99) \
  X(int, directManagedMemAccessFromHost, DirectManagedMemAccessFromHost, 101) \
  X(int, maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor, 106) \
  X(int, persistingL2CacheMaxSize, MaxPersistingL2CacheSize, 108) \
  X(int, accessPolicyMaxWindowSize, MaxAccessPolicyWindowSize, 109) \
  X(size_t, reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock, 111) \
  X(int, memoryPoolsSupported, MemoryPoolsSupported, 115) \
  X(int, clusterLaunch, ClusterLaunch, 120)

#define ATTRIBUTE(T, field, name, number) cudaDevAttr##name = number,
enum cudaDeviceAttr {
  PROPERTIES(ATTRIBUTE)
  cudaDevAttrMaxBlockDimX = 2, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ,
  cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ
};

struct cudaUUID_t { char bytes[16]; };

#define FIELD(T, field, name, number) T field;
struct cudaDeviceProp {
  char name[256];
  cudaUUID_t uuid;
  size_t totalGlobalMem;
  int maxThreadsDim[3], maxGridSize[3];
  PROPERTIES(FIELD)
  // These are zero, as what they describe is outside the subset.
  int maxTexture1D, maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2], maxTexture2DLayered[3];
  int maxTexture1DLinear, maxTexture2DLinear[3], maxTexture1DMipmap, maxTexture2DMipmap[2], maxTexture2DGather[2], maxTexture3DAlt[3];
  int maxTextureCubemap, maxTextureCubemapLayered[2], maxSurfaceCubemap, maxSurfaceCubemapLayered[2];
  int maxSurface1D, maxSurface2D[2], maxSurface3D[3], maxSurface1DLayered[2], maxSurface2DLayered[3];
  int pageableMemoryAccessUsesHostPageTables;
};

extern "C" {
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t __device_identity(char* name, size_t* memory_bytes, int device);
}

inline int __attribute_of(int number) {
  int value = 0;
  cudaDeviceGetAttribute(&value, cudaDeviceAttr(number), 0);
  return value;
}

#define READ(T, field, name, number) out->field = __attribute_of(number);
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* out, int device) {
  memset(out, 0, sizeof *out);
  PROPERTIES(READ)
  for (int i = 0; i < 3; i++) {
    out->maxThreadsDim[i] = __attribute_of(cudaDevAttrMaxBlockDimX + i);
    out->maxGridSize[i] = __attribute_of(cudaDevAttrMaxGridDimX + i);
  }
  return __device_identity(out->name, &out->totalGlobalMem, device);
}
#undef PROPERTIES
#undef ATTRIBUTE
#undef FIELD
#undef READ
