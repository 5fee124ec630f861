// A thread that advances tasks in turn, and sleeps while none can move.
#pragma once

#include <pthread.h>

#include <atomic>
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

class WaitList;

class Task {
 public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  virtual Progress advance() = 0;
  // Where to leave the task while it is asleep. With none, it has a turn at every wake-up.
  virtual WaitList* wait_list() { return nullptr; }
};

using Tasks = std::list<std::unique_ptr<Task>>;

// The tasks of one scheduler that wait for one thing. They cost nothing until it changes, so a
// long backlog drains in linear time. A list must never be freed.
class WaitList {
 public:
  // A task joins before it first tests what it waits for, so that it misses no change.
  void join() { ++members_; }
  void leave() { --members_; }

 private:
  friend class Scheduler;

  std::atomic<int> members_{0};
  std::atomic<bool> woken_{false};
  WaitList* woken_before_ = nullptr;
  Tasks asleep_;  // Only the scheduler's thread touches these.
};

class Scheduler {
 public:
  void start(const char* thread_name);
  void submit(std::unique_ptr<Task> task);
  // Runs `work` on the thread, after every task submitted so far has had a turn.
  void run_and_wait(std::function<void()> work);
  void wake() { wakeup_.notify(); }
  void wake(WaitList& list);

 private:
  [[noreturn]] void serve();
  void gather_tasks();
  Progress advance_all();

  pthread_t thread_{};
  Wakeup wakeup_;
  std::mutex submitted_mutex_;
  Tasks submitted_;
  std::atomic<WaitList*> last_woken_{nullptr};
  Tasks running_;
};

// Runs the queues and copies of every GPU, apart from the program's own kernels.
struct DeviceThread : Scheduler {};

// Runs signal handlers, and through them HIP's host functions. ROCr too has one such thread.
struct HandlerThread : Scheduler {};

}  // namespace simulated
