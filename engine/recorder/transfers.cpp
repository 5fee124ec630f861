#include "transfers.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "trace.h"

namespace recorder {
namespace {

enum class Memory { kPageable, kPinned, kOnDevice };

// The oldest is forgotten, so that an application which never waits costs no more with each call.
constexpr std::size_t kMostDownloads = 256;

std::atomic<int> open_captures = 0;
thread_local Word current_device = 0;

struct Range {
  Word start;
  Word size;

  bool overlaps(Range other) const {
    return start < other.start + other.size && other.start < start + size;
  }
};

// Reading managed memory would move it, and a device's memory may be readable but slow.
class Allocations {
 public:
  void add(Range range, Memory memory) {
    const std::lock_guard lock(mutex_);
    by_start_[range.start] = {range.size, memory};
  }

  Range remove(Word start) {
    const std::lock_guard lock(mutex_);
    const auto removed = by_start_.extract(start);
    return {start, removed ? removed.mapped().first : 0};
  }

  Memory memory_of(Range range) {
    const std::shared_lock lock(mutex_);
    auto found = by_start_.upper_bound(range.start);
    if (found == by_start_.begin()) return Memory::kPageable;
    --found;
    const auto [size, memory] = found->second;
    const Word offset = range.start - found->first;
    const bool is_inside =
        offset < size && (memory == Memory::kOnDevice || range.size <= size - offset);
    return is_inside ? memory : Memory::kPageable;
  }

 private:
  std::shared_mutex mutex_;
  std::map<Word, std::pair<Word, Memory>> by_start_;
};

struct Download {
  Range bytes;
  Word device;
  Word stream;
  std::vector<Word> events;  // Those that were recorded behind it.
};

// The downloads to pinned memory that are not known to be over.
class Downloads {
 public:
  void add(Range bytes, Word stream) {
    const std::lock_guard lock(mutex_);
    const auto is_replaced = [&](const Download& it) { return it.bytes.overlaps(bytes); };
    all_.erase(std::remove_if(all_.begin(), all_.end(), is_replaced), all_.end());
    if (all_.size() == kMostDownloads) all_.erase(all_.begin());
    all_.push_back({bytes, current_device, stream, {}});
    has_any_.store(true, std::memory_order_release);
  }

  bool overlap(Range bytes) {
    if (!has_any_) return false;
    const std::lock_guard lock(mutex_);
    return std::any_of(all_.begin(), all_.end(),
                       [&](const Download& it) { return it.bytes.overlaps(bytes); });
  }

  void record(Word event, Word stream) {
    if (!has_any_) return;
    const std::lock_guard lock(mutex_);
    for (Download& download : all_) {
      auto& events = download.events;
      events.erase(std::remove(events.begin(), events.end(), event), events.end());
      if (download.stream == stream && events.size() < kMostDownloads) events.push_back(event);
    }
  }

  void forget(Range bytes) {
    take([&](const Download& it) { return it.bytes.overlaps(bytes); }, [](Range) {});
  }

  template <class Test>
  void finish(Test is_over) {
    take(is_over, [](Range bytes) { add_piece(Tag::kDownload, bytes.start, bytes.size); });
  }

 private:
  template <class Test, class Action>
  void take(Test is_wanted, Action action) {
    if (!has_any_) return;
    const std::lock_guard lock(mutex_);
    const auto is_taken = [&](const Download& download) {
      const bool wanted = is_wanted(download);
      if (wanted) action(download.bytes);
      return wanted;
    };
    all_.erase(std::remove_if(all_.begin(), all_.end(), is_taken), all_.end());
    has_any_ = !all_.empty();
  }

  std::mutex mutex_;
  std::atomic<bool> has_any_ = false;
  std::vector<Download> all_;
};

Range range_of(const Extent& extent, const Word* words) {
  if (extent.address == kNone || words[extent.address] == 0) return {};
  const Word width = extent.count.of(words) * extent.element;
  const Word height = extent.height.of(words);
  if (width == 0 || height == 0) return {};
  return {words[extent.address], extent.pitch.of(words) * (height - 1) + width};
}

// The same for all of a stream's handles, and another for each thread's own stream.
Word stream_of(const Function& function, const Word* words) {
  constexpr Word kLegacy = 1;
  constexpr Word kPerThread = 2;
  const Word stream = function.stream == kNone ? 0 : words[function.stream];
  if (stream == kPerThread || (stream == 0 && function.is_per_thread)) {
    return word_of(&current_device);
  }
  return stream == kLegacy ? 0 : stream;
}

// Nothing is known of pageable memory, not even that it is there.
void add_bytes(Tag tag, Range bytes, Memory memory) {
  if (memory == Memory::kPinned) {
    add_piece(tag, bytes.start, bytes.size);
  } else if (memory == Memory::kPageable) {
    if (const auto stored = store(bytes.start, bytes.size)) add_piece(tag, bytes.start, *stored);
  }
}

void note_download(const Function& function, const Word* words) {
  const Range bytes = range_of(function.written, words);
  if (bytes.size == 0 || is_any_stream_captured()) return;
  const Memory memory = the<Allocations>().memory_of(bytes);
  if (memory == Memory::kPinned && function.role == Role::kCopyLater) {
    the<Downloads>().add(bytes, stream_of(function, words));
  } else if (memory != Memory::kOnDevice) {
    the<Downloads>().forget(bytes);
    add_bytes(Tag::kDownload, bytes, memory);
  }
}

Range new_buffer(const int* roles, const Word* words) {
  const Word size = roles[2] == kNone ? words[roles[1]]
                                      : *pointer_at<const Word>(words[roles[1]]) * words[roles[2]];
  return {words[roles[0]] == 0 ? 0 : *pointer_at<const Word>(words[roles[0]]), size};
}

}  // namespace

void before_transfer(const Function& function, const Word* words) {
  if (!keeps_data()) return;
  if (function.role == Role::kFree) {
    the<Downloads>().forget(the<Allocations>().remove(words[function.roles[0]]));
  }
  const Range bytes = range_of(function.read, words);
  // What a download has yet to write is not the application's data.
  if (bytes.size > 0 && !the<Downloads>().overlap(bytes)) {
    add_bytes(Tag::kUpload, bytes, the<Allocations>().memory_of(bytes));
  }
}

void after_transfer(const Function& function, const Word* words) {
  if (function.role == Role::kBeginCapture) ++open_captures;
  if (!keeps_data()) return;
  const Word first = function.roles[0] == kNone ? 0 : words[function.roles[0]];
  switch (function.role) {
    case Role::kAllocateOnDevice:
      return the<Allocations>().add(new_buffer(function.roles, words), Memory::kOnDevice);
    case Role::kAllocatePinned:
      return the<Allocations>().add(new_buffer(function.roles, words), Memory::kPinned);
    case Role::kPin:
      return the<Allocations>().add({first, words[function.roles[1]]}, Memory::kPinned);
    case Role::kSetDevice:
      current_device = first;
      return;
    case Role::kRecord:
      return the<Downloads>().record(first, stream_of(function, words));
    case Role::kFinishStream:
      return the<Downloads>().finish([&](const Download& it) {
        return it.stream == stream_of(function, words) &&
               (it.stream != 0 || it.device == current_device);
      });
    case Role::kFinishEvent:
      return the<Downloads>().finish([&](const Download& it) {
        return std::find(it.events.begin(), it.events.end(), first) != it.events.end();
      });
    case Role::kFinishDevice:
      return the<Downloads>().finish(
          [](const Download& it) { return it.device == current_device; });
    default:
      return note_download(function, words);
  }
}

bool is_any_stream_captured() { return open_captures > 0; }

void note_end_of_capture() {
  int open = open_captures;
  while (open > 0 && !open_captures.compare_exchange_weak(open, open - 1)) {
  }
}

}  // namespace recorder
