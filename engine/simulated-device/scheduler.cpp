// The scheduler's thread and its loop.
#include "scheduler.h"

#include <algorithm>
#include <csignal>
#include <future>
#include <thread>
#include <utility>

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

// It takes no lock, since a scenario may suspend the thread that changes a signal.
void Scheduler::wake(WaitList& list) {
  if (list.members_ == 0 || list.woken_.exchange(true)) return;
  list.woken_before_ = last_woken_;
  while (!last_woken_.compare_exchange_weak(list.woken_before_, &list)) {
  }
  wake();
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

// Woken tasks go in the order of their waking, and ahead of new ones.
void Scheduler::gather_tasks() {
  Tasks gathered;
  {
    const std::lock_guard lock(submitted_mutex_);
    gathered.swap(submitted_);
  }
  for (WaitList* next = last_woken_.exchange(nullptr); next != nullptr;) {
    WaitList& list = *std::exchange(next, next->woken_before_);
    list.woken_ = false;
    gathered.splice(gathered.begin(), list.asleep_);
  }
  running_.splice(running_.end(), gathered);
}

// Gives the most progress that any task made.
Progress Scheduler::advance_all() {
  gather_tasks();
  Progress most = Progress::kAsleep;
  for (auto next = running_.begin(); next != running_.end();) {
    const auto task = next++;
    const Progress progress = (*task)->advance();
    most = std::max(most, progress);
    if (progress == Progress::kFinished) {
      running_.erase(task);
    } else if (WaitList* list = progress == Progress::kAsleep ? (*task)->wait_list() : nullptr) {
      list->asleep_.splice(list->asleep_.end(), running_, task);
    }
  }
  return most;
}

}  // namespace simulated
