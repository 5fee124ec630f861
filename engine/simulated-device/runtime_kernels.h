// Host code for the kernels that HIP launches by itself to copy, fill and wait on memory.
#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>

namespace simulated {

// Walks a packed block of kernel arguments, each at its natural alignment.
class KernelArguments {
 public:
  explicit KernelArguments(void* block) : block_(static_cast<char*>(block)) {}

  void* next_address(size_t size, size_t alignment) {
    const size_t start = (used_ + alignment - 1) / alignment * alignment;
    used_ = start + size;
    return block_ + start;
  }

  template <class Value>
  Value next() {
    Value value;
    std::memcpy(&value, next_address(sizeof(Value), alignof(Value)), sizeof(Value));
    return value;
  }

 private:
  char* block_;
  size_t used_ = 0;
};

struct RuntimeKernel {
  std::string_view name;
  void (*run)(KernelArguments);  // Does the work of the whole grid.
  bool waits = false;
};

// Null for an unknown name.
const RuntimeKernel* find_runtime_kernel(std::string_view name);

}  // namespace simulated
