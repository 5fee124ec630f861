// Finds the host code for a kernel and hands it a packet's shape and arguments.
#include "dispatch.h"

#include <mutex>
#include <unordered_map>
#include <utility>

#include "settings.h"

namespace simulated {
namespace {

struct LoadedKernels {
  std::mutex mutex;
  std::unordered_map<uint64_t, std::shared_ptr<const Kernel>> by_handle;
  uint64_t last_number = 0;

  std::shared_ptr<const Kernel> find(uint64_t handle) {
    const std::lock_guard lock(mutex);
    const auto found = by_handle.find(handle);
    return found == by_handle.end() ? nullptr : found->second;
  }
};

// A handle's lowest bit. It spares a launching thread the lock, since a scenario may stop it.
constexpr uint64_t kCannotRun = 1;

Dim3 block_of(const hsa_kernel_dispatch_packet_t& packet) {
  return {packet.workgroup_size_x, packet.workgroup_size_y, packet.workgroup_size_z};
}

// A packet counts threads, where HIP counts blocks.
Dim3 grid_of(const hsa_kernel_dispatch_packet_t& packet) {
  const auto blocks = [](uint64_t threads, uint64_t block) {
    return static_cast<uint32_t>((threads + block - 1) / block);
  };
  return {blocks(packet.grid_size_x, packet.workgroup_size_x),
          blocks(packet.grid_size_y, packet.workgroup_size_y),
          blocks(packet.grid_size_z, packet.workgroup_size_z)};
}

bool has_partial_block(const hsa_kernel_dispatch_packet_t& packet) {
  return packet.grid_size_x % packet.workgroup_size_x != 0 ||
         packet.grid_size_y % packet.workgroup_size_y != 0 ||
         packet.grid_size_z % packet.workgroup_size_z != 0;
}

std::string shape(Dim3 size) {
  return std::to_string(size.x) + "x" + std::to_string(size.y) + "x" + std::to_string(size.z);
}

}  // namespace

Kernel::Kernel(std::string name, std::shared_ptr<const Module> module)
    : name_(std::move(name)),
      module_(std::move(module)),
      runtime_(find_runtime_kernel(name_)),
      has_host_code_(module_ && attachment()->executor.can_run(module_.get(), name_.c_str())) {}

std::shared_ptr<const Kernel> Kernel::of(const hsa_kernel_dispatch_packet_t& packet) {
  auto kernel = the<LoadedKernels>().find(packet.kernel_object);
  if (!kernel) fatal("HIP launched a kernel whose code it had unloaded");
  return kernel;
}

void Kernel::refuse_early(const hsa_kernel_dispatch_packet_t& packet) {
  const uint64_t handle = __atomic_load_n(&packet.kernel_object, __ATOMIC_RELAXED);
  if ((handle & kCannotRun) == 0) return;
  if (const auto kernel = the<LoadedKernels>().find(handle)) kernel->refuse();
}

bool Kernel::run(const hsa_kernel_dispatch_packet_t& packet, bool is_cooperative) const {
  const Dispatch dispatch{grid_of(packet), block_of(packet), packet.kernarg_address,
                          is_cooperative};
  if (settings().trace) {
    say("kernel " + name_ + ", grid " + shape(dispatch.grid) + ", block " + shape(dispatch.block));
  }
  if (runtime_ != nullptr) {
    runtime_->run(KernelArguments(packet.kernarg_address));
    return true;
  }
  if (!has_host_code_) {
    refuse();
    return true;
  }
  if (has_partial_block(packet)) say("unsupported partial block in '" + name_ + "': it runs whole");
  return attachment()->executor.run(module_.get(), name_.c_str(), &dispatch);
}

void Kernel::refuse() const {
  if (module_) return attachment()->executor.refuse(module_.get(), name_.c_str());
  const std::string cause = "the kernel '" + name_ + "' exists only as AMD machine code";
  if (!settings().skips_binary_kernels) {
    fatal(cause + ", which cannot run; with SIMULATED_SKIP_BINARY_KERNELS=1 it does nothing");
  }
  if (!was_skipped_.exchange(true)) say(cause + ", and does nothing");
}

KernelObject::KernelObject(std::shared_ptr<const Kernel> kernel) {
  auto& loaded = the<LoadedKernels>();
  const std::lock_guard lock(loaded.mutex);
  handle_ = ++loaded.last_number << 1U | (kernel->can_run() ? 0 : kCannotRun);
  loaded.by_handle.emplace(handle_, std::move(kernel));
}

KernelObject::~KernelObject() {
  auto& loaded = the<LoadedKernels>();
  std::unique_lock lock(loaded.mutex);
  const auto removed = loaded.by_handle.extract(handle_);
  lock.unlock();  // Before its module is unloaded.
}

}  // namespace simulated
