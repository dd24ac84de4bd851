#pragma once
#include <stddef.h>

typedef long time_t, clock_t, suseconds_t;
typedef int clockid_t;
struct timespec { time_t tv_sec; long tv_nsec; };
struct timeval { time_t tv_sec; long tv_usec; };
struct tm { int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst; };

#define CLOCKS_PER_SEC 1000000L
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4
#define CLOCK_MONOTONIC_COARSE 6
#define CLOCK_BOOTTIME 7
#define TIME_UTC 1

extern "C" {
// Every host clock reads this one, in which a launch takes its modelled time.
long __clock_nanoseconds(clockid_t clock);
void __sleep_nanoseconds(long duration);
tm* localtime_r(const time_t* when, tm* out);
tm* gmtime_r(const time_t* when, tm* out);
time_t mktime(tm* when);
size_t strftime(char* out, size_t size, const char* format, const tm* when);
}

[[warpbook::op("clock")]] __device__ long long clock64();
__host__ __device__ inline clock_t clock() {
  if (__on_device()) return clock64();
  return __clock_nanoseconds(CLOCK_PROCESS_CPUTIME_ID) / 1000;
}
inline time_t time(time_t* out) {
  time_t now = __clock_nanoseconds(CLOCK_REALTIME) / 1000000000;
  if (out) *out = now;
  return now;
}
inline int clock_gettime(clockid_t clock, timespec* out) {
  long now = __clock_nanoseconds(clock);
  out->tv_sec = now / 1000000000;
  out->tv_nsec = now % 1000000000;
  return 0;
}
inline int clock_getres(clockid_t, timespec* out) { out->tv_sec = 0; out->tv_nsec = 1; return 0; }
inline int timespec_get(timespec* out, int base) { clock_gettime(CLOCK_REALTIME, out); return base; }
inline int nanosleep(const timespec* span, timespec*) { __sleep_nanoseconds(span->tv_sec * 1000000000 + span->tv_nsec); return 0; }
inline double difftime(time_t end, time_t start) { return double(end - start); }
inline tm* localtime(const time_t* when) { static tm shared; return localtime_r(when, &shared); }
inline tm* gmtime(const time_t* when) { static tm shared; return gmtime_r(when, &shared); }
inline char* asctime(const tm* when) { static char text[32]; strftime(text, sizeof text, "%c\n", when); return text; }
inline char* ctime(const time_t* when) { return asctime(localtime(when)); }

namespace std {
using ::time_t; using ::clock_t; using ::timespec; using ::tm; using ::clock; using ::time; using ::difftime;
using ::localtime; using ::gmtime; using ::asctime; using ::ctime; using ::strftime; using ::mktime; using ::timespec_get;
}
