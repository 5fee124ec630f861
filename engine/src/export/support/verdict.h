#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string>

// The exit code that the first process to give up asked for.
inline std::atomic<int>& first_verdict = *shared<std::atomic<int>>();

[[noreturn]] inline void end_with(int code, const std::string& verdict) {
  print_line(verdict);
#if USES(supervise)
  int none = 0;
  first_verdict.compare_exchange_strong(none, code);
#endif
  _exit(code);
}

[[noreturn]] inline void fail(const std::string& reason, int line = __builtin_LINE()) {
  end_with(1, join_text("fail: " __FILE__ ":", line, ": ", reason));
}

[[noreturn]] inline void skip(const std::string& reason) { end_with(77, "skip: " + reason); }

// For what is the machine's fault, and not the runtime's.
[[noreturn]] inline void give_up(const std::string& reason) { end_with(3, "error: " + reason); }

#define ASSERT(...) ((__VA_ARGS__) ? void() : fail(#__VA_ARGS__ " is false"))

// It covers the exit handlers too, and needs no thread.
inline void hang_after(int64_t timeout) {
  std::signal(SIGALRM, [](int) {
    const char verdict[] = "hang: timed out\n";
    [[maybe_unused]] const ssize_t written = write(STDOUT_FILENO, verdict, sizeof verdict - 1);
    _exit(124);
  });
  const itimerval timer{{}, {timeout / sec, timeout % sec / us}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}
