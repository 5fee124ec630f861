// The scheduler's thread and its loop.
#include "scheduler.h"

#include <algorithm>
#include <csignal>
#include <future>
#include <thread>

namespace simulated {
namespace {

// An eighth of the time waited so far keeps a short delay accurate and a long hold cheap.
Clock::duration polling_interval(Clock::duration waited) {
  return std::clamp<Clock::duration>(waited / 8, std::chrono::microseconds(20),
                                     std::chrono::milliseconds(1));
}

struct Call : Task {
  std::packaged_task<void()> work;

  Progress advance() override {
    work();
    return Progress::kFinished;
  }
};

}  // namespace

void Scheduler::start(const char* thread_name) {
  // The thread inherits a full mask, so that it never takes a signal meant for the program.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  std::thread thread([this] { serve(); });
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  thread_ = thread.native_handle();
  pthread_setname_np(thread_, thread_name);
  thread.detach();
}

void Scheduler::submit(std::unique_ptr<Task> task) {
  {
    const std::lock_guard lock(submitted_mutex_);
    submitted_.push_back(std::move(task));
  }
  wake();
}

void Scheduler::run_and_wait(std::function<void()> work) {
  if (pthread_equal(pthread_self(), thread_) != 0) return work();
  auto call = std::make_unique<Call>();
  call->work = std::packaged_task<void()>(std::move(work));
  const std::future<void> done = call->work.get_future();
  submit(std::move(call));
  done.wait();
}

void Scheduler::serve() {
  auto last_moved = Clock::now();
  for (;;) {
    const uint32_t ticket = wakeup_.ticket();
    const Progress progress = advance_all();
    if (progress == Progress::kAsleep) {
      wakeup_.spin_then_sleep(ticket);
      last_moved = Clock::now();
    } else if (progress == Progress::kPolling) {
      wakeup_.sleep(ticket, polling_interval(Clock::now() - last_moved));
    } else {
      last_moved = Clock::now();
    }
  }
}

// Gives the most progress that any task made.
Progress Scheduler::advance_all() {
  {
    const std::lock_guard lock(submitted_mutex_);
    running_.splice(running_.end(), submitted_);
  }
  Progress most = Progress::kAsleep;
  running_.remove_if([&](const std::unique_ptr<Task>& task) {
    const Progress progress = task->advance();
    most = std::max(most, progress);
    return progress == Progress::kFinished;
  });
  return most;
}

}  // namespace simulated
