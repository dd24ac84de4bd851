#pragma once
#include <time.h>

struct timezone { int tz_minuteswest, tz_dsttime; };

inline int gettimeofday(timeval* out, void*) {
  long now = __clock_nanoseconds(CLOCK_REALTIME) / 1000;
  out->tv_sec = now / 1000000;
  out->tv_usec = now % 1000000;
  return 0;
}
inline void timersub(const timeval* a, const timeval* b, timeval* out) {
  long micros = a->tv_usec - b->tv_usec;
  out->tv_sec = a->tv_sec - b->tv_sec - (micros < 0);
  out->tv_usec = micros < 0 ? micros + 1000000 : micros;
}
