// Runs a dispatch packet. No GPU machine code runs: the kernel's name selects host code.
#pragma once

#include <string>

#include "host_kernels.h"
#include "runtime_kernels.h"
#include "support.h"

namespace simulated {

// What a packet's `kernel_object` points to.
class KernelObject {
 public:
  // There is one per name and it is never freed. Queued launches thus outlive their module, and
  // loading a module again costs no memory.
  static const KernelObject& named(const std::string& name);

  explicit KernelObject(const std::string& name);

  // Whether `run` may pause, and so needs a fiber.
  bool waits() const;
  void run(const hsa_kernel_dispatch_packet_t& packet) const;

 private:
  std::string name_;
  const host_kernels::Kernel* built_in_;
  const RuntimeKernel* runtime_;
};

}  // namespace simulated
