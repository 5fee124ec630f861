// Each agent's memory pools.
#pragma once

#include <hsa/hsa_ext_amd.h>

namespace simulated {

hsa_agent_t owner_of(hsa_amd_memory_pool_t pool);
// Whether its memory is fine-grained or coarse-grained, as `hsa_amd_memory_pool_global_flag_t`.
uint32_t grain_of(hsa_amd_memory_pool_t pool);

}  // namespace simulated
