#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <initializer_list>

struct Returned {
  int status = 0;
  int64_t value = 0;
  bool ok() const { return status == 0; }
};

// A count; or -1 with errno, which becomes a negative status; or a negated status.
inline Returned count_or_status(int64_t count) {
  if (count == -1) return {errno >= 5000 ? errno : -std::max(errno, 1)};
  return count < 0 ? Returned{int(-count)} : Returned{0, count};
}

// A failed `open` leaves -1, so that a later step does not use descriptor 0.
inline Returned system_result(int result) { return {count_or_status(result).status, result}; }

template <class Error>
Returned file_status(Error error) {
  return {int(error.err) == -1 ? -std::max(errno, 1) : int(error.err)};
}

// Fails unless the status is among these, or with `is_listed` false, unless it is not.
template <class Call>
Returned make_call(const char* text, Call call, bool is_listed, std::initializer_list<int> statuses,
                   int line = __builtin_LINE()) {
#if USES(Stall)
  if (call_record != nullptr) call_record->line = line, ++call_record->serial;
#endif
#if USES(wait_inside)
  ++own_position->serial;
#endif
  const Returned returned{call()};
#if USES(wait_inside)
  ++own_position->serial;
  own_position->op = "";
#endif
#if USES(Stall)
  if (call_record != nullptr) ++call_record->serial;
#endif
  if ((std::count(statuses.begin(), statuses.end(), returned.status) > 0) != is_listed) {
    fail(join_text(text, " returned ", returned.status), line);
  }
  return returned;
}

#define CHECK(...) make_call(#__VA_ARGS__, [&] { return __VA_ARGS__; }, true, {0})

#define EXPECT(call, ...) make_call(#call, [&] { return call; }, true, {__VA_ARGS__})

#define EXPECT_ERROR(...) make_call(#__VA_ARGS__, [&] { return __VA_ARGS__; }, false, {0})

#define ALLOW_ANY_STATUS(...) make_call(#__VA_ARGS__, [&] { return __VA_ARGS__; }, false, {})
