#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

// What one step forks or spawns, each time that it runs.
struct Child {
  static inline int kinds = 0;

  // As `waitpid` gives it.
  int expected_status;
  int kind = kinds++;

  Process& add(int index, int line) const {
    const int number = ++children_so_far;
    if (number >= kMostProcesses) fail("there are too many processes", line);
    Process& process = all_processes[number];
    process.expected_status = expected_status;
    process.parent = process_number;
    process.kind = kind;
    process.index = index;
    return process;
  }

  // All that this process has started.
  std::vector<Process*> processes(int line = __builtin_LINE()) const {
    std::vector<Process*> found;
    for (Process* process = all_processes + 1; process < all_processes + process_count();
         ++process) {
      if (process->pid != 0 && process->parent == process_number && process->kind == kind)
        found.push_back(process);
    }
    if (found.empty()) fail("this process has started no such child", line);
    return found;
  }
};

// From then on it has its signal handlers.
inline void await_start(Process& process) {
  wait_until([&] {
    process.look_for_end();
    return process.has_started.load();
  });
}

// A child that ends wrongly is the supervisor's to judge, and no step follows it.
inline void join_child(const Child& child, int line = __builtin_LINE()) {
  for (Process* process : child.processes(line)) {
    wait_until([&] {
      process->look_for_end();
      return process->has_ended_well();
    });
  }
}

// True in the child.
inline bool fork_child(const Child& child, int line = __builtin_LINE()) {
#if USES(Group)
  if (Group::has_any_started) fail("cannot fork once a thread group has started", line);
#endif
  Process& process = child.add(0, line);
  const pid_t pid = fork();
  if (pid < 0) give_up("cannot start a process");
  process.pid = pid == 0 ? getpid() : pid;
  if (pid > 0) {
    await_start(process);
    return false;
  }
  process_number = int(&process - all_processes);
#if USES(Stall)
  if (call_record != nullptr) call_record = claim_call_record(call_record->longest);
#endif
#if USES(signal_every)
  timers.running.clear();
#endif
  return true;
}

// The child of a fork says when it may take signals.
inline void begin_child() { this_process().has_started = true; }

// A value as one of a spawned process's arguments.
template <class Type>
std::string to_argument(Type value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return std::to_string(bits);
}

template <class Type>
Type from_argument(const char* argument) {
  const uint64_t bits = std::strtoull(argument, nullptr, 10);
  Type value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// Starts this program again, `count` times. Its `main` finds out with `is_spawned_as`.
inline void spawn_child(const Child& child, int count, std::vector<std::string> values = {},
                        const Variables& variables = {}, int line = __builtin_LINE()) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : variables) settings.push_back(name + "=" + value);
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string name(*inherited, std::strcspn(*inherited, "="));
    const auto replaces = [&](const auto& variable) { return variable.first == name; };
    if (std::none_of(variables.begin(), variables.end(), replaces)) settings.push_back(*inherited);
  }
  const auto pointers = [](std::vector<std::string>& texts) {
    std::vector<char*> found(texts.size() + 1);
    std::transform(texts.begin(), texts.end(), found.begin(),
                   [](std::string& text) { return text.data(); });
    return found;
  };
  values.insert(values.begin(), {"repro", "--process", ""});
  std::vector<Process*> started;
  for (int index = 0; index < count; ++index) {
    started.push_back(&child.add(index, line));
    values[2] = std::to_string(started.back() - all_processes);
    pid_t pid;
    if (posix_spawn(&pid, "/proc/self/exe", nullptr, nullptr, pointers(values).data(),
                    pointers(settings).data()) != 0) {
      give_up("cannot start a process");
    }
    started.back()->pid = pid;
  }
  for (Process* process : started) await_start(*process);
}

inline bool is_spawned_as(const Child& child, char** arguments) {
  if (arguments[1] == nullptr || std::strcmp(arguments[1], "--process") != 0) return false;
  process_number = std::atoi(arguments[2]);
  return this_process().kind == child.kind;
}

// Calls `steps` with this process's index and the values that were passed to it, and exits.
[[noreturn]] inline void run_spawned(void (*steps)(int64_t, char**), char** arguments) {
  this_process().pid = getpid();
  this_process().has_started = true;
  steps(this_process().index, arguments + 3);
  finish(0, exit);
}
