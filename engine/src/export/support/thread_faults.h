#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>

// The threads that are neither known nor the test's own.
inline ThreadIds threads_except(const ThreadIds& known) {
  ThreadIds ids = live_threads();
  wait_until([] { return own_threads.unborn == 0; });
  const Shield shield;
  const std::lock_guard lock(own_threads.mutex);
  const auto is_known = [&](pid_t id) {
    return own_threads.ids.count(id) > 0 || std::count(known.begin(), known.end(), id) > 0;
  };
  ids.erase(std::remove_if(ids.begin(), ids.end(), is_known), ids.end());
  return ids;
}

enum Order : char { kRun, kStop, kStopped, kDie };

// One for each possible thread id.
inline std::atomic<Order> stop_orders[1 << 22];

// Linux cannot suspend or kill one thread. So the thread is sent SIGFPE, which HIP's workers leave
// open, and its handler waits for orders.
inline void catch_stop_orders() {
  struct sigaction action = {};
  action.sa_flags = SA_RESTART;
  action.sa_handler = [](int) {
    std::atomic<Order>& order = stop_orders[gettid()];
    if (order != kStop) {
      std::signal(SIGFPE, SIG_DFL);
      raise(SIGFPE);
      return;
    }
    const int interrupted_errno = errno;
#if USES(Stall)
    if (call_record != nullptr) call_record->is_suspended = true;
#endif
    for (order = shield_count > 0 ? kRun : kStopped; order == kStopped;) usleep(200);
#if USES(kill_threads)
    if (order == kDie) {
#if USES(Group)
      if (Group::own != nullptr) Group::own->abandon();
#endif
      syscall(SYS_exit, 0);
    }
#endif
#if USES(Stall)
    if (call_record != nullptr) call_record->is_suspended = false;
#endif
    errno = interrupted_errno;
  };
  sigaction(SIGFPE, &action, nullptr);
}

inline std::mutex stop_mutex;

// Only the holder of the lock stops threads, so it is never stopped itself. The others poll, since
// a mutex wakes one waiter, and the rest would sleep on if that one were stopped.
inline std::unique_lock<std::mutex> take_control(const ThreadIds& ids, int line) {
  wait_until([] { return stop_mutex.try_lock(); });
  if (ids.empty()) fail("there is no such thread", line);
  for (const pid_t id : ids) {
    if (Task(id).has_ended()) fail("the thread is not running", line);
    if (id == gettid()) fail("the thread is the one that runs this step", line);
  }
  return {stop_mutex, std::adopt_lock};
}

// A thread that has a shield runs on, and is asked again.
inline void stop_thread(pid_t id, int line) {
  while (stop_orders[id] != kStopped) {
    stop_orders[id] = kStop;
    syscall(SYS_tgkill, getpid(), id, SIGFPE);
    const int64_t deadline = now() + 2 * sec;
    wait_until([&] {
      if (Task(id).has_ended()) fail("the thread has ended", line);
      if (stop_orders[id] == kStop && now() > deadline) give_up("the thread does not take SIGFPE");
      return stop_orders[id] != kStop;
    });
  }
}

inline void suspend_threads(const ThreadIds& ids, int line = __builtin_LINE()) {
  const auto lock = take_control(ids, line);
  for (const pid_t id : ids) {
    if (stop_orders[id] == kStopped) fail("the thread is suspended already", line);
    stop_thread(id, line);
  }
}

inline void resume_threads(const ThreadIds& ids, int line = __builtin_LINE()) {
  const auto lock = take_control(ids, line);
  for (const pid_t id : ids) {
    if (stop_orders[id].exchange(kRun) != kStopped) fail("the thread is not suspended", line);
  }
}

// They run no destructor and release no lock. All stop before any dies, or one could find its
// barrier deserted by another.
inline void kill_threads(const ThreadIds& ids, int line = __builtin_LINE()) {
  const auto lock = take_control(ids, line);
  for (const pid_t id : ids) stop_thread(id, line);
  for (const pid_t id : ids) {
    stop_orders[id] = kDie;
    wait_until([&] { return Task(id).has_ended(); });
  }
}
