// Lists the agents and describes them.
#include "agents.h"

#include <hsa/hsa_ext_amd.h>
#include <hsa/hsa_ext_image.h>

#include <array>
#include <map>
#include <mutex>
#include <optional>

#include "memory.h"
#include "settings.h"

namespace simulated {
namespace {

constexpr size_t kNameCapacity = 64;
constexpr size_t kUuidCapacity = 21;
constexpr uint16_t kLargestBlock = 1024;
constexpr uint32_t kCacheSize = 16384;
// HSA_AMD_AGENT_INFO_SCRATCH_LIMIT_MAX and _CURRENT, which HIP 6's headers lack.
constexpr unsigned kMostScratchAttribute = 0xA116;
constexpr unsigned kScratchLimitAttribute = 0xA117;
constexpr uint64_t kMostScratch = uint64_t{4} << 30U;
constexpr uint64_t kFirstScratchLimit = uint64_t{3} << 30U;
constexpr uint64_t kWallClockHertz = 100'000'000;

hsa_status_t answer_text(void* out, size_t capacity, const std::string& text) {
  std::snprintf(static_cast<char*>(out), capacity, "%s", text.c_str());
  return HSA_STATUS_SUCCESS;
}

const std::string& isa_name(hsa_agent_t gpu) {
  return settings().isas.at(gpu.handle - gpu_agent(0).handle);
}

std::string processor(hsa_agent_t agent) {
  return is_gpu(agent) ? isa_name(agent).substr(0, isa_name(agent).find(':')) : "CPU";
}

// gfx94x and gfx95x. ROCr gives them no images, and lets only them change their scratch limit.
bool is_cdna3_or_later(hsa_agent_t agent) {
  const std::string family = processor(agent).substr(0, 5);
  return family == "gfx94" || family == "gfx95";
}

uint32_t image_limit(hsa_agent_t agent, uint32_t limit) {
  return is_cdna3_or_later(agent) ? 0 : limit;
}

// It limits nothing, since no kernel here has scratch memory.
class ScratchLimits {
 public:
  uint64_t of(hsa_agent_t agent) {
    const std::lock_guard lock(mutex_);
    return by_agent_.try_emplace(agent.handle, kFirstScratchLimit).first->second;
  }

  void set(hsa_agent_t agent, uint64_t limit) {
    const std::lock_guard lock(mutex_);
    by_agent_[agent.handle] = limit;
  }

 private:
  std::mutex mutex_;
  std::map<uint64_t, uint64_t> by_agent_;
};

// The attributes that are 32-bit numbers. Sizes and rates are plausible, and model nothing.
std::optional<uint32_t> agent_number(hsa_agent_t agent, unsigned attribute) {
  const auto node = static_cast<uint32_t>(agent.handle - kCpu.handle);
  switch (attribute) {
    case HSA_AGENT_INFO_DEVICE:
      return is_gpu(agent) ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU;
    case HSA_AGENT_INFO_PROFILE:
      return HSA_PROFILE_BASE;
    case HSA_AGENT_INFO_WAVEFRONT_SIZE:
      return processor(agent).rfind("gfx9", 0) == 0 ? 64 : 32;
    case HSA_AGENT_INFO_WORKGROUP_MAX_SIZE:
      return kLargestBlock;
    case HSA_AGENT_INFO_QUEUE_MAX_SIZE:
      return 128 * 1024;
    case HSA_AGENT_INFO_NODE:
    case HSA_AMD_AGENT_INFO_DRIVER_NODE_ID:
      return node;
    case HSA_AMD_AGENT_INFO_BDFID:
      return node << 8U;  // A PCI bus each.
    case HSA_AMD_AGENT_INFO_CHIP_ID:
    case HSA_AMD_AGENT_INFO_DOMAIN:
    case HSA_AMD_AGENT_INFO_ASIC_REVISION:
      return 0;
    case HSA_AMD_AGENT_INFO_NUM_XCC:
      return 1;
    case HSA_AMD_AGENT_INFO_NUM_SDMA_ENG:
      return kCopyEngines;
    case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
    case HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT:
    case HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU:
      return 4;
    case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU:
      return 32;
    case HSA_AMD_AGENT_INFO_CACHELINE_SIZE:
    case HSA_AMD_AGENT_INFO_MEMORY_WIDTH:
      return 64;
    case HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY:
    case HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY:
      return 1000;  // MHz
    case HSA_EXT_AGENT_INFO_MAX_SAMPLER_HANDLERS:
    case HSA_EXT_AGENT_INFO_MAX_IMAGE_RD_HANDLES:
    case HSA_EXT_AGENT_INFO_MAX_IMAGE_RORW_HANDLES:
      return image_limit(agent, 16);
    case HSA_EXT_AGENT_INFO_IMAGE_1D_MAX_ELEMENTS:
    case HSA_EXT_AGENT_INFO_IMAGE_1DA_MAX_ELEMENTS:
      return image_limit(agent, kImageSide);
    case HSA_EXT_AGENT_INFO_IMAGE_1DB_MAX_ELEMENTS:
      return image_limit(agent, kLongestImageBuffer);
    case HSA_EXT_AGENT_INFO_IMAGE_ARRAY_MAX_LAYERS:
      return image_limit(agent, kImageDepth);
    default:
      return std::nullopt;
  }
}

}  // namespace

extern "C" {

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t, void*), void* data) {
  hsa_status_t status = callback(kCpu, data);
  for (const unsigned index : settings().visible_gpus) {
    if (status == HSA_STATUS_SUCCESS) status = callback(gpu_agent(index), data);
  }
  return status;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void* value) {
  if (const auto number = agent_number(agent, attribute)) return answer<uint32_t>(value, *number);
  const uint32_t side = image_limit(agent, kImageSide);
  switch (static_cast<unsigned>(attribute)) {
    case HSA_AGENT_INFO_NAME:
      return answer_text(value, kNameCapacity, processor(agent));
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
      return answer_text(value, kNameCapacity, "Simulated device (not a GPU)");
    case HSA_AMD_AGENT_INFO_UUID:
      return answer_text(value, kUuidCapacity, uuid(agent));
    case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
      return answer<std::array<uint16_t, 3>>(value, {kLargestBlock, kLargestBlock, kLargestBlock});
    case HSA_AGENT_INFO_CACHE_SIZE:
      return answer<std::array<uint32_t, 4>>(value, {kCacheSize, kCacheSize, 0, 0});
    case HSA_AGENT_INFO_VERSION_MAJOR:
    case HSA_AGENT_INFO_VERSION_MINOR:
      return answer<uint16_t>(value, 1);
    case HSA_AGENT_INFO_EXTENSIONS:
      return answer<std::array<uint8_t, 128>>(value, {1U << HSA_EXTENSION_IMAGES});
    case HSA_EXT_AGENT_INFO_IMAGE_2D_MAX_ELEMENTS:
    case HSA_EXT_AGENT_INFO_IMAGE_2DA_MAX_ELEMENTS:
      return answer<std::array<uint32_t, 2>>(value, {side, side});
    case HSA_EXT_AGENT_INFO_IMAGE_3D_MAX_ELEMENTS:
      return answer<std::array<uint32_t, 3>>(value, {side, side, image_limit(agent, kImageDepth)});
    case HSA_AMD_AGENT_INFO_MEMORY_PROPERTIES:
    case HSA_AMD_AGENT_INFO_AQL_EXTENSIONS:
      return answer<std::array<uint8_t, 8>>(value, {});
    case HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES:
      return answer<bool>(value, true);
    case HSA_AMD_AGENT_INFO_SVM_DIRECT_HOST_ACCESS:
      return answer<bool>(value, false);
    case HSA_AMD_AGENT_INFO_HDP_FLUSH: {
      static uint32_t ignored_register;
      return answer<hsa_amd_hdp_flush_t>(value, {&ignored_register, &ignored_register});
    }
    case HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY:
      return answer<uint64_t>(value, kWallClockHertz);
    case kMostScratchAttribute:
      return answer<uint64_t>(value, kMostScratch);
    case kScratchLimitAttribute:
      return answer<uint64_t>(value, the<ScratchLimits>().of(agent));
    case HSA_AMD_AGENT_INFO_MEMORY_AVAIL:
      return answer<uint64_t>(value, available_memory(agent));
    case HSA_AMD_AGENT_INFO_NEAREST_CPU:
      return answer<hsa_agent_t>(value, kCpu);
    default:
      return unknown_attribute("agent", attribute);
  }
}

hsa_status_t hsa_amd_agent_set_async_scratch_limit(hsa_agent_t agent, size_t threshold) {
  if (!is_cdna3_or_later(agent) || threshold > kMostScratch)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  the<ScratchLimits>().set(agent, threshold);
  return HSA_STATUS_SUCCESS;
}

// An ISA's handle is that of its GPU.
hsa_status_t hsa_agent_iterate_isas(hsa_agent_t agent, hsa_status_t (*callback)(hsa_isa_t, void*),
                                    void* data) {
  return is_gpu(agent) ? callback({agent.handle}, data) : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute, void* value) {
  const std::string name = "amdgcn-amd-amdhsa--" + isa_name({isa.handle});
  switch (attribute) {
    case HSA_ISA_INFO_NAME_LENGTH:
      return answer<uint32_t>(value, name.size() + 1);
    case HSA_ISA_INFO_NAME:
      return answer_text(value, name.size() + 1, name);
    default:
      return unknown_attribute("ISA", attribute);
  }
}

}  // extern "C"
}  // namespace simulated
