#include <sys/prctl.h>
#include <sys/wait.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <vector>

#include "verdict.h"

// Starts the program again unless it has the variable, since a library may read it as it loads.
inline void require_variable(const char* name, const char* value, char** arguments) {
  if (getenv(name) != nullptr && std::strcmp(getenv(name), value) == 0) return;
  setenv(name, value, 1);
  execv("/proc/self/exe", arguments);
  fail("cannot start again");
}

inline void on_signal(int signal, int flags, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  sigaction(signal, &action, nullptr);
}

struct Child {
  // As `waitpid` gives it.
  int expected_status;
  std::vector<pid_t> running = {};

  // True in the child.
  bool fork(int line = __builtin_LINE()) {
    const pid_t pid = ::fork();
    if (pid < 0) fail("cannot fork", line);
    if (pid > 0) running.push_back(pid);
    if (pid == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
    return pid == 0;
  }

  void send(int signal) const {
    for (const pid_t pid : running) kill(pid, signal);
  }

  void join(int line = __builtin_LINE()) {
    for (const pid_t pid : running) {
      int status = 0;
      while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
      }
      if ((status & ~WCOREFLAG) != expected_status) fail("a child ended wrongly", line);
    }
    running.clear();
  }
};

inline int64_t count_entries(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

inline int64_t resident_bytes() {
  int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}
