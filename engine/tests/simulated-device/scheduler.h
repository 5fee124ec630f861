// A thread that advances tasks in turn, and sleeps while none can move.
#pragma once

#include <pthread.h>

#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "support.h"
#include "wakeup.h"

namespace simulated {

enum class Progress {
  kAsleep,   // Cannot move until the scheduler is woken.
  kPolling,  // Waits on memory or the clock, which wake nobody.
  kMoved,
  kFinished,
};

class Task {
 public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  virtual Progress advance() = 0;
};

class Scheduler {
 public:
  void start(const char* thread_name);
  void submit(std::unique_ptr<Task> task);
  // Runs `work` on the thread, after every task submitted so far has had a turn.
  void run_and_wait(std::function<void()> work);
  void wake() { wakeup_.notify(); }

 private:
  using Tasks = std::list<std::unique_ptr<Task>>;

  [[noreturn]] void serve();
  Progress advance_all();

  pthread_t thread_{};
  Wakeup wakeup_;
  std::mutex submitted_mutex_;
  Tasks submitted_;
  Tasks running_;
};

// Runs the queues and copies of every GPU.
struct DeviceThread : Scheduler {};

// Runs signal handlers, and through them HIP's host functions. ROCr too has one such thread.
struct HandlerThread : Scheduler {};

}  // namespace simulated
