#pragma once

// All of the program's time counts as user time, in ticks of 10 ms.
struct tms { clock_t tms_utime, tms_stime, tms_cutime, tms_cstime; };
inline clock_t times(tms* out) {
  if (out) *out = {clock() / 10000, 0, 0, 0};
  return __clock_nanoseconds(CLOCK_MONOTONIC) / 10000000;
}
