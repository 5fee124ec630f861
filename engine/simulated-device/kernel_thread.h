// The thread on which a hardware queue runs the program's kernels.
#pragma once

#include <atomic>
#include <csignal>
#include <functional>
#include <memory>
#include <system_error>
#include <thread>
#include <utility>

#include "scheduler.h"
#include "wakeup.h"

namespace simulated {

// A kernel may spin without ever pausing, and keeps its `__shared__` variables in its thread's
// storage, so it can share no thread with another queue's.
//
// Only the device thread calls these. The new thread inherits its blocked signals, and its name,
// by which the runner knows that neither is one of the runtime's threads.
class KernelThread {
 public:
  KernelThread() try {
    std::thread([state = state_] { serve(*state); }).detach();
  } catch (const std::system_error& error) {
    fatal(std::string("the host refused a thread for kernels: ") + error.what());
  }

  KernelThread(const KernelThread&) = delete;
  KernelThread& operator=(const KernelThread&) = delete;

  // It must not be busy.
  ~KernelThread() { start(nullptr); }

  bool is_busy() const { return state_->is_busy; }

  // Wakes the device thread when the work is done.
  void start(std::function<void()> work) {
    state_->work = std::move(work);
    state_->is_busy = true;
    state_->wakeup.notify();
  }

 private:
  struct State {
    Wakeup wakeup;
    std::function<void()> work;  // None ends the thread.
    std::atomic<bool> is_busy{false};
  };

  // The program's handler can then say which kernel crashed.
  static void take_own_faults() {
    sigset_t faults;
    sigemptyset(&faults);
    for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigaddset(&faults, fault);
    pthread_sigmask(SIG_UNBLOCK, &faults, nullptr);
  }

  static void serve(State& state) {
    take_own_faults();
    for (;;) {
      const uint32_t ticket = state.wakeup.ticket();
      if (!state.is_busy) {
        state.wakeup.sleep(ticket, Wakeup::kLongestSleep);
        continue;
      }
      if (!state.work) return;
      std::exchange(state.work, nullptr)();
      state.is_busy = false;
      the<DeviceThread>().wake();
    }
  }

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace simulated
