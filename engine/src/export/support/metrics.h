#include <algorithm>
#include <atomic>
#include <cfloat>
#include <cmath>
#include <cstdint>

// Nothing is measured for this long after the threads have their resources.
inline int64_t warmup_time = 0;

inline void raise_to(std::atomic<int64_t>& highest, int64_t value) {
  for (int64_t seen = highest; seen < value && !highest.compare_exchange_weak(seen, value);) {
  }
}

// Measuring lasts from the end of the warm-up to the end of the last thread's steps.
struct Measuring {
  std::atomic<int64_t> from, until;

  void begin() {
    int64_t unset = 0;
    from.compare_exchange_strong(unset, now() + warmup_time);
  }
  void end() { raise_to(until, now()); }
  bool includes(int64_t time) const { return from != 0 && time >= from; }
  int64_t length() const { return from == 0 ? 0 : (until == 0 ? now() : until.load()) - from; }
};

inline Measuring& measuring = *shared<Measuring>();

class Counter {
 public:
  // In this process, with the warm-up.
  std::atomic<int64_t> value{0};

  void add(int64_t amount, int line = __builtin_LINE()) {
    checked_add(value.fetch_add(amount), amount, line);
#if USES(measured, per_second)
#if USES(warmup_time)
    if (!measuring.includes(now())) return;
#endif
    *measured_ += amount;
#endif
  }
#if USES(measured, per_second)

  // In all processes.
  int64_t measured([[maybe_unused]] int line = __builtin_LINE()) const {
#if USES(warmup_time)
    if (measuring.length() <= 0) fail("the test ended inside its warm-up", line);
#endif
    return *measured_;
  }
#if USES(per_second)

  double per_second(int line = __builtin_LINE()) const {
    if (measured(line) == 0) fail("the metric has no samples", line);
    return measuring.length() > 0 ? double(*measured_) * sec / double(measuring.length()) : 0;
  }
#endif

 private:
  std::atomic<int64_t>* measured_ = shared<std::atomic<int64_t>>();
#endif
};

// Durations from all processes. Each power of two is cut into 64 buckets.
class Histogram {
 public:
  void add([[maybe_unused]] int64_t start, int64_t duration) {
#if USES(warmup_time)
    if (!measuring.includes(start)) return;
#endif
    const int shift = 57 - __builtin_clzll(duration | 64);
    ++buckets_[shift * 64 + (duration >> shift)];
    ++samples_;
    sum_ += duration;
    raise_to(slowest_, duration);
    raise_to(forever_less_fastest_, forever - duration);
  }

  int64_t samples([[maybe_unused]] int line = __builtin_LINE()) const {
#if USES(warmup_time)
    if (measuring.length() <= 0) fail("the test ended inside its warm-up", line);
#endif
    return samples_;
  }

  int64_t mean(int line = __builtin_LINE()) const { return sum_ / divisor(samples(line), line); }
#if USES(percentile)

  int64_t percentile(double percent, int line = __builtin_LINE()) const {
    // 99.9 is a little more than that as a float, which must not push 999 of 1,000 up a rank.
    const double rank =
        std::ceil(percent / 100 * double(divisor(samples(line), line)) * (1 - 4 * DBL_EPSILON));
    const int64_t fastest = forever - forever_less_fastest_;
    if (rank >= double(samples_)) return slowest_;
    if (rank <= 1) return fastest;
    int64_t bucket = 0;
    for (int64_t reached = buckets_[0]; double(reached) < rank;) reached += buckets_[++bucket];
    const int64_t shift = std::max<int64_t>(bucket / 64 - 1, 0);
    const int64_t middle = ((bucket - shift * 64) << shift) + (int64_t(1) << shift) / 2;
    return std::clamp(middle, fastest, slowest_.load());
  }
#endif

 private:
  std::atomic<int64_t> samples_, sum_, slowest_, forever_less_fastest_, buckets_[64 * 64];
};
