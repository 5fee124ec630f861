#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

using Variables = std::vector<std::pair<std::string, std::string>>;

// Starts the program again with these variables, since a library may read them as it loads.
inline void set_environment(const Variables& variables, char** arguments) {
  if (getenv("REPRO_HAS_ENVIRONMENT") != nullptr) return;
  setenv("REPRO_HAS_ENVIRONMENT", "1", 1);
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  execv("/proc/self/exe", arguments);
  give_up("cannot start again");
}

// Runs the program this many times, each time afresh, and ends as the first run that does not pass.
inline void run_times(int64_t runs, char** arguments) {
  if (getenv("REPRO_IS_ONE_RUN") != nullptr) return;
  setenv("REPRO_IS_ONE_RUN", "1", 1);
  unsetenv("REPRO_SHARED_FILE");
  int status = 0;
  for (int64_t run = 0; run < runs && status == 0; ++run) {
    if (fork() == 0) {
      prctl(PR_SET_PDEATHSIG, SIGTERM);
      execv("/proc/self/exe", arguments);
      give_up("cannot start again");
    }
    if (wait(&status) < 0) give_up("cannot start a process");
  }
  if (WIFSIGNALED(status)) end_by_signal(WTERMSIG(status));
  _exit(WEXITSTATUS(status));
}
