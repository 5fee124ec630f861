// Runs a dispatch packet. No GPU machine code runs: host code stands in for each kernel.
#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "attachment.h"
#include "runtime_kernels.h"
#include "support.h"

namespace simulated {

// A kernel of a loaded code object.
class Kernel {
 public:
  // The module is null if nothing is attached.
  Kernel(std::string name, std::shared_ptr<const Module> module);

  // The one that a packet names. It ends the process if that has been unloaded.
  static std::shared_ptr<const Kernel> of(const hsa_kernel_dispatch_packet_t& packet);

  // For the thread that launches a packet, which the device may be retiring meanwhile. A refusal
  // then names the launch, and comes even if the process ends before the packet's turn.
  static void refuse_early(const hsa_kernel_dispatch_packet_t& packet);

  bool can_run() const { return runtime_ != nullptr || has_host_code_; }
  // Whether it is the program's code, and not HIP's own. That may run for any length of time.
  bool needs_thread() const { return runtime_ == nullptr && has_host_code_; }
  // Whether `run` may pause, and so needs a fiber.
  bool needs_fiber() const { return runtime_ != nullptr && runtime_->waits; }

  // False if the kernel trapped.
  bool run(const hsa_kernel_dispatch_packet_t& packet, bool is_cooperative) const;

 private:
  void refuse() const;

  std::string name_;
  std::shared_ptr<const Module> module_;
  const RuntimeKernel* runtime_;
  bool has_host_code_;
  mutable std::atomic<bool> was_skipped_{false};
};

// While it lives, a packet's `kernel_object` can name the kernel. No handle is used twice.
class KernelObject {
 public:
  explicit KernelObject(std::shared_ptr<const Kernel> kernel);
  KernelObject(const KernelObject&) = delete;
  KernelObject& operator=(const KernelObject&) = delete;
  ~KernelObject();

  uint64_t handle() const { return handle_; }

 private:
  uint64_t handle_;
};

}  // namespace simulated
