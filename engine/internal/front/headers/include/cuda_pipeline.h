// The primitives for asynchronous copies to shared memory. Each copy is made at once, through registers.
#pragma once

__device__ inline void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  if (zeros) {
    memcpy(to, from, bytes - zeros);
    memset((char*)to + bytes - zeros, 0, zeros);
  } else if (bytes == 16) {
    *(int4*)to = *(const int4*)from;
  } else if (bytes == 8) {
    *(int2*)to = *(const int2*)from;
  } else {
    *(int*)to = *(const int*)from;
  }
}
__device__ inline void __pipeline_commit() {}
__device__ inline void __pipeline_wait_prior(size_t) {}
