// The copy engines. A transfer runs as soon as its dependencies are met, whatever came before it.
#include <hsa/hsa_ext_amd.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "agents.h"
#include "range_attributes.h"
#include "rectangle.h"
#include "scheduler.h"
#include "settings.h"
#include "signals.h"
#include "system.h"

namespace simulated {
namespace {

class Transfer : public Task {
 public:
  Transfer(std::function<void()> work, std::vector<hsa_signal_t> dependencies,
           hsa_signal_t completion)
      : work_(std::move(work)), dependencies_(std::move(dependencies)), completion_(completion) {}

  Progress advance() override {
    if (wait_list_ == nullptr && dependencies_.size() == 1 && dependencies_.front().handle != 0) {
      wait_list_ = &Signal::of(dependencies_.front()).transfers();
      wait_list_->join();
    }
    // A dependency that was met stays met, even if HIP then reuses its signal.
    dependencies_.erase(
        std::remove_if(dependencies_.begin(), dependencies_.end(), Signal::is_complete),
        dependencies_.end());
    if (!dependencies_.empty()) return Progress::kAsleep;
    if (wait_list_ != nullptr) wait_list_->leave();
    const uint64_t started = timestamp();
    work_();
    Signal::complete(completion_, started);
    return Progress::kFinished;
  }

  WaitList* wait_list() override { return wait_list_; }

 private:
  std::function<void()> work_;
  std::vector<hsa_signal_t> dependencies_;
  hsa_signal_t completion_;
  WaitList* wait_list_ = nullptr;  // That of its last dependency, once the others are met.
};

hsa_status_t submit_copy(Rectangle destination, Rectangle source, Extent extent,
                         std::vector<hsa_signal_t> dependencies, hsa_signal_t completion) {
  if (forked_after_init()) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  const auto copy = [=] {
    if (settings().trace) {
      say("copy of " + std::to_string(extent.width * extent.height * extent.depth) + " bytes");
    }
    copy_rectangle(destination, source, extent);
  };
  the<DeviceThread>().submit(std::make_unique<Transfer>(copy, std::move(dependencies), completion));
  return HSA_STATUS_SUCCESS;
}

Rectangle flat(const void* start) { return {static_cast<char*>(const_cast<void*>(start)), 0, 0}; }

Rectangle pitched(const hsa_pitched_ptr_t& memory, const hsa_dim3_t& offset) {
  const Rectangle whole{static_cast<char*>(memory.base), memory.pitch, memory.slice};
  return {whole.row(offset.y, offset.z) + offset.x, memory.pitch, memory.slice};
}

}  // namespace

extern "C" {

hsa_status_t hsa_memory_copy(void* dst, const void* src, size_t size) {
  std::memmove(dst, src, size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy(void* dst, hsa_agent_t /*dst_agent*/, const void* src,
                                       hsa_agent_t /*src_agent*/, size_t size,
                                       uint32_t num_dep_signals, const hsa_signal_t* dep_signals,
                                       hsa_signal_t completion_signal) {
  return submit_copy(flat(dst), flat(src), {size, 1, 1},
                     {dep_signals, dep_signals + num_dep_signals}, completion_signal);
}

hsa_status_t hsa_amd_memory_async_copy_on_engine(
    void* dst, hsa_agent_t dst_agent, const void* src, hsa_agent_t src_agent, size_t size,
    uint32_t num_dep_signals, const hsa_signal_t* dep_signals, hsa_signal_t completion_signal,
    hsa_amd_sdma_engine_id_t /*engine_id*/, bool /*force_copy_on_sdma*/) {
  return hsa_amd_memory_async_copy(dst, dst_agent, src, src_agent, size, num_dep_signals,
                                   dep_signals, completion_signal);
}

hsa_status_t hsa_amd_memory_async_copy_rect(
    const hsa_pitched_ptr_t* dst, const hsa_dim3_t* dst_offset, const hsa_pitched_ptr_t* src,
    const hsa_dim3_t* src_offset, const hsa_dim3_t* range, hsa_agent_t /*copy_agent*/,
    hsa_amd_copy_direction_t /*dir*/, uint32_t num_dep_signals, const hsa_signal_t* dep_signals,
    hsa_signal_t completion_signal) {
  return submit_copy(pitched(*dst, *dst_offset), pitched(*src, *src_offset),
                     {range->x, range->y, range->z}, {dep_signals, dep_signals + num_dep_signals},
                     completion_signal);
}

// Nothing moves, but a prefetch still takes its place in a stream's order. It succeeds on any
// memory, since ROCr does not pass on the driver's refusal.
hsa_status_t hsa_amd_svm_prefetch_async(void* ptr, size_t size, hsa_agent_t agent,
                                        uint32_t num_dep_signals, const hsa_signal_t* dep_signals,
                                        hsa_signal_t completion_signal) {
  note_prefetch(ptr, size, agent);  // ROCr reports a prefetch from the moment that it is queued.
  return submit_copy(flat(ptr), flat(ptr), {0, 0, 0}, {dep_signals, dep_signals + num_dep_signals},
                     completion_signal);
}

hsa_status_t hsa_amd_memory_copy_engine_status(hsa_agent_t /*dst_agent*/, hsa_agent_t /*src_agent*/,
                                               uint32_t* engine_ids_mask) {
  *engine_ids_mask = (1U << kCopyEngines) - 1;  // All are free.
  return HSA_STATUS_SUCCESS;
}

// HIP 7 asks, and HIP 6's headers lack it. With no preference, it takes a free engine.
hsa_status_t hsa_amd_memory_get_preferred_copy_engine(hsa_agent_t /*to*/, hsa_agent_t /*from*/,
                                                      uint32_t* engines) {
  *engines = 0;
  return HSA_STATUS_SUCCESS;
}

}  // extern "C"
}  // namespace simulated
