// Anonymous mappings are ordinary allocations. There are no descriptors to map a file by.
#pragma once

enum { PROT_NONE, PROT_READ, PROT_WRITE, MAP_SHARED = 1, MAP_PRIVATE, MAP_ANON = 0x20, MAP_ANONYMOUS = 0x20, MAP_POPULATE = 0x8000 };
#define MAP_FAILED ((void*)-1)

inline void* mmap(void*, size_t size, int, int flags, int, off_t) {
  void* block = flags & MAP_ANON ? calloc(size, 1) : nullptr;
  return block ? block : MAP_FAILED;
}
inline int munmap(void* block, size_t) { free(block); return 0; }
inline int mlock(const void*, size_t) { return 0; }
inline int munlock(const void*, size_t) { return 0; }
