// Allocates, describes and pins memory, and shares it between processes.
#include "memory.h"

#include <fcntl.h>
#include <hsa/hsa_ext_amd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "agents.h"
#include "physical_memory.h"
#include "pools.h"
#include "scheduler.h"
#include "system.h"
#include "virtual_memory.h"

namespace simulated {
namespace {

constexpr size_t kGpuMemory = size_t{8} << 30U;
constexpr size_t kPinnableMemory = size_t{64} << 30U;
constexpr int kReadWrite = PROT_READ | PROT_WRITE;

struct Allocation {
  size_t size;
  hsa_amd_memory_pool_t pool;
  hsa_amd_pointer_type_t type;  // Allocated here, or attached from another process.
  int file = -1;                // Backs the pages once they are exported.

  hsa_agent_t owner() const { return owner_of(pool); }
};

// A process counts what it holds, whether it allocated that or attached it.
struct Ledger {
  std::mutex mutex;
  Ranges<Allocation> allocations;
  std::map<uint64_t, size_t> used_by_agent;

  size_t available(hsa_agent_t agent) {
    return total_memory(agent) - std::min(used_by_agent[agent.handle], total_memory(agent));
  }

  // What ROCr could hand out without asking the driver.
  size_t left_in_block(hsa_agent_t agent) {
    const size_t used_size = used_by_agent[agent.handle];
    return is_gpu(agent) ? align_up(used_size, kBlockSize) - used_size : 0;
  }

  void add(void* pages, const Allocation& allocation) {
    used_by_agent[allocation.owner().handle] += allocation.size;
    allocations[static_cast<char*>(pages)] = allocation;
  }
};

// The contents of an IPC handle. The importer opens the exporter's file through /proc.
struct Export {
  pid_t process;
  int file;
  uint64_t inode;  // Tells a reused descriptor from the one exported.
  size_t size;
  hsa_amd_memory_pool_t pool;
};

static_assert(sizeof(Export) == sizeof(hsa_amd_ipc_memory_t));

uint64_t inode_of(int file) {
  struct stat status {};
  return fstat(file, &status) == 0 ? status.st_ino : 0;
}

hsa_status_t unmap(void* address, hsa_amd_pointer_type_t type) {
  auto& ledger = the<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  const auto found = ledger.allocations.find(static_cast<char*>(address));
  if (found == ledger.allocations.end() || found->second.type != type) {
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
  const Allocation& allocation = found->second;
  munmap(address, allocation.size);
  if (allocation.file >= 0) close(allocation.file);
  ledger.used_by_agent[allocation.owner().handle] -= allocation.size;
  ledger.allocations.erase(found);
  return HSA_STATUS_SUCCESS;
}

// Moves private pages into a file, at the same address. Gives the file, or -1.
int move_to_file(void* address, const Allocation& allocation) {
  const size_t size = allocation.size;
  const int file = PhysicalMemory::create_file({size, allocation.pool, MEMORY_TYPE_PINNED});
  if (file < 0) return -1;
  void* shared = mmap(nullptr, size, kReadWrite, MAP_SHARED, file, 0);
  if (shared == MAP_FAILED) {
    close(file);
    return -1;
  }
  // A kernel's write between the copy and the move would be lost.
  the<DeviceThread>().run_and_wait([=] {
    std::memcpy(shared, address, size);
    if (mremap(shared, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, address) == MAP_FAILED) {
      fatal("cannot remap memory to share it");
    }
  });
  return file;
}

// Gives the mapping, or MAP_FAILED.
void* map_export(const Export& exported) {
  const std::string path =
      "/proc/" + std::to_string(exported.process) + "/fd/" + std::to_string(exported.file);
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || status.st_ino != exported.inode) return MAP_FAILED;
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return MAP_FAILED;
  void* mapping = mmap(nullptr, exported.size, kReadWrite, MAP_SHARED, file, 0);
  close(file);
  return mapping;
}

}  // namespace

size_t total_memory(hsa_agent_t agent) { return is_gpu(agent) ? kGpuMemory : kPinnableMemory; }

size_t available_memory(hsa_agent_t agent) {
  auto& ledger = the<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  return ledger.available(agent);
}

bool charge(hsa_agent_t owner, size_t size) {
  auto& ledger = the<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  if (size > ledger.available(owner)) return false;
  ledger.used_by_agent[owner.handle] += size;
  return true;
}

void refund(hsa_agent_t owner, size_t size) {
  auto& ledger = the<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  ledger.used_by_agent[owner.handle] -= size;
}

hsa_status_t allocate(hsa_amd_memory_pool_t pool, size_t size, void** address) {
  if (size == 0) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const hsa_agent_t owner = owner_of(pool);
  auto& ledger = the<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  if (size > (forked_after_init() ? ledger.left_in_block(owner) : ledger.available(owner))) {
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  }
  size = align_up(size, kPageSize);
  void* pages = mmap(nullptr, size, kReadWrite, kUnbacked, -1, 0);
  if (pages == MAP_FAILED) return host_refused("memory");
  ledger.add(pages, {size, pool, HSA_EXT_POINTER_TYPE_HSA});
  *address = pages;
  return HSA_STATUS_SUCCESS;
}

bool is_allocated(const void* address) {
  auto& ledger = the<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  return range_holding(ledger.allocations, address) != ledger.allocations.end();
}

extern "C" {

hsa_status_t hsa_amd_memory_pool_free(void* ptr) {
  return ptr == nullptr ? HSA_STATUS_SUCCESS : unmap(ptr, HSA_EXT_POINTER_TYPE_HSA);
}

hsa_status_t hsa_amd_pointer_info(const void* ptr, hsa_amd_pointer_info_t* info,
                                  void* (* /*alloc*/)(size_t), uint32_t* /*num_agents_accessible*/,
                                  hsa_agent_t** /*accessible*/) {
  info->type = HSA_EXT_POINTER_TYPE_UNKNOWN;
  describe_mapping(ptr, *info);
  auto& ledger = the<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  const auto found = range_holding(ledger.allocations, ptr);
  if (found != ledger.allocations.end()) {
    const auto& [start, allocation] = *found;
    info->type = allocation.type;
    info->agentBaseAddress = start;
    info->hostBaseAddress = start;
    info->sizeInBytes = allocation.size;
    info->agentOwner = allocation.owner();
    info->global_flags = grain_of(allocation.pool);
  }
  return HSA_STATUS_SUCCESS;
}

// Every agent can reach all of the process's memory, so granting and pinning change nothing.
hsa_status_t hsa_amd_agents_allow_access(uint32_t /*num_agents*/, const hsa_agent_t* /*agents*/,
                                         const uint32_t* /*flags*/, const void* /*ptr*/) {
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock_to_pool(void* host_ptr, size_t /*size*/, hsa_agent_t* /*agents*/,
                                         int /*num_agent*/, hsa_amd_memory_pool_t /*pool*/,
                                         uint32_t /*flags*/, void** agent_ptr) {
  if (forked_after_init()) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  *agent_ptr = host_ptr;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_unlock(void* /*host_ptr*/) { return HSA_STATUS_SUCCESS; }

// The file stands in for a dma-buf. It can be mapped, and imported as a virtual-memory handle.
hsa_status_t hsa_amd_portable_export_dmabuf(const void* ptr, size_t size, int* dmabuf,
                                            uint64_t* offset) {
  if (forked_after_init()) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  auto& ledger = the<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  const auto found = range_holding(ledger.allocations, ptr);
  if (found == ledger.allocations.end() || found->second.type != HSA_EXT_POINTER_TYPE_HSA) {
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  }
  auto& [start, allocation] = *found;
  *offset = static_cast<const char*>(ptr) - start;
  if (size > allocation.size - *offset) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  if (!is_gpu(allocation.owner())) return HSA_STATUS_ERROR_INVALID_AGENT;
  if (allocation.file < 0) allocation.file = move_to_file(start, allocation);
  *dmabuf = allocation.file < 0 ? -1 : fcntl(allocation.file, F_DUPFD_CLOEXEC, 0);
  return *dmabuf < 0 ? host_refused("a file for exported memory") : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_ipc_memory_create(void* ptr, size_t /*len*/, hsa_amd_ipc_memory_t* handle) {
  if (forked_after_init()) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  auto& ledger = the<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  const auto found = ledger.allocations.find(static_cast<char*>(ptr));
  if (found == ledger.allocations.end() || found->second.type != HSA_EXT_POINTER_TYPE_HSA) {
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
  Allocation& allocation = found->second;
  // Pinned memory is pages of the process, which the driver does not export.
  if (!is_gpu(allocation.owner())) return HSA_STATUS_ERROR;
  if (allocation.file < 0) allocation.file = move_to_file(ptr, allocation);
  if (allocation.file < 0) return host_refused("a file for exported memory");
  return answer<Export>(handle, {getpid(), allocation.file, inode_of(allocation.file),
                                 allocation.size, allocation.pool});
}

hsa_status_t hsa_amd_ipc_memory_attach(const hsa_amd_ipc_memory_t* handle, size_t /*len*/,
                                       uint32_t /*num_agents*/,
                                       const hsa_agent_t* /*mapping_agents*/, void** mapped_ptr) {
  if (forked_after_init()) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  Export exported{};
  std::memcpy(&exported, handle, sizeof exported);
  void* pages = map_export(exported);
  if (pages == MAP_FAILED) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  auto& ledger = the<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  ledger.add(pages, {exported.size, exported.pool, HSA_EXT_POINTER_TYPE_IPC});
  *mapped_ptr = pages;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_ipc_memory_detach(void* mapped_ptr) {
  return unmap(mapped_ptr, HSA_EXT_POINTER_TYPE_IPC);
}

}  // extern "C"
}  // namespace simulated
