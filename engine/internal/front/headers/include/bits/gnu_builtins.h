// The built-in functions of GCC that host code calls. Host threads never overlap, so a plain update is atomic.
#pragma once

enum { __ATOMIC_RELAXED, __ATOMIC_CONSUME, __ATOMIC_ACQUIRE, __ATOMIC_RELEASE, __ATOMIC_ACQ_REL, __ATOMIC_SEQ_CST };

template <class T, class V> T __sync_lock_test_and_set(volatile T* p, V x) { T old = *p; *p = T(x); return old; }
template <class T, class V> T __atomic_exchange_n(volatile T* p, V x, int) { return __sync_lock_test_and_set(p, x); }
template <class T> T __atomic_load_n(const volatile T* p, int) { return *p; }
template <class T, class V> void __atomic_store_n(volatile T* p, V x, int) { *p = T(x); }
template <class T> void __sync_lock_release(volatile T* p) { *p = 0; }
template <class T, class U, class V> T __sync_val_compare_and_swap(volatile T* p, U expected, V x) {
  return *p == T(expected) ? __sync_lock_test_and_set(p, x) : *p;
}
template <class T, class U, class V> bool __sync_bool_compare_and_swap(volatile T* p, U expected, V x) {
  return __sync_val_compare_and_swap(p, expected, x) == T(expected);
}
inline void __sync_synchronize() {}
inline void __atomic_thread_fence(int) {}

#define UPDATE(name, op)                                                                                                      \
  template <class T, class V> T __sync_fetch_and_##name(volatile T* p, V x) { return __sync_lock_test_and_set(p, *p op x); }  \
  template <class T, class V> T __sync_##name##_and_fetch(volatile T* p, V x) { return __sync_fetch_and_##name(p, x) op x; }  \
  template <class T, class V> T __atomic_fetch_##name(volatile T* p, V x, int) { return __sync_fetch_and_##name(p, x); }      \
  template <class T, class V> T __atomic_##name##_fetch(volatile T* p, V x, int) { return __sync_##name##_and_fetch(p, x); }
UPDATE(add, +) UPDATE(sub, -) UPDATE(and, &) UPDATE(or, |) UPDATE(xor, ^)
#undef UPDATE

#define CHECKED(name, op)                                                                  \
  template <class A, class B, class T> bool __builtin_##name##_overflow(A a, B b, T* out) { \
    __int128 exact = __int128(a) op __int128(b);                                           \
    return __int128(*out = T(exact)) != exact;                                             \
  }
CHECKED(add, +) CHECKED(sub, -) CHECKED(mul, *)
#undef CHECKED

inline int __builtin_parityll(unsigned long long x) { return __builtin_popcountll(x) & 1; }
inline int __builtin_parityl(unsigned long x) { return __builtin_parityll(x); }
inline int __builtin_parity(unsigned x) { return __builtin_parityll(x); }
