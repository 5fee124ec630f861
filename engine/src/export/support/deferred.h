#include <cstdlib>
#include <functional>

// The data of a callback. It is never freed, since a graph may run it again.
inline void* closure(std::function<void()> steps) { return new std::function(std::move(steps)); }

inline void run_closure(void* data) {
  std::function (*static_cast<std::function<void()>*>(data))();
}

template <class Stream, class Status>
void run_stream_closure(Stream, Status, void* data) {
  run_closure(data);
}

inline void at_exit(std::function<void()> steps) {
  on_exit([](int, void* data) { run_closure(data); }, closure(std::move(steps)));
}
