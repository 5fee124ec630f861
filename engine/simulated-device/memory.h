// Every agent's memory. All of it is host memory, counted against its owner.
#pragma once

#include <hsa/hsa_ext_amd.h>
#include <sys/mman.h>

#include <map>

#include "support.h"

namespace simulated {

constexpr size_t kPageSize = 4096;
// ROCr takes a GPU's memory from the driver in blocks, and cuts small allocations from them.
constexpr size_t kBlockSize = size_t{2} << 20U;
// Flags for `mmap` with which only pages that are touched cost the host anything.
constexpr int kUnbacked = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

constexpr size_t align_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

// Things that have a `size`, by where they start.
template <class Range>
using Ranges = std::map<char*, Range, std::less<>>;

template <class Range>
auto range_holding(Ranges<Range>& ranges, const void* address) {
  const auto* byte = static_cast<const char*>(address);
  auto found = ranges.upper_bound(byte);
  if (found == ranges.begin()) return ranges.end();
  --found;
  return byte < found->first + found->second.size ? found : ranges.end();
}

size_t total_memory(hsa_agent_t agent);
size_t available_memory(hsa_agent_t agent);
// Counts bytes against their owner, unless it has too few left.
bool charge(hsa_agent_t owner, size_t size);
void refund(hsa_agent_t owner, size_t size);
hsa_status_t allocate(hsa_amd_memory_pool_t pool, size_t size, void** address);
// Whether the address lies in memory that was allocated from a pool, or attached.
bool is_allocated(const void* address);

}  // namespace simulated
