// Events: points in a stream, with the time at which each passed.
#include <chrono>
#include <map>

#include "streams.h"

namespace faulty {
namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned kDisableTiming = 2;
constexpr unsigned kInterprocess = 4;
// Those that CUDA has too, and HIP's own.
constexpr unsigned kEventFlags = 0x7U | 0xE000'0000U;
constexpr unsigned kExternalWait = 1;

struct Event {
  int device = 0;
  bool is_timed = false;
  bool is_reused = false;
  Point recorded;
  std::shared_ptr<Clock::time_point> time;  // Null until the first record, and new for each.
  std::optional<Position> captured;         // If its latest record was captured.
};

using Events = std::map<void*, std::shared_ptr<Event>>;

const std::shared_ptr<Event>& find_event(void* handle) {
  return find_in(lasting<Events>(), handle, kInvalidHandle);
}

// An event that the host may ask about.
const Event& find_uncaptured(void* handle) {
  const Event& event = *find_event(handle);
  if (event.captured) refuse_captured_event(*event.captured);
  return event;
}

// What a query or a synchronization of the event covers.
Point awaited_point(void* handle) {
  const Event& event = find_uncaptured(handle);
  permit_unsafe_call();
  return event.recorded;
}

// A node that waits for the event's latest record before each launch of its graph.
Work external_wait(const std::weak_ptr<Event>& awaited) {
  Work work{Work::Kind::kEventWait};
  work.prepare = [awaited] {
    require(!awaited.expired(), kInvalidHandle);
    return awaited.lock()->recorded;
  };
  return work;
}

// For an event whose latest record was not captured.
void make_wait(void* stream, const Event& event) {
  const StreamFacts facts = facts_of(stream);
  const auto is_waiting = [&](const StreamFacts& other) {
    return other.identity == facts.identity;
  };
  refuse_captured(is_waiting, kCaptureIsolation);
  require_uncaptured(facts);
  if (has_passed(event.recorded)) return;
  if (has_fault(Fault::kEarly) || (has_fault(Fault::kReused) && event.is_reused)) return;
  const auto nothing = [] {};
  enqueue(stream, nothing, {event.recorded});
}

void create_event(void** handle, unsigned flags) {
  const Lock lock = lock_device();
  const bool is_timed = (flags & kDisableTiming) == 0;
  require(handle != nullptr && (flags & ~kEventFlags) == 0);
  require(!is_timed || (flags & kInterprocess) == 0);
  const auto event = std::make_shared<Event>();
  event->device = open_device();
  event->is_timed = is_timed;
  *handle = event.get();
  lasting<Events>()[*handle] = event;
}

}  // namespace

EXPORTED Status hipEventCreate(void** event) {
  return call(__func__, [&] { create_event(event, 0); });
}

EXPORTED Status hipEventCreateWithFlags(void** event, unsigned flags) {
  return call(__func__, [&] { create_event(event, flags); });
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
    Event& event = *find_event(handle);
    const StreamFacts facts = facts_of(stream);
    require(facts.device == event.device, kInvalidHandle);
    event.captured = position_of(facts);
    if (event.captured) return;
    const auto time = std::make_shared<Clock::time_point>(Clock::now());
    event.recorded =
        has_fault(Fault::kEarly) ? Point{} : enqueue(stream, [time] { *time = Clock::now(); });
    event.is_reused = event.time != nullptr;
    event.time = time;
  });
}

EXPORTED Status hipEventSynchronize(void* event) {
  return call(__func__, [&] {
    Lock lock = lock_device();
    const Point recorded = awaited_point(event);
    if (!has_fault(Fault::kEarly)) wait_for(lock, recorded);
  });
}

EXPORTED Status hipEventQuery(void* event) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(poll(awaited_point(event)) || has_fault(Fault::kEarly), kNotReady);
  });
}

EXPORTED Status hipEventElapsedTime(float* milliseconds, void* from, void* to) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(milliseconds != nullptr);
    // Unlike a wait or a query, this leaves the capture as it is.
    for (void* event : {from, to}) {
      const std::optional<Position>& position = find_event(event)->captured;
      require(!position || !is_open(*position), kCapturedEvent);
    }
    const Event& first = find_uncaptured(from);
    const Event& last = find_uncaptured(to);
    require(first.device == last.device, kInvalidHandle);
    require(first.is_timed && last.is_timed && first.time && last.time, kInvalidHandle);
    require(poll(first.recorded) && poll(last.recorded), kNotReady);
    *milliseconds = std::chrono::duration<float, std::milli>(*last.time - *first.time).count();
  });
}

EXPORTED Status hipStreamWaitEvent(void* stream, void* handle, unsigned flags) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    const StreamFacts facts = facts_of(stream);
    const auto is_waiting = [&](const StreamFacts& it) { return it.identity == facts.identity; };
    if (handle == nullptr) refuse_captured(is_waiting, kInvalidHandle);
    const std::shared_ptr<Event>& event = find_event(handle);
    require(flags <= kExternalWait);
    if (const auto& position = event->captured; position && !is_open(*position)) {
      refuse_captured(is_waiting, kInvalidValue);
      throw Refusal{kInvalidValue};
    }
    if (flags == kExternalWait) {
      require(try_capture(facts, external_wait(event)), kIllegalState);
    } else if (const auto& position = event->captured) {
      join_capture(facts, *position);
    } else if (event->time) {
      make_wait(stream, *event);
    } else {
      position_of(facts);  // A capture may refuse even a wait for nothing.
    }
  });
}

}  // namespace faulty
