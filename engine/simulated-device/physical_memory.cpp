// Creates, releases and shares the handles of the virtual memory API.
#include "physical_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <map>
#include <mutex>

#include "memory.h"
#include "pools.h"
#include "system.h"

namespace simulated {
namespace {

using Properties = PhysicalMemory::Properties;

struct Retained {
  std::shared_ptr<PhysicalMemory> memory;
  size_t references;
};

struct Handles {
  std::mutex mutex;
  std::map<uint64_t, Retained> retained;
};

// HIP files a handle among its buffers, as if it were the address of that many bytes. So, as in
// AMD's driver, handles lie above the process's addresses, where none can border on a mapping.
uint64_t new_handle(size_t size) {
  static std::atomic<uint64_t> next{uint64_t{1} << 47};
  return next.fetch_add(align_up(size, kPageSize));
}

bool read_properties(int file, Properties& properties) {
  struct stat status {};
  if (fstat(file, &status) != 0) return false;
  const off_t end = status.st_size - static_cast<off_t>(sizeof properties);
  return pread(file, &properties, sizeof properties, end) == sizeof properties &&
         properties.size == static_cast<size_t>(end);
}

// Takes over the file, which is -1 if it could not be opened.
hsa_status_t adopt(int file, const Properties& properties, hsa_amd_vmem_alloc_handle_t* handle) {
  if (file < 0) return host_refused("a file for a virtual-memory handle");
  if (!charge(owner_of(properties.pool), properties.size)) {
    close(file);
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  }
  *handle = PhysicalMemory::retain(std::make_shared<PhysicalMemory>(file, properties));
  return HSA_STATUS_SUCCESS;
}

}  // namespace

int PhysicalMemory::create_file(const Properties& properties) {
  const int file = memfd_create("simulated-device", MFD_CLOEXEC);
  const auto end = static_cast<off_t>(properties.size);
  if (file < 0 || pwrite(file, &properties, sizeof properties, end) == sizeof properties) {
    return file;
  }
  close(file);
  return -1;
}

std::shared_ptr<PhysicalMemory> PhysicalMemory::of(hsa_amd_vmem_alloc_handle_t handle) {
  auto& handles = the<Handles>();
  const std::lock_guard lock(handles.mutex);
  const auto found = handles.retained.find(handle.handle);
  return found == handles.retained.end() ? nullptr : found->second.memory;
}

hsa_amd_vmem_alloc_handle_t PhysicalMemory::retain(const std::shared_ptr<PhysicalMemory>& memory) {
  auto& handles = the<Handles>();
  const std::lock_guard lock(handles.mutex);
  const uint64_t handle = memory->handle_;
  ++handles.retained.try_emplace(handle, Retained{memory, 0}).first->second.references;
  return {handle};
}

PhysicalMemory::PhysicalMemory(int file, Properties properties)
    : file_(file), handle_(new_handle(properties.size)), properties_(properties) {}

PhysicalMemory::~PhysicalMemory() {
  close(file_);
  refund(owner_of(properties_.pool), properties_.size);
}

extern "C" {

hsa_status_t hsa_amd_vmem_handle_create(hsa_amd_memory_pool_t pool, size_t size,
                                        hsa_amd_memory_type_t type, uint64_t /*flags*/,
                                        hsa_amd_vmem_alloc_handle_t* memory_handle) {
  if (size == 0 || size % kPageSize != 0) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (forked_after_init() || size > total_memory(owner_of(pool))) {
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  }
  const Properties properties{size, pool, type};
  return adopt(PhysicalMemory::create_file(properties), properties, memory_handle);
}

hsa_status_t hsa_amd_vmem_handle_release(hsa_amd_vmem_alloc_handle_t memory_handle) {
  auto& handles = the<Handles>();
  const std::lock_guard lock(handles.mutex);
  const auto found = handles.retained.find(memory_handle.handle);
  if (found == handles.retained.end()) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  if (--found->second.references == 0) handles.retained.erase(found);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_get_alloc_properties_from_handle(
    hsa_amd_vmem_alloc_handle_t memory_handle, hsa_amd_memory_pool_t* pool,
    hsa_amd_memory_type_t* type) {
  const auto memory = PhysicalMemory::of(memory_handle);
  if (!memory) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  *pool = memory->properties().pool;
  *type = memory->properties().type;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_export_shareable_handle(int* dmabuf_fd,
                                                  hsa_amd_vmem_alloc_handle_t handle,
                                                  uint64_t /*flags*/) {
  const auto memory = PhysicalMemory::of(handle);
  if (!memory) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  *dmabuf_fd = fcntl(memory->file(), F_DUPFD_CLOEXEC, 0);
  return *dmabuf_fd < 0 ? HSA_STATUS_ERROR_OUT_OF_RESOURCES : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_import_shareable_handle(int dmabuf_fd,
                                                  hsa_amd_vmem_alloc_handle_t* handle) {
  if (forked_after_init()) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  Properties properties{};
  if (!read_properties(dmabuf_fd, properties)) return HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
  return adopt(fcntl(dmabuf_fd, F_DUPFD_CLOEXEC, 0), properties, handle);
}

}  // extern "C"
}  // namespace simulated
