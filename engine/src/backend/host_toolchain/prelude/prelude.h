// The HIP/CUDA kernel language in plain C++, included ahead of a kernel's source.
// It includes no C++ library header, because one would take longer to compile than most kernels.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier): the language chose these names.
#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

// An OS thread runs one block at a time. The linker joins `extern` arrays to one buffer.
#define __shared__ thread_local
// NOLINTEND(bugprone-reserved-identifier)

#include "atomics.h"
#include "builtins.h"
#include "intrinsics.h"
#include "launch.h"
#include "mathematics.h"
#include "vectors.h"
#include "warps.h"

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
