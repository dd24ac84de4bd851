// No include guard: each inclusion looks at NDEBUG afresh.
#include <bits/assertions.h>

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __PRETTY_FUNCTION__))
#endif
