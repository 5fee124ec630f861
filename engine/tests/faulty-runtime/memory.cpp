// Allocations, copies and fills. Device memory is host memory that is on the books.
#include <cstring>
#include <map>
#include <new>

#include "streams.h"

namespace faulty {
namespace {

constexpr std::align_val_t kAlignment{4096};

enum class Place { kDevice, kPinned, kPageable };

struct Allocation {
  std::size_t size;
  Place place;
  int device;
};

using Allocations = std::map<const char*, Allocation, std::greater<>>;

// Refuses a range that starts in an allocation and ends outside it.
Place place_of(const void* address, std::size_t size) {
  require(address != nullptr);
  const auto* const start = static_cast<const char*>(address);
  const auto below = lasting<Allocations>().lower_bound(start);
  if (below == lasting<Allocations>().end()) return Place::kPageable;
  const auto& [base, allocation] = *below;
  const auto offset = static_cast<std::size_t>(start - base);
  if (offset >= allocation.size) return Place::kPageable;
  require(size <= allocation.size - offset);
  return allocation.place;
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
  require(size <= (place == Place::kDevice ? free_bytes() : kDeviceBytes), kOutOfMemory);
  *pointer = operator new(size, kAlignment, std::nothrow);
  require(*pointer != nullptr, kOutOfMemory);
  lasting<Allocations>()[static_cast<char*>(*pointer)] = {size, place, open_device()};
}

void release(void* pointer) {
  Lock lock = lock_device();
  if (pointer == nullptr) return;
  wait_for_device(lock);
  require(lasting<Allocations>().count(static_cast<char*>(pointer)) == 1);
  if (has_fault(Fault::kLeak)) return;
  lasting<Allocations>().erase(static_cast<char*>(pointer));
  operator delete(pointer, kAlignment);
}

// Queues a write to a range, as the current call's faults leave it.
template <class Write>
Point submit_write(void* stream, void* to, std::size_t size, const Write& write) {
  return submit(stream,
                [=, drops = has_fault(Fault::kDrop), corrupts = has_fault(Fault::kCorrupt)] {
                  if (!drops) write();
                  if (corrupts) static_cast<unsigned char*>(to)[size / 2] ^= 1U;
                });
}

void copy(void* to, const void* from, std::size_t size, void* stream, bool is_asynchronous) {
  Lock lock = lock_device();
  if (size == 0) return;
  const Place target = place_of(to, size);
  const Place source = place_of(from, size);
  const Point done = submit_write(stream, to, size, [=] { std::memmove(to, from, size); });
  // As in HIP, only a copy between a device and memory that it can reach goes on in the background.
  const bool has_device = target == Place::kDevice || source == Place::kDevice;
  const bool has_pageable = target == Place::kPageable || source == Place::kPageable;
  if (!is_asynchronous || !has_device || has_pageable) wait_for(lock, done);
}

void fill(void* to, int value, std::size_t size, void* stream, bool is_asynchronous) {
  Lock lock = lock_device();
  if (size == 0) return;
  require(place_of(to, size) != Place::kPageable);
  const Point done = submit_write(stream, to, size, [=] { std::memset(to, value, size); });
  if (!is_asynchronous) wait_for(lock, done);
}

}  // namespace

EXPORTED Status hipMemGetInfo(std::size_t* free, std::size_t* total) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    if (free != nullptr) *free = free_bytes();
    if (total != nullptr) *total = kDeviceBytes;
  });
}

EXPORTED Status hipMalloc(void** pointer, std::size_t size) {
  return call(__func__, [&] { allocate(pointer, size, Place::kDevice); });
}

EXPORTED Status hipMallocManaged(void** pointer, std::size_t size, unsigned /*flags*/) {
  return call(__func__, [&] { allocate(pointer, size, Place::kDevice); });
}

EXPORTED Status hipHostMalloc(void** pointer, std::size_t size, unsigned /*flags*/) {
  return call(__func__, [&] { allocate(pointer, size, Place::kPinned); });
}

EXPORTED Status hipFree(void* pointer) {
  return call(__func__, [&] { release(pointer); });
}

EXPORTED Status hipHostFree(void* pointer) {
  return call(__func__, [&] { release(pointer); });
}

EXPORTED Status hipHostGetDevicePointer(void** pointer, void* host, unsigned flags) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(flags == 0 && place_of(host, 1) == Place::kPinned);
    output(pointer) = host;
  });
}

// Gives only the first field of hipPointerAttribute_t.
EXPORTED Status hipPointerGetAttributes(int* type, const void* address) {
  constexpr int kTypeOfPlace[] = {2, 1, 0};
  return call(__func__, [&] {
    const Lock lock = lock_device();
    output(type) = kTypeOfPlace[static_cast<int>(place_of(address, 1))];
  });
}

EXPORTED Status hipMemcpy(void* to, const void* from, std::size_t size, int /*direction*/) {
  return call(__func__, [&] { copy(to, from, size, nullptr, false); });
}

EXPORTED Status hipMemcpyAsync(void* to, const void* from, std::size_t size, int /*direction*/,
                               void* stream) {
  return call(__func__, [&] { copy(to, from, size, stream, true); });
}

EXPORTED Status hipMemset(void* to, int value, std::size_t size) {
  return call(__func__, [&] { fill(to, value, size, nullptr, false); });
}

EXPORTED Status hipMemsetAsync(void* to, int value, std::size_t size, void* stream) {
  return call(__func__, [&] { fill(to, value, size, stream, true); });
}

}  // namespace faulty
