// Reserves addresses, maps physical memory there, and grants access to it. The statuses are ROCr's.
#include "virtual_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "memory.h"
#include "physical_memory.h"
#include "pools.h"
#include "system.h"

namespace simulated {
namespace {

// HIP 6's headers lack these two: HSA_AMD_VMEM_ADDRESS_NO_REGISTER, with which HIP 7 takes managed
// memory, and HSA_EXT_POINTER_TYPE_HSA_VMEM.
constexpr uint64_t kOrdinaryMemoryFlag = 1;
constexpr auto kMappedPointerType = static_cast<hsa_amd_pointer_type_t>(6);

struct Reservation {
  size_t size;
  bool is_ordinary_memory;
};

struct Mapping {
  size_t size;
  std::shared_ptr<PhysicalMemory> memory;
  std::map<uint64_t, hsa_access_permission_t> access_by_agent;

  // The agents share one page table, so it allows what any of them may do.
  int protection() const {
    int protection = PROT_NONE;
    for (const auto& [agent, access] : access_by_agent) {
      if ((access & HSA_ACCESS_PERMISSION_RO) != 0) protection |= PROT_READ;
      if ((access & HSA_ACCESS_PERMISSION_WO) != 0) protection |= PROT_WRITE;
    }
    return protection;
  }
};

struct AddressSpace {
  std::mutex mutex;
  Ranges<Reservation> reservations;
  Ranges<Mapping> mappings;

  bool is_reserved(char* start, size_t size) {
    const auto found = range_holding(reservations, start);
    return found != reservations.end() && size <= found->second.size - (start - found->first);
  }

  bool has_mapping_in(char* start, size_t size) {
    const auto next = mappings.lower_bound(start);
    return range_holding(mappings, start) != mappings.end() ||
           (next != mappings.end() && next->first < start + size);
  }

  // The mappings that lie end to end from `start` and cover `size` bytes, or none if there is a
  // gap.
  std::vector<Ranges<Mapping>::iterator> mappings_from(char* start, size_t size) {
    std::vector<Ranges<Mapping>::iterator> run;
    for (size_t covered = 0; covered < size; covered += run.back()->second.size) {
      const auto next = mappings.find(start + covered);
      if (next == mappings.end()) return {};
      run.push_back(next);
    }
    return run;
  }
};

// Takes the address that is wanted if it is free, and else any. Gives null if there is no room.
char* reserve_aligned(void* wanted, size_t size, size_t alignment, int protection) {
  if (wanted != nullptr && to_handle(wanted) % alignment == 0) {
    void* exact = mmap(wanted, size, protection, kUnbacked | MAP_FIXED_NOREPLACE, -1, 0);
    if (exact != MAP_FAILED) return static_cast<char*>(exact);
  }
  if (size > SIZE_MAX - alignment) return nullptr;
  void* padded = mmap(nullptr, size + alignment, protection, kUnbacked, -1, 0);
  if (padded == MAP_FAILED) return nullptr;
  const size_t before = align_up(to_handle(padded), alignment) - to_handle(padded);
  char* start = static_cast<char*>(padded) + before;
  if (before != 0) munmap(padded, before);
  munmap(start + align_up(size, kPageSize), alignment - before);
  return start;
}

}  // namespace

bool is_reserved_for_gpus(const void* address) {
  auto& space = the<AddressSpace>();
  const std::lock_guard lock(space.mutex);
  const auto found = range_holding(space.reservations, address);
  return found != space.reservations.end() && !found->second.is_ordinary_memory;
}

void describe_mapping(const void* address, hsa_amd_pointer_info_t& info) {
  auto& space = the<AddressSpace>();
  const std::lock_guard lock(space.mutex);
  const auto found = range_holding(space.mappings, address);
  if (found == space.mappings.end()) return;
  info.type = kMappedPointerType;
  info.agentBaseAddress = found->first;
  info.hostBaseAddress = found->first;
  info.sizeInBytes = found->second.size;
  info.agentOwner = owner_of(found->second.memory->properties().pool);
  info.global_flags = grain_of(found->second.memory->properties().pool);
}

extern "C" {

hsa_status_t hsa_amd_vmem_address_reserve_align(void** va, size_t size, uint64_t address,
                                                uint64_t alignment, uint64_t flags) {
  if (size == 0 || (alignment & (alignment - 1)) != 0) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const bool is_ordinary_memory = (flags & kOrdinaryMemoryFlag) != 0;
  char* start = reserve_aligned(from_handle<void>(address), size, std::max(alignment, kPageSize),
                                is_ordinary_memory ? PROT_READ | PROT_WRITE : PROT_NONE);
  if (start == nullptr) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  auto& space = the<AddressSpace>();
  const std::lock_guard lock(space.mutex);
  space.reservations[start] = {size, is_ordinary_memory};
  *va = start;
  return HSA_STATUS_SUCCESS;
}

// The driver aligns a large range to a block, even unasked.
hsa_status_t hsa_amd_vmem_address_reserve(void** va, size_t size, uint64_t address,
                                          uint64_t flags) {
  const size_t alignment = address == 0 && size >= kBlockSize ? kBlockSize : kPageSize;
  return hsa_amd_vmem_address_reserve_align(va, size, address, alignment, flags);
}

hsa_status_t hsa_amd_vmem_address_free(void* va, size_t size) {
  auto& space = the<AddressSpace>();
  const std::lock_guard lock(space.mutex);
  const auto found = space.reservations.find(static_cast<char*>(va));
  if (found == space.reservations.end()) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  if (found->second.size != size) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (space.has_mapping_in(found->first, size)) return HSA_STATUS_ERROR_RESOURCE_FREE;
  munmap(va, size);
  space.reservations.erase(found);
  return HSA_STATUS_SUCCESS;
}

// ROCr too maps from the start of the memory, whatever the offset.
hsa_status_t hsa_amd_vmem_map(void* va, size_t size, size_t /*in_offset*/,
                              hsa_amd_vmem_alloc_handle_t memory_handle, uint64_t /*flags*/) {
  if (forked_after_init()) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  auto* start = static_cast<char*>(va);
  const auto memory = PhysicalMemory::of(memory_handle);
  auto& space = the<AddressSpace>();
  const std::lock_guard lock(space.mutex);
  if (!memory || size == 0 || (size | to_handle(va)) % kPageSize != 0 ||
      !space.is_reserved(start, size) || space.has_mapping_in(start, size)) {
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
  if (size > memory->properties().size) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  if (mmap(va, size, PROT_NONE, MAP_SHARED | MAP_FIXED, memory->file(), 0) == MAP_FAILED) {
    return host_refused("a mapping");
  }
  space.mappings[start] = {size, memory, {}};
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_unmap(void* va, size_t size) {
  auto* start = static_cast<char*>(va);
  auto& space = the<AddressSpace>();
  const std::lock_guard lock(space.mutex);
  const auto run = space.mappings_from(start, size);
  if (run.empty() || run.back()->first + run.back()->second.size != start + size) {
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  }
  if (mmap(va, size, PROT_NONE, kUnbacked | MAP_FIXED, -1, 0) == MAP_FAILED) {
    return host_refused("a reservation in place of a mapping");
  }
  for (const auto& mapping : run) space.mappings.erase(mapping);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_set_access(void* va, size_t size,
                                     const hsa_amd_memory_access_desc_t* desc, size_t desc_cnt) {
  auto* start = static_cast<char*>(va);
  auto& space = the<AddressSpace>();
  const std::lock_guard lock(space.mutex);
  if (size == 0 || !space.is_reserved(start, size)) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const auto run = space.mappings_from(start, size);
  if (run.empty()) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  for (const auto& entry : run) {
    Mapping& mapping = entry->second;
    for (size_t index = 0; index < desc_cnt; ++index) {
      mapping.access_by_agent[desc[index].agent_handle.handle] = desc[index].permissions;
    }
    if (mprotect(entry->first, mapping.size, mapping.protection()) != 0) {
      return host_refused("a change of access");
    }
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_get_access(void* va, hsa_access_permission_t* perms,
                                     hsa_agent_t agent_handle) {
  auto& space = the<AddressSpace>();
  const std::lock_guard lock(space.mutex);
  const auto found = range_holding(space.mappings, va);
  if (found == space.mappings.end()) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  const auto& granted = found->second.access_by_agent;
  const auto access = granted.find(agent_handle.handle);
  *perms = access == granted.end() ? HSA_ACCESS_PERMISSION_NONE : access->second;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_retain_alloc_handle(hsa_amd_vmem_alloc_handle_t* memory_handle,
                                              void* addr) {
  auto& space = the<AddressSpace>();
  const std::lock_guard lock(space.mutex);
  const auto found = space.mappings.find(static_cast<char*>(addr));
  if (found == space.mappings.end()) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  *memory_handle = PhysicalMemory::retain(found->second.memory);
  return HSA_STATUS_SUCCESS;
}

}  // extern "C"
}  // namespace simulated
