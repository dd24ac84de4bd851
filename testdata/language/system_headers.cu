// The corners of POSIX, of locales and of GCC's built-ins that timing and set-up code leans on.
#include <clocale>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <signal.h>  // included, and never used
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <unistd.h>

int main() {
  printf("%d %s\n", setlocale(LC_ALL, "Klingon") == nullptr, setlocale(LC_NUMERIC, "C"));
  std::cout.imbue(std::locale::classic());

  int* page = (int*)mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  page[1] = MAX(3, 7);
  std::cout << page[0] << ' ' << page[1] << '\n';
  printf("swap %d", __sync_val_compare_and_swap(&page[1], 7, 12));
  printf(" %d", __sync_bool_compare_and_swap(&page[1], 7, 1));
  printf(" %d\n", __sync_xor_and_fetch(&page[1], 5));
  munmap(page, 4096);

  int narrow;
  bool wrapped = __builtin_mul_overflow(65536, 65537, &narrow);
  printf("%d %d %d\n", wrapped, narrow, __builtin_parity(7));
  struct Pair { double a, b; } kept = {1, 2};
  asm volatile("" : "+m"(kept) : "r,m"(kept) : "memory");

  utsname system;
  uname(&system);
  tms used;
  clock_t before = times(&used);
  usleep(30000);
  printf("%s %d\n", system.sysname, (times(&used) - before) * 1000 / sysconf(_SC_CLK_TCK) >= 20);
}
