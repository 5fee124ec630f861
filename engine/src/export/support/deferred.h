#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <mutex>

using Steps = std::function<void()>;

// The data of a callback. It is never freed, since a graph may run it again.
inline void* lasting_closure(Steps steps) { return new Steps(std::move(steps)); }

// The callbacks that have not run yet, by number.
struct WaitingClosures {
  std::mutex mutex;
  std::map<uintptr_t, Steps> steps;
  uintptr_t last = 0;
};

inline WaitingClosures& waiting_closures = *new WaitingClosures;

// The data of a callback. It is a number, so that one which is run twice finds no freed memory.
inline void* closure(Steps steps) {
#if USES(catch_stop_orders)
  const Shield shield;
#endif
  const std::lock_guard lock(waiting_closures.mutex);
  waiting_closures.steps[++waiting_closures.last] = std::move(steps);
  return reinterpret_cast<void*>(waiting_closures.last);
}

inline Steps take_closure(void* data) {
#if USES(lasting_closure)
  return *static_cast<Steps*>(data);
#else
#if USES(catch_stop_orders)
  const Shield shield;
#endif
  const std::lock_guard lock(waiting_closures.mutex);
  auto found = waiting_closures.steps.extract(reinterpret_cast<uintptr_t>(data));
  if (!found) fail("the runtime ran a callback twice, though it was queued once");
  return std::move(found.mapped());
#endif
}

inline void run_closure(void* data) { take_closure(data)(); }

template <class Stream, class Status>
void run_stream_closure(Stream, Status, void* data) {
  run_closure(data);
}

template <class Handler>
void at_exit(Handler handler) {
  on_exit([](int, void* data) { (*static_cast<Handler*>(data))(); }, new Handler(handler));
}
