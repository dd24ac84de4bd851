// Stands in for the header of NVIDIA's samples: timers, options, comparisons and data files.
#pragma once
#include <algorithm>
#include <helper_string.h>
#include <helper_timer.h>
#include <iostream>

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

// Threshold is the fraction of elements that may differ by more than epsilon.
template <class T, class S> bool compareData(const T* reference, const T* data, unsigned count, S epsilon, float threshold) {
  unsigned wrong = 0;
  for (unsigned i = 0; i < count; i++) wrong += !(fabsf(float(reference[i]) - float(data[i])) <= epsilon);
  return wrong == 0 || wrong < count * threshold;
}
inline bool sdkCompareL2fe(const float* reference, const float* data, unsigned count, float epsilon) {
  double error = 0, size = 0;
  for (unsigned i = 0; i < count; i++) {
    error += pow(reference[i] - data[i], 2);
    size += pow(reference[i], 2);
  }
  return size >= 1e-7 && sqrt(error / size) < epsilon;
}
template <class T, class S> bool sdkWriteFile(const char* path, const T* data, unsigned count, S epsilon, bool, bool append = false) {
  std::ofstream out(path, append ? std::ios::app : std::ios::out);
  if (!append) out << "# " << epsilon << "\n";
  for (unsigned i = 0; i < count; i++) out << data[i] << ' ';
  return bool(out << '\n');
}
// Reads numbers into *data, which is allocated if it is null and must otherwise have room for exactly *count.
template <class T> bool sdkReadFile(const char* path, T** data, unsigned* count, bool) {
  std::ifstream in(path);
  if (!in) return false;
  std::vector<T> values;
  for (float value; in >> value;) values.push_back(T(value));
  if (!*data) *data = (T*)malloc((*count = values.size()) * sizeof(T));
  if (*count == values.size()) std::copy(values.begin(), values.end(), *data);
  return *count == values.size();
}
template <class T, class S> bool compareDataAsFloatThreshold(const T* reference, const T* data, unsigned count, S epsilon, float threshold) {
  return compareData(reference, data, count, fmaxf(epsilon, 1e-3f), threshold);
}
#define IMAGES(name) [[warpbook::unsupported("the samples' image files")]] bool name(...);
IMAGES(sdkLoadPGM) IMAGES(sdkSavePGM) IMAGES(sdkLoadPPM4) IMAGES(sdkLoadPPM4ub) IMAGES(sdkSavePPM4ub)
#undef IMAGES
