// Sleeping until something changes, with no lock: a scenario may suspend or kill any thread.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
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

  // Spins briefly first: in a launch-and-wait loop, falling asleep costs more than the work.
  void spin_then_sleep(uint32_t ticket, std::chrono::nanoseconds limit = kLongestSleep) {
    const auto spin = std::min(limit, kLongestSpin);
    const auto end = std::chrono::steady_clock::now() + spin;
    while (std::chrono::steady_clock::now() < end) {
      if (this->ticket() != ticket) return;
    }
    if (limit > spin) sleep(ticket, limit - spin);
  }

  // May return early.
  void sleep(uint32_t ticket, std::chrono::nanoseconds limit) {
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
  static constexpr std::chrono::nanoseconds kLongestSpin = std::chrono::microseconds(40);
  // The lowest bit of the state. The others count notifications.
  static constexpr uint32_t kSleeping = 1;

  std::atomic<uint32_t> state_{0};
};

}  // namespace simulated
