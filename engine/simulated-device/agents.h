// The machine that HIP sees: one CPU and some GPUs.
#pragma once

#include "support.h"

namespace simulated {

constexpr uint32_t kCopyEngines = 2;
// ROCr's limits on images, in texels. The depth is also the most layers.
constexpr uint32_t kImageSide = 16384;
constexpr uint32_t kImageDepth = 8192;
constexpr uint32_t kLongestImageBuffer = UINT32_MAX;

// A GPU's handle comes from its physical index, so it means the same in every process.
constexpr hsa_agent_t kCpu{1};

constexpr hsa_agent_t gpu_agent(unsigned physical_index) {
  return {kCpu.handle + 1 + physical_index};
}

constexpr bool is_gpu(hsa_agent_t agent) { return agent.handle != kCpu.handle; }

inline std::string uuid(hsa_agent_t agent) {
  const std::string digits = std::to_string(agent.handle);
  return "GPU-" + std::string(16 - digits.size(), '0') + digits;
}

}  // namespace simulated
