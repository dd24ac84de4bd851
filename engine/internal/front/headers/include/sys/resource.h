#pragma once
#include <sys/time.h>

#define RUSAGE_SELF 0

// All of the program's time counts as user time.
struct rusage { timeval ru_utime, ru_stime; };
inline int getrusage(int, rusage* out) {
  long used = clock();
  *out = {{used / 1000000, used % 1000000}, {}};
  return 0;
}
