// The machine that HIP sees: one CPU and some GPUs.
#pragma once

#include "support.h"

namespace simulated {

constexpr uint32_t kCopyEngines = 2;

// A GPU's handle comes from its physical index, so it means the same in every process.
constexpr hsa_agent_t kCpu{1};

constexpr hsa_agent_t gpu_agent(unsigned physical_index) {
  return {kCpu.handle + 1 + physical_index};
}

constexpr bool is_gpu(hsa_agent_t agent) { return agent.handle != kCpu.handle; }

}  // namespace simulated
