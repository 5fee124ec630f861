// Finds the host code for a kernel and hands it a packet's shape and arguments.
#include "dispatch.h"

#include <array>
#include <map>
#include <mutex>

#include "fiber.h"
#include "settings.h"

namespace simulated {
namespace {

using host_kernels::Dim3;

struct KernelObjects {
  std::mutex mutex;
  std::map<std::string, KernelObject> by_name;
};

Dim3 block_of(const hsa_kernel_dispatch_packet_t& packet) {
  return {packet.workgroup_size_x, packet.workgroup_size_y, packet.workgroup_size_z};
}

// A packet counts threads, where HIP counts blocks.
Dim3 grid_of(const hsa_kernel_dispatch_packet_t& packet) {
  const auto blocks = [](uint64_t threads, uint64_t block) {
    return static_cast<unsigned>((threads + block - 1) / block);
  };
  return {blocks(packet.grid_size_x, packet.workgroup_size_x),
          blocks(packet.grid_size_y, packet.workgroup_size_y),
          blocks(packet.grid_size_z, packet.workgroup_size_z)};
}

std::string shape(Dim3 size) {
  return std::to_string(size.x) + "x" + std::to_string(size.y) + "x" + std::to_string(size.z);
}

void run_built_in(const host_kernels::Kernel& kernel, const hsa_kernel_dispatch_packet_t& packet) {
  std::array<void*, 16> arguments{};
  KernelArguments packed(packet.kernarg_address);
  for (size_t index = 0; index < kernel.parameters.size(); ++index) {
    const host_kernels::Parameter& parameter = kernel.parameters[index];
    arguments.at(index) = packed.next_address(parameter.size, parameter.alignment);
  }
  kernel.run({grid_of(packet), block_of(packet), arguments.data(), Fiber::pause});
}

}  // namespace

const KernelObject& KernelObject::named(const std::string& name) {
  auto& objects = the<KernelObjects>();
  const std::lock_guard lock(objects.mutex);
  return objects.by_name.try_emplace(name, name).first->second;
}

KernelObject::KernelObject(const std::string& name)
    : name_(name), built_in_(host_kernels::find(name)), runtime_(find_runtime_kernel(name)) {}

bool KernelObject::waits() const {
  return (built_in_ != nullptr && built_in_->waits) || (runtime_ != nullptr && runtime_->waits);
}

void KernelObject::run(const hsa_kernel_dispatch_packet_t& packet) const {
  if (settings().trace) {
    say("kernel " + name_ + ", grid " + shape(grid_of(packet)) + ", block " +
        shape(block_of(packet)));
  }
  if (built_in_ != nullptr) {
    run_built_in(*built_in_, packet);
  } else if (runtime_ != nullptr) {
    runtime_->run(KernelArguments(packet.kernarg_address));
  } else {
    fatal("cannot run the kernel '" + name_ + "': only the built-in kernels have host code");
  }
}

}  // namespace simulated
