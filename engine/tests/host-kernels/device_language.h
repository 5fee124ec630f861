// As much of the HIP language as the built-in kernels use, in plain C++.
// A block's threads run one after another, so there is no __syncthreads.
#pragma once

#include <atomic>
#include <cmath>

#include "host_kernels.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the language chose these names.
#define __global__ inline
#define __shared__ [[maybe_unused]] static thread_local
// NOLINTEND(bugprone-reserved-identifier)

namespace host_kernels::device {

inline thread_local Dim3 gridDim;
inline thread_local Dim3 blockDim;
inline thread_local Dim3 blockIdx;
inline thread_local Dim3 threadIdx;

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through the cast.
inline int atomicAdd(int* address, int value) {
  static_assert(sizeof(std::atomic<int>) == sizeof(int) && std::atomic<int>::is_always_lock_free);
  return reinterpret_cast<std::atomic<int>*>(address)->fetch_add(value, std::memory_order_relaxed);
}

}  // namespace host_kernels::device
