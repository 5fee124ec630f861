#include <fcntl.h>

#include <cerrno>

#include "verdict.h"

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
