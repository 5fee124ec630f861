#include <unistd.h>

#include <atomic>
#include <string>
#include <vector>

// Where a thread is, for those that wait until it is inside a call.
struct Position {
  // Odd while it is inside one.
  std::atomic<uint64_t> serial{0};
  // The names under which a thread waits for that call, with spaces between them.
  std::atomic<const char*> op{""};
  // Calls that create a thread's declared resources do not count.
  std::atomic<bool> is_ready{false}, has_ended{false};
};

inline Position main_position{0, "", true};

inline thread_local Position* own_position = gettid() == getpid() ? &main_position : new Position;

inline void next_call_is(const char* op) { own_position->op = op; }

// Returns once each thread has been inside one call for this long. Without `op`, any call counts.
inline void wait_inside(const std::vector<Position*>& threads, int64_t lasting,
                        const char* op = nullptr, int line = __builtin_LINE()) {
  if (lasting < 0) fail("the duration is negative", line);
  std::vector<std::pair<uint64_t, int64_t>> calls_and_starts(threads.size());
  wait_until([&] {
    bool have_all_stayed = true;
    for (size_t index = 0; index < threads.size(); ++index) {
      const Position& thread = *threads[index];
      if (&thread == own_position) fail("a thread cannot wait for itself", line);
      if (thread.has_ended) fail("the thread ended without staying inside the call", line);
      auto& [call, start] = calls_and_starts[index];
      const int64_t before = now();
      const std::string names = join_text(" ", thread.op.load(), " ");
      const bool is_named = op == nullptr || names.find(join_text(" ", op, " ")) != names.npos;
      const bool counts = thread.is_ready && is_named;
      const uint64_t serial = counts ? thread.serial.load() : 0;
      if (serial != call) start = now();
      call = serial;
      have_all_stayed &= serial % 2 == 1 && before - start >= lasting;
    }
    return have_all_stayed;
  });
}
