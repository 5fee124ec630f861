// Streams: queues of work, each with a thread that runs it in order.
#pragma once

#include "captures.h"

namespace faulty {

// The functions below need the runtime's lock.

StreamFacts facts_of(void* handle);

// Queues a command on the stream with this handle, and gives the point at which it is done.
// The stream must not be in a capture.
Point enqueue(void* handle, std::function<void()> run, std::vector<Point> after = {});

// The same for work that can be captured. If it is, the point has passed.
Point submit(void* handle, const Work& work);

bool has_passed(const Point& point);
void wait_for(Lock& lock, const Point& point);

// `has_passed`, for a caller that may go on asking until it has.
bool poll(const Point& point);

// Waits for all the work that the thread's device has now.
void wait_for_device(Lock& lock);

// Waits for the work of every stream. Unless it is blind, it gives up on one whose worker has died.
void wait_for_live_workers(Lock& lock);

}  // namespace faulty
