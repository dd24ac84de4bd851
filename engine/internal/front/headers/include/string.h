#pragma once
#include <ctype.h>
#include <stddef.h>

[[warpbook::op("copy")]] void __copy_bytes(void* to, const void* from, size_t count);
[[warpbook::op("fill")]] void __fill_bytes(void* to, int value, size_t count);
__host__ __device__ inline void* memcpy(void* to, const void* from, size_t count) { __copy_bytes(to, from, count); return to; }
__host__ __device__ inline void* memset(void* to, int value, size_t count) { __fill_bytes(to, value & 255, count); return to; }
inline void* memmove(void* to, const void* from, size_t count) { return memcpy(to, from, count); }

extern "C" {
int memcmp(const void* a, const void* b, size_t count);
char* strdup(const char* text);
char* strerror(int code);
}

constexpr size_t strlen(const char* s) { size_t n = 0; while (s[n]) n++; return n; }
inline size_t strnlen(const char* s, size_t limit) { size_t n = 0; while (n < limit && s[n]) n++; return n; }
inline int ffs(int x) { int n = 1; while (n <= 32 && !(x >> (n - 1) & 1)) n++; return n % 33; }
inline void bzero(void* to, size_t count) { memset(to, 0, count); }
inline void bcopy(const void* from, void* to, size_t count) { memmove(to, from, count); }
inline char* strcpy(char* to, const char* from) { for (size_t i = 0; (to[i] = from[i]); i++) {} return to; }
inline char* stpcpy(char* to, const char* from) { return strcpy(to, from) + strlen(from); }
inline char* strncpy(char* to, const char* from, size_t count) {
  for (size_t i = 0; i < count; i++) to[i] = *from ? *from++ : 0;
  return to;
}
inline char* strcat(char* to, const char* from) { strcpy(to + strlen(to), from); return to; }
inline char* strncat(char* to, const char* from, size_t count) {
  char* end = to + strlen(to);
  for (; count && *from; count--) *end++ = *from++;
  *end = 0;
  return to;
}
inline int strncmp(const char* a, const char* b, size_t count) {
  for (; count; count--, a++, b++)
    if (*a != *b || !*a) return (unsigned char)*a - (unsigned char)*b;
  return 0;
}
inline int strcmp(const char* a, const char* b) { return strncmp(a, b, ~0UL); }
inline int strcoll(const char* a, const char* b) { return strcmp(a, b); }
inline int strncasecmp(const char* a, const char* b, size_t count) {
  for (; count; count--, a++, b++)
    if (int order = tolower((unsigned char)*a) - tolower((unsigned char)*b); order || !*a) return order;
  return 0;
}
inline int strcasecmp(const char* a, const char* b) { return strncasecmp(a, b, ~0UL); }
inline void* memchr(const void* data, int c, size_t count) {
  for (char* p = (char*)data; count; count--, p++)
    if (*p == char(c)) return p;
  return nullptr;
}
inline char* strchr(const char* s, int c) {
  for (; *s != char(c); s++)
    if (!*s) return nullptr;
  return (char*)s;
}
inline char* strrchr(const char* s, int c) {
  for (size_t i = strlen(s) + 1; i--;)
    if (s[i] == char(c)) return (char*)s + i;
  return nullptr;
}
inline char* basename(const char* path) { char* slash = strrchr(path, '/'); return slash ? slash + 1 : (char*)path; }
inline char* strcasestr(const char* s, const char* part) {
  for (size_t n = strlen(part); strncasecmp(s, part, n); s++)
    if (!*s) return nullptr;
  return (char*)s;
}
inline char* strstr(const char* s, const char* part) {
  for (size_t n = strlen(part); strncmp(s, part, n); s++)
    if (!*s) return nullptr;
  return (char*)s;
}
inline size_t strspn(const char* s, const char* set) { size_t n = 0; while (s[n] && strchr(set, s[n])) n++; return n; }
inline size_t strcspn(const char* s, const char* set) { size_t n = 0; while (!strchr(set, s[n])) n++; return n; }
inline char* strpbrk(const char* s, const char* set) { s += strcspn(s, set); return *s ? (char*)s : nullptr; }
inline char* strtok_r(char* s, const char* separators, char** rest) {
  if (!s) s = *rest;
  s += strspn(s, separators);
  *rest = s + strcspn(s, separators);
  if (**rest) *(*rest)++ = 0;
  return *s ? s : nullptr;
}
inline char* strsep(char** rest, const char* separators) {
  char* field = *rest;
  if (field && (*rest = strpbrk(field, separators))) *(*rest)++ = 0;
  return field;
}
inline char* strtok(char* s, const char* separators) { static char* rest; return strtok_r(s, separators, &rest); }

namespace std {
using ::memcpy; using ::memset; using ::memmove; using ::memcmp; using ::memchr; using ::strerror; using ::strlen;
using ::strcpy; using ::strncpy; using ::strcat; using ::strncat; using ::strcmp; using ::strncmp; using ::strchr;
using ::strrchr; using ::strstr; using ::strspn; using ::strcspn; using ::strpbrk; using ::strtok;
}
