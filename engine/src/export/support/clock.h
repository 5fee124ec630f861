#include <cstdint>
#include <ctime>

constexpr int64_t us = 1000;

constexpr int64_t ms = 1000000;

constexpr int64_t sec = 1000000000;

constexpr int64_t forever = INT64_MAX;

// In nanoseconds, as every time and duration here is.
inline int64_t now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * sec + time.tv_nsec;
}

// A signal does not cut it short.
inline void sleep_until(int64_t deadline) {
  const timespec time{deadline / sec, deadline % sec};
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, nullptr) != 0) {
  }
}
