#include <atomic>
#include <mutex>
#include <numeric>
#include <vector>

#include "verdict.h"

// Measuring runs from the end of the warm-up to the end of the last thread's steps.
inline std::atomic<int64_t> warm_from{0}, measured_until{0};
inline bool has_warmup = false;

inline bool is_warm() { return !has_warmup || (warm_from != 0 && now() >= warm_from); }

struct Counter {
  std::atomic<int64_t> total{0}, measured{0};

  void add(int64_t amount) {
    total += amount;
    if (is_warm()) measured += amount;
  }
  double rate() const { return measured > 0 ? 1e9 * measured / (measured_until - warm_from) : NAN; }
};

class Histogram {
 public:
  void add(int64_t duration) {
    const std::lock_guard lock(mutex_);
    if (is_warm()) samples_.push_back(duration);
  }
  int64_t samples() const { return int64_t(samples_.size()); }
  int64_t mean() const { return std::reduce(samples_.begin(), samples_.end()) / samples(); }
  int64_t percentile(double rank) {
    std::sort(samples_.begin(), samples_.end());
    return samples_.at(size_t(std::max(1.0, std::ceil(rank / 100 * samples()))) - 1);
  }

 private:
  std::mutex mutex_;
  std::vector<int64_t> samples_;
};
