#pragma once

struct utsname { char sysname[65], nodename[65], release[65], version[65], machine[65]; };
inline int uname(utsname* out) {
  *out = {"Linux", "localhost", "emulated", "warpbook", "x86_64"};
  return 0;
}
