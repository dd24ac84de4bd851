// Stands in for the header of NVIDIA's samples: a stopwatch that reads in milliseconds.
#pragma once

class StopWatchInterface {
  long started = 0, total = 0;  // in nanoseconds
  int laps = 0;
  bool running = false;

  long lap() const { return running ? __clock_nanoseconds(CLOCK_MONOTONIC) - started : 0; }

 public:
  void start() { started = __clock_nanoseconds(CLOCK_MONOTONIC); running = true; }
  void stop() { total += lap(); laps++; running = false; }
  void reset() { total = laps = 0; if (running) start(); }
  float getTime() const { return (total + lap()) / 1e6; }
  float getAverageTime() const { return laps ? total / 1e6 / laps : 0; }
};

inline bool sdkCreateTimer(StopWatchInterface** timer) { *timer = new StopWatchInterface; return true; }
inline bool sdkDeleteTimer(StopWatchInterface** timer) { delete *timer; *timer = nullptr; return true; }
inline bool sdkStartTimer(StopWatchInterface** timer) { if (*timer) (*timer)->start(); return true; }
inline bool sdkStopTimer(StopWatchInterface** timer) { if (*timer) (*timer)->stop(); return true; }
inline bool sdkResetTimer(StopWatchInterface** timer) { if (*timer) (*timer)->reset(); return true; }
inline float sdkGetTimerValue(StopWatchInterface** timer) { return *timer ? (*timer)->getTime() : 0; }
inline float sdkGetAverageTimerValue(StopWatchInterface** timer) { return *timer ? (*timer)->getAverageTime() : 0; }
