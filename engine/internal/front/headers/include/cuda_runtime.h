// The prelude of every CUDA compilation. Like nvcc's, it brings much of the C library with it.
#pragma once
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <bits/basic_algorithms.h>
#include <limits>
#include <new>
#include <bits/language.h>

#include <bits/wide_integers.h>
#include <bits/vector_types.h>
#include <bits/scalar_intrinsics.h>
#include <bits/gnu_builtins.h>
#include <bits/thread_intrinsics.h>
#include <bits/runtime_api.h>
#include <bits/unsupported.h>
