// Events: points in a stream, with the time at which each passed.
#include <chrono>
#include <map>

#include "streams.h"

namespace faulty {
namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned kDisableTiming = 2;
constexpr unsigned kInterprocess = 4;
constexpr unsigned kAllFlags = 7;

struct Event {
  bool is_timed = false;
  Point recorded;
  std::shared_ptr<Clock::time_point> time;  // Null until the first record, and new for each.
};

using Events = std::map<void*, std::unique_ptr<Event>>;

Event& find_event(void* handle) {
  const auto found = lasting<Events>().find(handle);
  require(found != lasting<Events>().end(), kInvalidHandle);
  return *found->second;
}

void create(void** handle, unsigned flags) {
  const Lock lock = lock_device();
  const bool is_timed = (flags & kDisableTiming) == 0;
  require(handle != nullptr && flags <= kAllFlags && !(is_timed && (flags & kInterprocess) != 0));
  auto event = std::make_unique<Event>();
  event->is_timed = is_timed;
  *handle = event.get();
  lasting<Events>()[*handle] = std::move(event);
}

}  // namespace

EXPORTED Status hipEventCreate(void** event) {
  return call(__func__, [&] { create(event, 0); });
}

EXPORTED Status hipEventCreateWithFlags(void** event, unsigned flags) {
  return call(__func__, [&] { create(event, flags); });
}

EXPORTED Status hipEventDestroy(void* event) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    find_event(event);
    if (!has_fault(Fault::kLeak)) lasting<Events>().erase(event);
  });
}

EXPORTED Status hipEventRecord(void* handle, void* stream) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    Event& event = find_event(handle);
    const auto time = std::make_shared<Clock::time_point>(Clock::now());
    event.recorded =
        has_fault(Fault::kEarly) ? Point{} : submit(stream, [time] { *time = Clock::now(); });
    event.time = time;
  });
}

EXPORTED Status hipEventSynchronize(void* event) {
  return call(__func__, [&] {
    Lock lock = lock_device();
    const Point recorded = find_event(event).recorded;  // The event may change during the wait.
    if (!has_fault(Fault::kEarly)) wait_for(lock, recorded);
  });
}

EXPORTED Status hipEventQuery(void* event) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(has_passed(find_event(event).recorded) || has_fault(Fault::kEarly), kNotReady);
  });
}

EXPORTED Status hipEventElapsedTime(float* milliseconds, void* from, void* to) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    const Event& first = find_event(from);
    const Event& last = find_event(to);
    require(first.is_timed && last.is_timed && first.time && last.time, kInvalidHandle);
    require(has_passed(first.recorded) && has_passed(last.recorded), kNotReady);
    output(milliseconds) =
        std::chrono::duration<float, std::milli>(*last.time - *first.time).count();
  });
}

EXPORTED Status hipStreamWaitEvent(void* stream, void* event, unsigned flags) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(flags == 0);
    const Point& recorded = find_event(event).recorded;
    const auto nothing = [] {};
    submit(stream, nothing, has_fault(Fault::kEarly) ? Point{} : recorded);
  });
}

}  // namespace faulty
