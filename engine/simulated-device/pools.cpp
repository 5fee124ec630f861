// Each agent's memory pools, and who can reach them.
#include "pools.h"

#include "agents.h"
#include "memory.h"

namespace simulated {
namespace {

constexpr size_t kSharedMemoryPerBlock = size_t{64} * 1024;

enum class PoolKind : uint32_t {
  kFineGrained,
  kCoarseGrained,
  kUncached,
  kKernelArguments,
  kBlockShared
};

// A pool's handle holds both fields.
struct Pool {
  hsa_agent_t owner;
  PoolKind kind;

  static Pool of(hsa_amd_memory_pool_t pool) {
    return {{pool.handle >> 32U}, static_cast<PoolKind>(pool.handle & UINT32_MAX)};
  }

  hsa_amd_memory_pool_t handle() const {
    return {owner.handle << 32U | static_cast<uint32_t>(kind)};
  }

  uint32_t flags() const {
    if (kind == PoolKind::kCoarseGrained) return HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
    if (kind == PoolKind::kUncached) {
      return HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_EXTENDED_SCOPE_FINE_GRAINED;
    }
    return HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED |
           (kind == PoolKind::kKernelArguments ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT : 0);
  }

  // HIP is told that the CPU cannot reach device memory, so that it queues every copy.
  hsa_amd_memory_pool_access_t access_from(hsa_agent_t agent) const {
    if (agent.handle == owner.handle) return HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT;
    return is_gpu(agent) ? HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT
                         : HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  }

  // ROCr counts no hop to an agent's own pool, nor to one that it cannot reach.
  uint32_t hops_from(hsa_agent_t agent) const {
    return access_from(agent) == HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT ? 1 : 0;
  }
};

hsa_amd_memory_pool_link_info_t pcie_link() {
  hsa_amd_memory_pool_link_info_t link{};
  link.atomic_support_32bit = true;
  link.atomic_support_64bit = true;
  link.link_type = HSA_AMD_LINK_INFO_TYPE_PCIE;
  link.numa_distance = 20;
  return link;
}

}  // namespace

hsa_agent_t owner_of(hsa_amd_memory_pool_t pool) { return Pool::of(pool).owner; }

uint32_t grain_of(hsa_amd_memory_pool_t pool) {
  return Pool::of(pool).kind == PoolKind::kCoarseGrained
             ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED
             : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED;
}

extern "C" {

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t agent, hsa_status_t (*callback)(hsa_amd_memory_pool_t, void*), void* data) {
  const PoolKind special = is_gpu(agent) ? PoolKind::kBlockShared : PoolKind::kKernelArguments;
  for (const PoolKind kind :
       {PoolKind::kFineGrained, PoolKind::kCoarseGrained, PoolKind::kUncached, special}) {
    const hsa_status_t status = callback(Pool{agent, kind}.handle(), data);
    if (status != HSA_STATUS_SUCCESS) return status;
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t memory_pool,
                                          hsa_amd_memory_pool_info_t attribute, void* value) {
  const Pool pool = Pool::of(memory_pool);
  const bool global = pool.kind != PoolKind::kBlockShared;
  switch (attribute) {
    case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
      return answer<uint32_t>(value, global ? HSA_AMD_SEGMENT_GLOBAL : HSA_AMD_SEGMENT_GROUP);
    case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
      return answer<uint32_t>(value, pool.flags());
    case HSA_AMD_MEMORY_POOL_INFO_SIZE:
      return answer<size_t>(value, global ? total_memory(pool.owner) : kSharedMemoryPerBlock);
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_REC_GRANULE:
      return answer<size_t>(value, is_gpu(pool.owner) ? kBlockSize : kPageSize);
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_GRANULE:
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALIGNMENT:
      return answer<size_t>(value, kPageSize);
    default:
      return unknown_attribute("memory pool", attribute);
  }
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent,
                                                hsa_amd_memory_pool_t memory_pool,
                                                hsa_amd_agent_memory_pool_info_t attribute,
                                                void* value) {
  switch (attribute) {
    case HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS:
      return answer<uint32_t>(value, Pool::of(memory_pool).access_from(agent));
    case HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS:
      return answer<uint32_t>(value, Pool::of(memory_pool).hops_from(agent));
    case HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO:
      return answer(value, pcie_link());
  }
  return unknown_attribute("memory link", attribute);
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t memory_pool, size_t size,
                                          uint32_t /*flags*/, void** ptr) {
  return allocate(memory_pool, size, ptr);
}

}  // extern "C"
}  // namespace simulated
