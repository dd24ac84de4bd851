#pragma once

constexpr int isdigit(int c) { return c >= '0' && c <= '9'; }
constexpr int islower(int c) { return c >= 'a' && c <= 'z'; }
constexpr int isupper(int c) { return c >= 'A' && c <= 'Z'; }
constexpr int isalpha(int c) { return islower(c) || isupper(c); }
constexpr int isalnum(int c) { return isalpha(c) || isdigit(c); }
constexpr int isxdigit(int c) { return isdigit(c) || ((c | 32) >= 'a' && (c | 32) <= 'f'); }
constexpr int isblank(int c) { return c == ' ' || c == '\t'; }
constexpr int isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr int isprint(int c) { return c >= ' ' && c <= '~'; }
constexpr int isgraph(int c) { return c > ' ' && c <= '~'; }
constexpr int ispunct(int c) { return isgraph(c) && !isalnum(c); }
constexpr int iscntrl(int c) { return (c >= 0 && c < ' ') || c == 127; }
constexpr int isascii(int c) { return c >= 0 && c < 128; }
constexpr int tolower(int c) { return isupper(c) ? c + 32 : c; }
constexpr int toupper(int c) { return islower(c) ? c - 32 : c; }

namespace std {
using ::isdigit; using ::islower; using ::isupper; using ::isalpha; using ::isalnum; using ::isxdigit; using ::isblank;
using ::isspace; using ::isprint; using ::isgraph; using ::ispunct; using ::iscntrl; using ::tolower; using ::toupper;
}
