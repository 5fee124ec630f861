#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>

// What the supervisor sees of one thread's calls.
struct CallRecord {
  alignas(128) std::atomic<pid_t> thread;
  std::atomic<int64_t> longest;
  // Odd while the thread is inside a call.
  std::atomic<uint64_t> serial;
  std::atomic<int> line;
  std::atomic<bool> is_suspended;
  // The supervisor's own: the call that it saw last, and for how long.
  uint64_t seen;
  int64_t seen_for;
};

constexpr int kCallRecords = 1 << 16;

inline CallRecord* const call_records = shared<CallRecord>(kCallRecords);

inline thread_local CallRecord* call_record = nullptr;

inline CallRecord* claim_call_record(int64_t longest) {
  for (CallRecord* record = call_records; record < call_records + kCallRecords; ++record) {
    pid_t nobody = 0;
    if (record->thread.compare_exchange_strong(nobody, gettid())) {
      record->longest = std::max<int64_t>(longest, 1);
      return record;
    }
  }
  give_up("there are too many threads to watch");
}

// While it lasts, the test hangs if one of this thread's calls takes longer than this.
class Stall {
 public:
  explicit Stall(int64_t longest) { call_record = claim_call_record(longest); }
  ~Stall() {
    call_record->thread = 0;
    call_record = outer_;
  }

 private:
  CallRecord* outer_ = call_record;
};

// The line of a call that has stalled, or 0. Time that its thread spends stopped does not count.
inline int stalled_line(int64_t tick) {
  for (int index = 0; index < kCallRecords && call_records[index].longest != 0; ++index) {
    CallRecord& record = call_records[index];
    const uint64_t serial = record.serial;
    if (serial != record.seen || serial % 2 == 0) {
      record.seen = serial;
      record.seen_for = 0;
    } else if (const Task task(record.thread);
               !record.is_suspended && !task.has_ended() && task.state() != 'T') {
      record.seen_for += tick;
      if (record.seen_for > record.longest) return record.line;
    }
  }
  return 0;
}
