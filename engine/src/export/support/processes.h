#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

// One of the test's processes. None is reaped before the test ends, so no id is used twice.
struct Process {
  std::atomic<pid_t> pid;
  // Both are as `waitpid` gives them.
  int expected_status, status;
  std::atomic<bool> has_started, has_finished, has_ended;
#if USES(Child)
  // Its parent's number, which `Child` it is, and its index among those that were spawned together.
  int parent, kind, index;
#endif

  // Only its parent can ask.
  void look_for_end() {
    siginfo_t end = {};
    if (pid == 0 || waitid(P_PID, pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid == 0)
      return;
    status = end.si_code == CLD_EXITED ? W_EXITCODE(end.si_status, 0) : end.si_status;
    has_ended = true;
  }

  // A signal that is expected may come at any step.
  bool has_ended_well() const {
    return has_ended && status == expected_status &&
           (WIFSIGNALED(status) ? has_started : has_finished);
  }
};

constexpr int kMostProcesses = 256;

inline Process* const all_processes = shared<Process>(kMostProcesses);

inline std::atomic<int>& children_so_far = *shared<std::atomic<int>>();

inline int process_count() { return std::min(1 + children_so_far, kMostProcesses); }

inline int process_number = 0;

inline Process& this_process() { return all_processes[process_number]; }

// `how` is `exit` or `_exit`.
[[noreturn]] inline void finish(int64_t code, void (*how)(int), int line = __builtin_LINE()) {
  if (code < 0 || code > 255) fail(join_text("an exit code cannot be ", code), line);
  this_process().has_finished = true;
  how(int(code));
  __builtin_unreachable();
}
