// What threads do together: barriers, fences, atomics and warp-wide operations.
#pragma once

[[warpbook::op("barrier")]] __device__ void __syncthreads();
[[warpbook::op("barrier_count")]] __device__ int __syncthreads_count(bool predicate);
__device__ inline int __syncthreads_or(bool predicate) { return __syncthreads_count(predicate) != 0; }
__device__ inline int __syncthreads_and(bool predicate) { return __syncthreads_count(!predicate) == 0; }
[[warpbook::op("syncwarp")]] __device__ void __syncwarp(unsigned mask = 0xFFFFFFFF);
[[warpbook::op("fence.block")]] __device__ void __threadfence_block();
[[warpbook::op("fence.device")]] __device__ void __threadfence();
[[warpbook::op("fence.system")]] __device__ void __threadfence_system();
[[warpbook::op("sleep")]] __device__ void __nanosleep(unsigned nanoseconds);
[[warpbook::op("trap")]] __device__ void __trap();
__device__ inline void __brkpt() { __trap(); }

[[warpbook::op("inspace.global")]] __device__ bool __isGlobal(const void*);
[[warpbook::op("inspace.shared")]] __device__ bool __isShared(const void*);
[[warpbook::op("inspace.local")]] __device__ bool __isLocal(const void*);
[[warpbook::op("inspace.constant")]] __device__ bool __isConstant(const void*);

// Loads and stores with a cache hint. A value that is not a scalar moves as the plain access does.
#define HINTED(T)                                                          \
  [[warpbook::op("load.readonly")]] __device__ T __ldg(const T*);          \
  [[warpbook::op("load.bypass")]] __device__ T __ldcg(const T*);
HINTED(int) HINTED(unsigned) HINTED(long long) HINTED(unsigned long long) HINTED(float) HINTED(double)
#undef HINTED
#define LOAD(name) template <class T> __device__ T name(const T* address) { return *address; }
#define STORE(name) template <class T> __device__ void name(T* address, typename std::__identity<T>::type value) { *address = value; }
LOAD(__ldg) LOAD(__ldcg) LOAD(__ldca) LOAD(__ldcs) LOAD(__ldlu) STORE(__stwb) STORE(__stcg) STORE(__stcs) STORE(__stwt)
#undef LOAD
#undef STORE
template <class T> __device__ T __ldcv(const T* address) {
  if constexpr (__is_class(T)) return *address;
  else return *(const volatile T*)address;
}

// Every atomic has the scope of the whole system, which satisfies the narrower ones too.
#define SCOPES(text, T, name, ...)                                         \
  [[warpbook::op(text)]] __device__ T name(T* address, __VA_ARGS__);       \
  [[warpbook::op(text)]] __device__ T name##_block(T* address, __VA_ARGS__); \
  [[warpbook::op(text)]] __device__ T name##_system(T* address, __VA_ARGS__);
#define ATOMIC(name, text, T) SCOPES("atomic_" text, T, atomic##name, T value)
#define ORDERED(T, sign) \
  ATOMIC(Min, "min_" sign, T) ATOMIC(Max, "max_" sign, T) ATOMIC(And, "and", T) ATOMIC(Or, "or", T) ATOMIC(Xor, "xor", T)
#define WORD(T, sign) \
  ORDERED(T, sign) ATOMIC(Add, "add", T) ATOMIC(Exch, "exch", T) SCOPES("atomic_cas", T, atomicCAS, T expected, T value)
#define SUBTRACT(name, T) __device__ inline T name(T* address, T value) { return atomicAdd(address, T(0U - value)); }
WORD(int, "s") WORD(unsigned, "u") WORD(unsigned long long, "u") ORDERED(long long, "s")
ATOMIC(Add, "add", float) ATOMIC(Add, "add", double) ATOMIC(Exch, "exch", float)
ATOMIC(Inc, "inc", unsigned) ATOMIC(Dec, "dec", unsigned)
SUBTRACT(atomicSub, int) SUBTRACT(atomicSub_block, int) SUBTRACT(atomicSub_system, int)
SUBTRACT(atomicSub, unsigned) SUBTRACT(atomicSub_block, unsigned) SUBTRACT(atomicSub_system, unsigned)
[[warpbook::op("atomic_cas")]] __device__ unsigned short atomicCAS(unsigned short* address, unsigned short expected, unsigned short value);
#undef SCOPES
#undef ATOMIC
#undef ORDERED
#undef WORD
#undef SUBTRACT
__device__ inline float2 atomicAdd(float2* p, float2 v) { return {atomicAdd(&p->x, v.x), atomicAdd(&p->y, v.y)}; }
__device__ inline float4 atomicAdd(float4* p, float4 v) {
  return {atomicAdd(&p->x, v.x), atomicAdd(&p->y, v.y), atomicAdd(&p->z, v.z), atomicAdd(&p->w, v.w)};
}

[[warpbook::op("laneid")]] __device__ unsigned __lane_id();
[[warpbook::op("activemask")]] __device__ unsigned __activemask();
[[warpbook::op("ballot")]] __device__ unsigned __ballot_sync(unsigned mask, bool predicate);
__device__ inline int __any_sync(unsigned mask, bool predicate) { return __ballot_sync(mask, predicate) != 0; }
__device__ inline int __all_sync(unsigned mask, bool predicate) { return __ballot_sync(mask, !predicate) == 0; }
__device__ inline int __uni_sync(unsigned mask, bool predicate) { return __all_sync(mask, predicate) | __all_sync(mask, !predicate); }

#define SHUFFLES(T)                                                                                               \
  [[warpbook::op("shuffle.idx")]] __device__ T __shfl_sync(unsigned mask, T value, int lane, int width = 32);     \
  [[warpbook::op("shuffle.up")]] __device__ T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32); \
  [[warpbook::op("shuffle.down")]] __device__ T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32); \
  [[warpbook::op("shuffle.xor")]] __device__ T __shfl_xor_sync(unsigned mask, T value, int lane_mask, int width = 32);
#define INTEGER(T) SHUFFLES(T) [[warpbook::op("match")]] __device__ unsigned __match_any_sync(unsigned mask, T value);
INTEGER(int) INTEGER(unsigned) INTEGER(long) INTEGER(unsigned long) INTEGER(long long) INTEGER(unsigned long long)
SHUFFLES(float) SHUFFLES(double)
#undef SHUFFLES
#undef INTEGER
__device__ inline unsigned __match_any_sync(unsigned mask, float value) { return __match_any_sync(mask, __float_as_int(value)); }
__device__ inline unsigned __match_any_sync(unsigned mask, double value) { return __match_any_sync(mask, __double_as_longlong(value)); }
template <class T> __device__ unsigned __match_all_sync(unsigned mask, T value, int* all_equal) {
  *all_equal = __match_any_sync(mask, value) == __ballot_sync(mask, true);
  return *all_equal ? mask : 0;
}

#define REDUCE(name, text, T) [[warpbook::op("reduce." text)]] __device__ T __reduce_##name##_sync(unsigned mask, T value);
REDUCE(add, "add", int) REDUCE(min, "min_s", int) REDUCE(max, "max_s", int)
REDUCE(add, "add", unsigned) REDUCE(min, "min_u", unsigned) REDUCE(max, "max_u", unsigned)
REDUCE(and, "and", unsigned) REDUCE(or, "or", unsigned) REDUCE(xor, "xor", unsigned)
#undef REDUCE

// The forms without a mask take in whichever lanes are active.
#define RETIRED(name) [[warpbook::retired("use " #name "_sync, which names the lanes that take part")]] __device__ inline
#define VOTE(T, name) RETIRED(name) T name(int predicate) { return name##_sync(__activemask(), predicate); }
#define SHUFFLE(name) \
  template <class T> RETIRED(name) T name(T value, int lane, int width = 32) { return name##_sync(__activemask(), value, lane, width); }
VOTE(unsigned, __ballot) VOTE(int, __any) VOTE(int, __all)
SHUFFLE(__shfl) SHUFFLE(__shfl_up) SHUFFLE(__shfl_down) SHUFFLE(__shfl_xor)
#undef RETIRED
#undef VOTE
#undef SHUFFLE
