// OpenMP with one thread: its pragmas change nothing. Code that shares out work by thread number is refused.
#pragma once

inline double omp_get_wtime() { return __clock_nanoseconds(CLOCK_MONOTONIC) / 1e9; }
inline double omp_get_wtick() { return 1e-9; }
inline int omp_get_num_procs() { return 1; }
inline int omp_get_max_threads() { return 1; }
inline int omp_get_num_threads() { return 1; }
inline void omp_set_num_threads(int) {}
inline void omp_set_dynamic(int) {}
[[warpbook::unsupported("OpenMP threads")]] int omp_get_thread_num();
