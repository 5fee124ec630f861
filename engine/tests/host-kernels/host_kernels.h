// The built-in kernels, compiled from kernels/ as host code, for test devices to run by name.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace host_kernels {

struct Dim3 {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;
};

struct Launch {
  Dim3 grid;  // In blocks.
  Dim3 block;
  // One pointer to a value per parameter. The values are read once, before any thread runs.
  void* const* arguments = nullptr;
  // Called each time a waiting kernel finds that it must wait longer. It may sleep, or run other
  // launches on this thread.
  void (*pause)() = nullptr;
};

struct Parameter {
  std::size_t size;
  std::size_t alignment;
};

struct Kernel {
  std::string_view name;
  std::vector<Parameter> parameters;
  bool waits;  // Whether it can call `Launch::pause`.
  // Runs every thread of every block, one after another, on the calling thread.
  void (*run)(const Launch&);
};

// Null for an unknown name. The result stays valid through exit handlers.
const Kernel* find(std::string_view name);

}  // namespace host_kernels
