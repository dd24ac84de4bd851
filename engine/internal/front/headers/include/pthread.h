// A host thread runs to its end as it is created. That is one of the orders that a real
// system may choose, so long as no thread waits for another that has yet to run.
#pragma once
#include <unistd.h>

typedef unsigned long pthread_t;
struct pthread_attr_t {};
struct pthread_mutexattr_t {};
struct pthread_mutex_t { bool locked; };
struct [[warpbook::unsupported("host threads that wait for each other")]] pthread_cond_t;
struct [[warpbook::unsupported("host threads that wait for each other")]] pthread_barrier_t;
#define PTHREAD_MUTEX_INITIALIZER {}
#define PTHREAD_CREATE_JOINABLE 0
#define PTHREAD_CREATE_DETACHED 1

// A thread is named by the address of its result. The main one is zero.
inline pthread_t __running_thread;
struct __thread_exit { void* result; };

inline pthread_t pthread_self() { return __running_thread; }
inline int pthread_equal(pthread_t a, pthread_t b) { return a == b; }
inline int pthread_create(pthread_t* out, const pthread_attr_t*, void* (*run)(void*), void* argument) {
  void** result = new void*;
  pthread_t creator = __running_thread;
  __running_thread = *out = pthread_t(result);
  try {
    *result = run(argument);
  } catch (__thread_exit& early) {
    *result = early.result;
  }
  __running_thread = creator;
  return 0;
}
[[noreturn]] inline void pthread_exit(void* result) {
  if (!__running_thread) exit(0);
  throw __thread_exit{result};
}
inline int pthread_join(pthread_t thread, void** result) {
  if (result) *result = *(void**)thread;
  delete (void**)thread;
  return 0;
}
inline int pthread_detach(pthread_t) { return 0; }
inline int pthread_cancel(pthread_t) { return 0; }
inline int pthread_attr_init(pthread_attr_t*) { return 0; }
inline int pthread_attr_setdetachstate(pthread_attr_t*, int) { return 0; }
inline int pthread_attr_destroy(pthread_attr_t*) { return 0; }

inline int pthread_mutex_init(pthread_mutex_t* m, const pthread_mutexattr_t*) { m->locked = false; return 0; }
inline int pthread_mutex_destroy(pthread_mutex_t*) { return 0; }
inline int pthread_mutex_unlock(pthread_mutex_t* m) { m->locked = false; return 0; }
inline int pthread_mutex_trylock(pthread_mutex_t* m) {
  const int busy = 16;
  if (m->locked) return busy;
  m->locked = true;
  return 0;
}
inline int pthread_mutex_lock(pthread_mutex_t* m) {
  if (pthread_mutex_trylock(m) == 0) return 0;
  fputs("this mutex is already held, and warpbook does not support host threads that wait for each other\n", stderr);
  abort();
}
