#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <map>
#include <mutex>

inline void on_signal(int signal, int flags, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action = {};
  action.sa_sigaction = handler;
  // rocprofv3 takes some signals over, and passes them on only to a handler of this form.
  action.sa_flags = flags | SA_SIGINFO;
  sigaction(signal, &action, nullptr);
}

inline Process& parent_process(int line = __builtin_LINE()) {
#if USES(Child)
  if (process_number != 0) return all_processes[this_process().parent];
#endif
  fail("the main process has no parent in the test", line);
}

inline void signal_process(int signal, const Process& process) {
  if (!process.has_ended) kill(process.pid, signal);
}

inline void signal_threads(int signal, const Process& process, const ThreadIds& ids,
                           int line = __builtin_LINE()) {
  bool is_sent = process.has_ended;
  for (const pid_t id : ids)
    is_sent |= id != 0 && syscall(SYS_tgkill, process.pid.load(), id, signal) == 0;
  if (!is_sent) fail("no such thread is running to take the signal", line);
}

struct Timers {
  std::mutex mutex;
  // By signal and thread. A fork does not copy them.
  std::map<std::pair<int, pid_t>, timer_t> running;
};

inline Timers& timers = *new Timers;

constexpr pid_t kWholeProcess = -1;

// Has the kernel send the signal at each period. A period of zero stops it.
inline void signal_every(int64_t period, int signal, const ThreadIds& ids = {kWholeProcess},
                         int line = __builtin_LINE()) {
  if (period < 0) fail("a timer's period cannot be negative", line);
  const std::lock_guard lock(timers.mutex);
  for (auto timer = timers.running.begin(); timer != timers.running.end();) {
    const auto [its_signal, its_id] = timer->first;
    const bool is_meant =
        std::count(ids.begin(), ids.end(), its_id) > 0 || (period == 0 && ids[0] == kWholeProcess);
    if (its_signal == signal && is_meant) {
      timer_delete(timer->second);
      timer = timers.running.erase(timer);
    } else {
      ++timer;
    }
  }
  if (period == 0) return;
  bool is_started = false;
  for (const pid_t id : ids) {
    sigevent event = {};
    event.sigev_signo = signal;
    event.sigev_notify = id == kWholeProcess ? SIGEV_SIGNAL : SIGEV_THREAD_ID;
    event._sigev_un._tid = id;
    timer_t timer;
    if (id == 0 || timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) continue;
    const itimerspec times{{period / sec, period % sec}, {period / sec, period % sec}};
    timer_settime(timer, 0, &times, nullptr);
    timers.running[{signal, id}] = timer;
    is_started = true;
  }
  if (!is_started) fail("no such thread is running to take the signal", line);
}
