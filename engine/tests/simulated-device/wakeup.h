// Sleeping until something changes, with no lock: a scenario may suspend or kill any thread.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <climits>
#include <cstdint>
#include <ctime>

namespace simulated {

// A sleeper takes a ticket, tests its condition, then sleeps on the ticket. A notification after
// the ticket was taken is never lost.
class Wakeup {
 public:
  static constexpr std::chrono::nanoseconds kLongestSleep = std::chrono::hours(1);

  uint32_t ticket() const { return state_.load() | kSleeping; }

  // May return early.
  void sleep(uint32_t ticket, std::chrono::nanoseconds limit = kLongestSleep) {
    uint32_t seen = ticket & ~kSleeping;
    if (!state_.compare_exchange_strong(seen, ticket) && seen != ticket) return;
    const timespec timeout{limit / std::chrono::seconds(1),
                           (limit % std::chrono::seconds(1)).count()};
    syscall(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, ticket, &timeout);
  }

  void notify() {
    uint32_t seen = state_.load();
    while (!state_.compare_exchange_weak(seen, (seen | kSleeping) + 1)) {
    }
    if ((seen & kSleeping) != 0) syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, INT_MAX);
  }

 private:
  // The lowest bit of the state. The others count notifications.
  static constexpr uint32_t kSleeping = 1;

  std::atomic<uint32_t> state_{0};
};

}  // namespace simulated
