#include <algorithm>
#include <atomic>
#include <cstdint>

inline int64_t deadline_after(int64_t duration, int line = __builtin_LINE()) {
  if (duration < 0) fail("the duration is negative", line);
  return now() + std::min(duration, forever / 2);
}

inline void sleep_for(int64_t duration, int line = __builtin_LINE()) {
  sleep_until(deadline_after(duration, line));
}

template <class Condition>
void wait_until(Condition holds) {
  for (int64_t pause = us; !holds(); pause = std::min(2 * pause, ms)) sleep_until(now() + pause);
}

inline thread_local std::atomic<int> shield_count{0};

// While a thread has one it is not suspended or killed, since others count on what it is doing.
struct Shield {
  Shield() { ++shield_count; }
  ~Shield() { --shield_count; }
};

// A hold waits for the gate's next release. A kernel sees the count in mapped memory.
struct Gate {
  std::atomic<int64_t> releases{0};
  std::atomic<char*> mapped{nullptr};

  void release() {
#if USES(catch_stop_orders)
    const Shield shield;
#endif
    ++releases;
    if (char* const word = mapped) {
      auto& count = *reinterpret_cast<std::atomic<unsigned>*>(word);
      for (unsigned seen = count; !count.compare_exchange_weak(seen, unsigned(releases));) {
      }
    }
  }
};
