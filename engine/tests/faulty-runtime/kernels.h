// A kernel's launch, as the work of a graph's node.
#pragma once

#include "work.h"

namespace faulty {

struct Dim3 {
  unsigned x, y, z;
};

// hipKernelNodeParams.
struct KernelParameters {
  Dim3 block;
  void** extra;
  const void* function;  // A module's kernel, or a host stub.
  Dim3 grid;
  void** arguments;
  unsigned shared_bytes;
};

// Both need the runtime's lock. They check the launch, and copy its arguments.
Work kernel_work(const KernelParameters* parameters);
Work kernel_work_in_place_of(const Work& old, const KernelParameters* parameters);

}  // namespace faulty
