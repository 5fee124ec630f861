#include <sys/syscall.h>

#include <filesystem>

#include "threads.h"

using ThreadIds = std::vector<pid_t>;

inline ThreadIds threads_except(const ThreadIds& known = {}) {
  const std::lock_guard lock(own_threads_lock);
  ThreadIds found;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    const pid_t id = std::stoi(task.path().filename());
    if (!own_threads.count(id) && !std::count(known.begin(), known.end(), id)) found.push_back(id);
  }
  return found;
}

// Linux cannot suspend or kill one thread. So the thread is sent SIGFPE, which HIP's workers leave
// open, and its handler waits for orders. There is one for each possible thread id.
enum Order : char { kRun, kStop, kStopped, kDie };
inline std::atomic<Order> orders[1 << 22];

inline void obey_orders(int) {
  std::atomic<Order>& order = orders[gettid()];
  for (order = kStopped; order == kStopped;) usleep(200);
  if (order == kDie) syscall(SYS_exit, 0);
}

inline void suspend_threads(const ThreadIds& ids, int line = __builtin_LINE()) {
  if (ids.empty()) fail("there is no such thread", line);
  std::signal(SIGFPE, obey_orders);
  for (const pid_t id : ids) {
    if (orders[id] == kStopped) continue;
    orders[id] = kStop;
    if (tgkill(getpid(), id, SIGFPE) != 0) fail("the thread has ended", line);
    wait_until([&] { return orders[id] == kStopped; });
  }
}

inline void resume_threads(const ThreadIds& ids) {
  for (const pid_t id : ids) orders[id] = kRun;
}

// They run no destructor and release no lock.
inline void kill_threads(const ThreadIds& ids, int line = __builtin_LINE()) {
  suspend_threads(ids, line);
  for (const pid_t id : ids) {
    orders[id] = kDie;
    wait_until([&] { return tgkill(getpid(), id, 0) != 0; });
  }
}
