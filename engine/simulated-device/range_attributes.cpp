// Keeps advice and prefetches for each page, and answers for a range as Linux's amdkfd driver does.
#include "range_attributes.h"

#include <hsa/hsa_ext_amd.h>
#include <sys/mman.h>

#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "agents.h"
#include "memory.h"
#include "system.h"
#include "virtual_memory.h"

namespace simulated {
namespace {

constexpr uint64_t kNoAgent = 0;

// HIP reports no other access than that in place, so the other kinds are not told apart.
struct Attributes {
  uint64_t read_mostly = 0;
  uint64_t coherence = HSA_AMD_SVM_GLOBAL_FLAG_FINE_GRAINED;
  uint64_t preferred_location = kNoAgent;
  uint64_t prefetch_location = kNoAgent;
  std::set<uint64_t> gpus_with_access_in_place;

  // Keeps only what holds for the other pages too.
  void intersect(const Attributes& other) {
    if (read_mostly != other.read_mostly) read_mostly = 0;
    if (coherence != other.coherence) coherence = HSA_AMD_SVM_GLOBAL_FLAG_INDETERMINATE;
    if (preferred_location != other.preferred_location) preferred_location = kNoAgent;
    if (prefetch_location != other.prefetch_location) prefetch_location = kNoAgent;
    std::set<uint64_t> common;
    for (const uint64_t gpu : other.gpus_with_access_in_place) {
      if (gpus_with_access_in_place.count(gpu) != 0) common.insert(gpu);
    }
    gpus_with_access_in_place = common;
  }

  hsa_status_t set(hsa_amd_svm_attribute_pair_t pair) {
    switch (pair.attribute) {
      case HSA_AMD_SVM_ATTRIB_READ_MOSTLY:
        return answer(&read_mostly, pair.value);
      case HSA_AMD_SVM_ATTRIB_GLOBAL_FLAG:
        return answer(&coherence, pair.value);
      case HSA_AMD_SVM_ATTRIB_PREFERRED_LOCATION:
        return answer(&preferred_location, pair.value);
      case HSA_AMD_SVM_ATTRIB_PREFETCH_LOCATION:
        return answer(&prefetch_location, pair.value);
      case HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE_IN_PLACE:
        // ROCr has only one kind of access for the CPU.
        if (is_gpu({pair.value})) gpus_with_access_in_place.insert(pair.value);
        return HSA_STATUS_SUCCESS;
      case HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE:
        gpus_with_access_in_place.erase(pair.value);
        return HSA_STATUS_SUCCESS;
      default:
        return unknown_attribute("range", pair.attribute);
    }
  }

  hsa_status_t get(hsa_amd_svm_attribute_pair_t& pair) const {
    switch (pair.attribute) {
      case HSA_AMD_SVM_ATTRIB_READ_MOSTLY:
        return answer(&pair.value, read_mostly);
      case HSA_AMD_SVM_ATTRIB_GLOBAL_FLAG:
        return answer(&pair.value, coherence);
      case HSA_AMD_SVM_ATTRIB_PREFERRED_LOCATION:
        return answer(&pair.value, preferred_location);
      case HSA_AMD_SVM_ATTRIB_PREFETCH_LOCATION:
        return answer(&pair.value, prefetch_location);
      case HSA_AMD_SVM_ATTRIB_ACCESS_QUERY:
        pair.attribute = gpus_with_access_in_place.count(pair.value) != 0
                             ? HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE_IN_PLACE
                             : HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE;
        return HSA_STATUS_SUCCESS;
      default:
        return unknown_attribute("range", pair.attribute);
    }
  }
};

// The whole pages that some bytes lie in.
struct Pages {
  uint64_t start;
  uint64_t end;

  Pages(const void* first_byte, size_t size)
      : start(to_handle(first_byte) / kPageSize * kPageSize),
        end(align_up(to_handle(first_byte) + size, kPageSize)) {}

  // The driver takes only ordinary memory of the host, and not what it allocated or mapped itself.
  bool suit_the_driver() const {
    auto* address = from_handle<void>(start);
    return start < end && !forked_after_init() && !is_allocated(address) &&
           !is_reserved_for_gpus(address) && msync(address, end - start, MS_ASYNC) == 0;
  }
};

// The driver forgets a range when it is unmapped, but HIP 6 unmaps without telling ROCr. So pages
// that get advice are made resident here, and one that is resident no more has been unmapped.
void make_resident(Pages pages) {
  madvise(from_handle<void>(pages.start), pages.end - pages.start, MADV_POPULATE_READ);
}

bool is_resident(uint64_t page) {
  unsigned char state = 0;
  return mincore(from_handle<void>(page), kPageSize, &state) == 0 && (state & 1U) != 0;
}

class AttributeMap {
 public:
  hsa_status_t set(Pages pages, hsa_amd_svm_attribute_pair_t pair) {
    const std::lock_guard lock(mutex_);
    for (Attributes* run : runs_in(pages)) {
      const hsa_status_t status = run->set(pair);
      if (status != HSA_STATUS_SUCCESS) return status;
    }
    // HIP grants plain access to each new allocation, which leaves nothing to remember.
    if (pair.attribute != HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE) make_resident(pages);
    return HSA_STATUS_SUCCESS;
  }

  hsa_status_t get(Pages pages, hsa_amd_svm_attribute_pair_t& pair) {
    const std::lock_guard lock(mutex_);
    const auto runs = runs_in(pages);
    Attributes common = *runs.front();
    for (const Attributes* run : runs) common.intersect(*run);
    return common.get(pair);
  }

 private:
  // Pages that have the same attributes, by the first of them.
  using Runs = std::map<uint64_t, Attributes>;

  Runs::iterator split_at(uint64_t page) {
    return runs_.try_emplace(page, std::prev(runs_.upper_bound(page))->second).first;
  }

  std::vector<Attributes*> runs_in(Pages pages) {
    std::vector<Attributes*> found;
    const auto end = split_at(pages.end);
    for (auto run = split_at(pages.start); run != end; ++run) {
      if (!is_resident(run->first)) run->second = {};
      found.push_back(&run->second);
    }
    return found;
  }

  std::mutex mutex_;
  Runs runs_{{0, {}}};  // Each lasts until the next one starts.
};

// With no pair, ROCr does not ask the driver.
template <class Method>
hsa_status_t for_each_pair(Method method, Pages pages, hsa_amd_svm_attribute_pair_t* pairs,
                           size_t count) {
  if (count != 0 && !pages.suit_the_driver()) return HSA_STATUS_ERROR;
  hsa_status_t status = HSA_STATUS_SUCCESS;
  for (size_t index = 0; index < count && status == HSA_STATUS_SUCCESS; ++index) {
    status = std::invoke(method, the<AttributeMap>(), pages, pairs[index]);
  }
  return status;
}

}  // namespace

void note_prefetch(void* start, size_t size, hsa_agent_t destination) {
  const Pages pages(start, size);
  if (!pages.suit_the_driver()) return;
  the<AttributeMap>().set(pages, {HSA_AMD_SVM_ATTRIB_PREFETCH_LOCATION, destination.handle});
}

extern "C" {

hsa_status_t hsa_amd_svm_attributes_set(void* ptr, size_t size,
                                        hsa_amd_svm_attribute_pair_t* attribute_list,
                                        size_t attribute_count) {
  return for_each_pair(&AttributeMap::set, {ptr, size}, attribute_list, attribute_count);
}

hsa_status_t hsa_amd_svm_attributes_get(void* ptr, size_t size,
                                        hsa_amd_svm_attribute_pair_t* attribute_list,
                                        size_t attribute_count) {
  return for_each_pair(&AttributeMap::get, {ptr, size}, attribute_list, attribute_count);
}

}  // extern "C"
}  // namespace simulated
