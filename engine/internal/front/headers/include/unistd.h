#pragma once
#include <getopt.h>
#include <stdlib.h>
#include <time.h>

#define F_OK 0
#define R_OK 4

inline unsigned sleep(unsigned seconds) { __sleep_nanoseconds(seconds * 1000000000L); return 0; }
inline int usleep(useconds_t micros) { __sleep_nanoseconds(micros * 1000L); return 0; }
inline pid_t getpid() { return 1; }
inline int unlink(const char* path) { return remove(path); }
inline int access(const char* path, int) { FILE* file = fopen(path, "r"); return file ? fclose(file) : -1; }
[[noreturn]] inline void _exit(int status) { _Exit(status); }
[[warpbook::unsupported("starting processes")]] pid_t fork();
