#include <algorithm>
#include <cstdint>
#include <cstring>
#include <deque>
#include <mutex>
#include <string>
#include <string_view>

// The texts that the runtime gives. Their numbers follow those of the program's own.
class FoundTexts {
 public:
  template <size_t kOwn>
  int64_t number_of(const void* start, size_t limit, const std::string_view (&own)[kOwn]) {
    const char* chars = start == nullptr ? "" : static_cast<const char*>(start);
    const std::string text(chars, limit == SIZE_MAX ? std::strlen(chars) : strnlen(chars, limit));
    if (const auto known = std::find(own, own + kOwn, text); known != own + kOwn)
      return known - own;
    const std::lock_guard lock(mutex_);
    const size_t position = std::find(found_.begin(), found_.end(), text) - found_.begin();
    if (position == found_.size()) found_.push_back(text);
    return kOwn + position;
  }

  template <size_t kOwn>
  std::string_view at(size_t number, const std::string_view (&own)[kOwn]) {
    const std::lock_guard lock(mutex_);
    return number < kOwn ? own[number] : std::string_view(found_[number - kOwn]);
  }

 private:
  std::mutex mutex_;
  std::deque<std::string> found_;
};

inline FoundTexts& found_texts = *new FoundTexts;
