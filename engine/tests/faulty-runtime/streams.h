// Streams: queues of work, each with a thread that runs it in order.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "call.h"

namespace faulty {

struct Stream;

// The moment at which a stream has finished this many commands. Without a stream, it has passed.
struct Point {
  std::shared_ptr<Stream> stream;
  std::uint64_t commands = 0;
};

// Opens the thread's device, which may be slow, and then takes the runtime's lock.
inline Lock lock_device() {
  open_device();
  return lock_runtime();
}

// The functions below need the runtime's lock.

// Queues work on the stream with this handle, and gives the point at which it is done.
Point submit(void* handle, std::function<void()> work, const Point& after = {});

bool has_passed(const Point& point);
void wait_for(Lock& lock, const Point& point);

// Waits for all the work that the thread's device has now.
void wait_for_device(Lock& lock);

// Waits for the work of every stream. Unless it is blind, it gives up on one whose worker has died.
void wait_for_live_workers(Lock& lock);

}  // namespace faulty
