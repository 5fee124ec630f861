// What each built-in kernel does. This runtime has no compiler, and runs no kernel's code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace faulty {

struct Launch {
  std::vector<std::uint64_t> arguments;  // Each one's bytes are at the start of its word.
  std::uint64_t threads;
  std::uint64_t threads_along_x;
};

struct Kernel {
  std::string_view name;
  std::vector<std::size_t> parameter_sizes;
  void (*run)(const Launch&);  // Does the work of the whole grid.
};

// Null for an unknown name. The result stays valid through exit handlers.
const Kernel* find_built_in(std::string_view name);

}  // namespace faulty
