// What the program that loads the device gives it. A program that only preloads it gives nothing.
#pragma once

#include <cstddef>
#include <cstdint>

namespace simulated {

struct Dim3 {
  uint32_t x, y, z;
};

// `Dispatch` in executor.rs.
struct Dispatch {
  Dim3 grid;  // In blocks.
  Dim3 block;
  const void* arguments;
  bool is_cooperative;
};

// One load of the host's code for a code object, which may be that there is none.
struct Module;

// `Executor` in executor.rs.
struct Executor {
  const Module* (*load)(const char* code_object, size_t size);
  void (*unload)(const Module* module);
  // Null unless the host's code has a variable of this name and size.
  void* (*variable)(const Module* module, const char* symbol, size_t size);
  bool (*can_run)(const Module* module, const char* symbol);
  // For a kernel that cannot run, and has been launched. One launch may come here twice.
  void (*refuse)(const Module* module, const char* symbol);
  // For one that can. It returns once the whole grid has run, and gives false if the kernel
  // trapped.
  bool (*run)(const Module* module, const char* symbol, const Dispatch* dispatch);
};

// `Attachment` in simulation/mod.rs.
struct Attachment {
  // One for each GPU, with commas between them. If it is null, the environment says.
  const char* isas;
  // Called once, as HIP starts the device.
  void (*started)();
  Executor executor;
};

// Null if the device was only preloaded.
const Attachment* attachment();

}  // namespace simulated
