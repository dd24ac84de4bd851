#pragma once

struct timeb { time_t time; unsigned short millitm; short timezone, dstflag; };
inline int ftime(timeb* out) {
  long now = __clock_nanoseconds(CLOCK_REALTIME) / 1000000;
  *out = {now / 1000, (unsigned short)(now % 1000), 0, 0};
  return 0;
}
