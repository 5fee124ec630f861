#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <sstream>
#include <string>
#include <thread>

[[maybe_unused]] constexpr int64_t ns = 1, us = 1000 * ns, ms = 1000 * us, sec = 1000 * ms;
constexpr int64_t forever = INT64_MAX;

inline int64_t now() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

inline void sleep_for(int64_t duration) {
  std::this_thread::sleep_for(std::chrono::nanoseconds(std::min(duration, forever / 2)));
}

template <class... Parts>
std::string join_text(const Parts&... parts) {
  std::ostringstream text;
  (text << std::boolalpha << ... << parts);
  return text.str();
}

inline void print_line(const std::string& text) {
  std::puts(text.c_str());
  std::fflush(stdout);
}

[[noreturn]] inline void end_with(int code, const std::string& verdict) {
  print_line(verdict);
  _exit(code);
}

[[noreturn]] inline void fail(const std::string& reason, int line = __builtin_LINE()) {
  end_with(1, join_text("fail: " __FILE__ ":", line, ": ", reason));
}

// It covers the exit handlers too, and needs no thread.
inline void hang_after(unsigned seconds) {
  std::signal(SIGALRM, [](int) {
    const char verdict[] = "hang: timed out\n";
    _exit(write(STDOUT_FILENO, verdict, sizeof verdict - 1) < 0 ? 1 : 124);
  });
  alarm(seconds);
}

struct Returned {
  int status = 0;
  int64_t value = 0;
  bool ok() const { return status == 0; }
};

// The longest that one of this thread's calls may take.
inline thread_local int64_t call_limit = forever;

template <class Call>
Returned make_call(const char* text, Call call, bool is_listed, std::initializer_list<int> statuses,
                   int line = __builtin_LINE()) {
  const int64_t start = call_limit == forever ? 0 : now();
  const Returned returned{call()};
  if (start != 0 && now() - start > call_limit) end_with(124, join_text("hang: stalled in ", text));
  if ((std::count(statuses.begin(), statuses.end(), returned.status) > 0) != is_listed) {
    fail(join_text(text, " returned ", returned.status), line);
  }
  return returned;
}

#define EXPECT(call, ...) make_call(#call, [&] { return call; }, true, {__VA_ARGS__})
#define EXPECT_NONE_OF(call, ...) make_call(#call, [&] { return call; }, false, {__VA_ARGS__})
#define CHECK(call) make_call(#call, [&] { return call; }, true, {0})
#define ASSERT(condition) ((condition) ? void() : fail(#condition " is false"))
