#pragma once
// What -std=c++20 adds to the implicit header.
#undef __cplusplus
#define __cplusplus 202002L
#define __cpp_concepts 201907L
#include <compare>
