#pragma once

// Variable arguments lie in consecutive 8-byte slots.
typedef char* va_list;

#define va_start(list, last) __builtin_va_start(list, last)
#define va_arg(list, type) __builtin_va_arg(list, type)
#define va_copy(to, from) ((void)((to) = (from)))
#define va_end(list) ((void)(list))

namespace std { using ::va_list; }
