#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>

// Ends this process by the signal that ended another.
[[noreturn]] inline void end_by_signal(int signal) {
  const rlimit no_core = {};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(signal, SIG_DFL);
  raise(signal);
  _exit(128 + signal);
}

inline void signal_all_processes(int signal) {
  for (int number = 0; number < process_count(); ++number) {
    if (const pid_t pid = all_processes[number].pid) kill(pid, signal);
  }
}

// The test gets the signals that it catches, and those that would end the supervisor.
inline void pass_signals_on() {
  for (int signal = 1; signal < 32; ++signal) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    const bool is_caught = action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
    const bool stops = signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
    if (stops || (is_caught && signal != SIGCHLD && signal != SIGPIPE))
      std::signal(signal, signal_all_processes);
  }
}

// Gives the status to end with, as `waitpid` would, or -1 while the test goes on.
inline int judge_processes() {
  bool have_all_ended = true;
  for (int number = 0; number < process_count(); ++number) {
    Process& process = all_processes[number];
    if (!process.has_ended) process.look_for_end();
#if USES(Child)
    // Its parent may be stuck, and never ask. Some systems show every exit status here as 0.
    if (const Task task(process.pid);
        !process.has_ended && task.state() == 'Z' && std::atoi(task.field(52)) != 0) {
      process.status = std::atoi(task.field(52)) & ~WCOREFLAG;
      process.has_ended = true;
    }
#endif
    const bool has_ended = process.has_ended;
    have_all_ended &= has_ended;
    if (first_verdict != 0) return W_EXITCODE(first_verdict, 0);
    if (!has_ended || process.has_ended_well()) continue;
    if (WIFSIGNALED(process.status)) {
      print_line(join_text("crash: ", strsignal(process.status)));
      return process.status;
    }
    print_line(join_text("fail: a process ended ", process.has_finished ? "" : "midway ",
                         "with exit code ", WEXITSTATUS(process.status)));
    return W_EXITCODE(1, 0);
  }
  return have_all_ended ? 0 : -1;
}

// Runs the test in a process of its own, and returns once that and all of its children have ended
// as expected. In gdb, say `set follow-fork-mode child`.
inline void supervise(void (*test)(), int64_t timeout, int expected_status = 0) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  this_process().expected_status = expected_status;
  const pid_t pid = fork();
  if (pid < 0) give_up("cannot start a process");
  this_process().pid = pid == 0 ? getpid() : pid;
  if (pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    this_process().has_started = true;
    test();
    finish(0, exit);
  }
  pass_signals_on();

  int status;
  for (int64_t elapsed = 0; (status = judge_processes()) < 0;) {
    const int64_t before = now();
    sleep_until(before + 10 * ms);
    // A longer gap means that everything was stopped.
    const int64_t tick = std::min(now() - before, 100 * ms);
    elapsed += tick;
#if USES(Stall)
    if (const int line = stalled_line(tick)) {
      print_line(join_text("hang: " __FILE__ ":", line, ": the call has stalled"));
      first_verdict = 124;
    }
#endif
    if (elapsed >= timeout) {
      print_line("hang: timed out");
      first_verdict = 124;
    }
  }
  signal_all_processes(SIGKILL);
#if USES(enter_scratch_folder)
  remove_scratch_folder();
#endif
  if (WIFSIGNALED(status)) end_by_signal(status);
  if (status != 0) _exit(WEXITSTATUS(status));
}
