// Every agent's memory. All of it is host memory, counted against its owner.
#pragma once

#include "support.h"

namespace simulated {

constexpr size_t kPageSize = 4096;

size_t total_memory(hsa_agent_t agent);
size_t available_memory(hsa_agent_t agent);
hsa_status_t allocate(hsa_agent_t owner, size_t size, void** address);

}  // namespace simulated
