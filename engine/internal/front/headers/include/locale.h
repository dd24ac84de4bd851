// Only the "C" locale is installed, so a request for another fails as it does on such a system.
#pragma once

enum { LC_CTYPE, LC_NUMERIC, LC_TIME, LC_COLLATE, LC_MONETARY, LC_MESSAGES, LC_ALL };

inline char* setlocale(int, const char* name) {
  static char installed[] = "C";
  return !name || !*name || !strcmp(name, "C") || !strcmp(name, "POSIX") ? installed : nullptr;
}
namespace std { using ::setlocale; }
