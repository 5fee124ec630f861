// Allocating and freeing memory.
#include "allocations.h"

#include <map>
#include <new>

#include "streams.h"

namespace faulty {
namespace {

constexpr std::align_val_t kAlignment{4096};

// hipHostMalloc's flags that CUDA has too, and HIP's own.
constexpr unsigned kHostFlags = 0x7U | 0xF000'0000U;
constexpr unsigned kAttachGlobal = 1;
constexpr unsigned kAttachHost = 2;
constexpr int kNoOrdinal = -2;

// hipPointerAttribute_t.
struct PointerAttributes {
  Place place;
  int device;
  const void* on_device;
  const void* on_host;
  int is_managed;
  unsigned flags;
};

struct Allocation {
  std::size_t size;
  Place place;
  int device;
};

using Allocations = std::map<const char*, Allocation, std::greater<>>;

// The allocation that holds an address, or null.
const Allocations::value_type* holder_of(const void* address) {
  const auto* const byte = static_cast<const char*>(address);
  const auto below = lasting<Allocations>().lower_bound(byte);
  if (below == lasting<Allocations>().end()) return nullptr;
  return static_cast<std::size_t>(byte - below->first) < below->second.size ? &*below : nullptr;
}

std::size_t free_bytes() {
  std::size_t left = kDeviceBytes;
  for (const auto& [base, allocation] : lasting<Allocations>()) {
    if (allocation.place == Place::kDevice && allocation.device == open_device()) {
      left -= allocation.size;
    }
  }
  return left;
}

void allocate(void** pointer, std::size_t size, Place place) {
  const Lock lock = lock_device();
  output(pointer) = nullptr;
  if (size == 0) return;
  permit_unsafe_call();
  require(size <= (place == Place::kDevice ? free_bytes() : kDeviceBytes), kOutOfMemory);
  *pointer = operator new(size, kAlignment, std::nothrow);
  require(*pointer != nullptr, kOutOfMemory);
  lasting<Allocations>()[static_cast<char*>(*pointer)] = {size, place, open_device()};
}

void release(void* pointer, bool is_pinned) {
  Lock lock = lock_device();
  if (pointer == nullptr) return;
  const Place place = find_in(lasting<Allocations>(), static_cast<char*>(pointer)).place;
  require((place == Place::kPinned) == is_pinned);
  permit_unsafe_call();
  wait_for_device(lock);
  if (has_fault(Fault::kLeak)) return;
  // Another thread may have freed it during the wait.
  require(lasting<Allocations>().erase(static_cast<char*>(pointer)) == 1);
  operator delete(pointer, kAlignment);
}

}  // namespace

Place place_of(const void* address, std::size_t size) {
  require(address != nullptr && size <= SIZE_MAX - reinterpret_cast<std::uintptr_t>(address));
  const auto* const holder = holder_of(address);
  if (holder == nullptr) return Place::kPageable;
  const auto& [base, allocation] = *holder;
  require(size <= allocation.size - (static_cast<const char*>(address) - base));
  return allocation.place;
}

EXPORTED Status hipMemGetInfo(std::size_t* free, std::size_t* total) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    give_if_wanted(free, free_bytes());
    give_if_wanted(total, kDeviceBytes);
  });
}

EXPORTED Status hipMalloc(void** pointer, std::size_t size) {
  return call(__func__, [&] { allocate(pointer, size, Place::kDevice); });
}

EXPORTED Status hipMallocManaged(void** pointer, std::size_t size, unsigned flags) {
  return call(__func__, [&] {
    require(flags == kAttachGlobal || flags == kAttachHost);
    allocate(pointer, size, Place::kManaged);
  });
}

EXPORTED Status hipHostMalloc(void** pointer, std::size_t size, unsigned flags) {
  return call(__func__, [&] {
    require((flags & ~kHostFlags) == 0);
    allocate(pointer, size, Place::kPinned);
  });
}

EXPORTED Status hipFree(void* pointer) {
  return call(__func__, [&] { release(pointer, false); });
}

EXPORTED Status hipHostFree(void* pointer) {
  return call(__func__, [&] { release(pointer, true); });
}

EXPORTED Status hipHostGetDevicePointer(void** pointer, void* host, unsigned flags) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(flags == 0 && place_of(host, 1) == Place::kPinned);
    output(pointer) = host;
  });
}

EXPORTED Status hipPointerGetAttributes(PointerAttributes* attributes, const void* address) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    output(attributes) = {Place::kPageable, kNoOrdinal, nullptr, address, 0, 0};
    const auto* const holder = holder_of(address);
    if (holder == nullptr) return;
    const auto& [size, place, device] = holder->second;
    const void* const on_host = place == Place::kDevice ? nullptr : address;
    *attributes = {place, device, address, on_host, place == Place::kManaged ? 1 : 0, 0};
  });
}

}  // namespace faulty
