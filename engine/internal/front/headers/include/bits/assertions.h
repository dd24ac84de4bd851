#pragma once
#include <stddef.h>

[[warpbook::op("assert_fail")]] __device__ void __device_assert_fail(const char* condition, const char* function);
extern "C" [[noreturn]] void __host_assert_fail(const char* condition, const char* function);

__host__ __device__ inline void __assert_fail(const char* condition, const char* function) {
  if (__on_device()) __device_assert_fail(condition, function);
  else __host_assert_fail(condition, function);
}
