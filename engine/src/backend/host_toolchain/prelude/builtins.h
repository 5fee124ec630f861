// Barriers, fences, clocks, printf, assert and bit operations.
#pragma once

// NOLINTBEGIN(modernize-deprecated-headers): kernels use these names without `std::`.
#include <stddef.h>
#include <stdint.h>
#ifdef _WIN32
// Before any C++ header can make it define a `printf` of its own.
#include <stdio.h>
#endif
// NOLINTEND(modernize-deprecated-headers)

#include "launch.h"

extern "C" {
int printf(const char* format, ...);
int dprintf(int descriptor, const char* format, ...);
void* malloc(size_t size) noexcept;
void free(void* memory) noexcept;
void* memcpy(void* to, const void* from, size_t size) noexcept;
void* memset(void* to, int value, size_t size) noexcept;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the language chose these names.
static inline void __syncthreads() { scenario_runner::barrier(false); }
static inline int __syncthreads_count(int vote) { return scenario_runner::barrier(vote != 0); }
static inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0 ? 1 : 0; }
static inline int __syncthreads_and(int vote) {
  return scenario_runner::barrier(vote == 0) == 0 ? 1 : 0;
}

inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __threadfence(); }

static inline void __nanosleep(unsigned nanoseconds) { scenario_runner::fiber->sleep(nanoseconds); }

// Gives launch_failure.
[[noreturn]] static inline void __trap() { scenario_runner::fault(719); }
// HIP's way to say it. The host's own would end the process.
#define __builtin_trap() __trap()

template <class T>
T __ldg(const T* address) {
  return *address;
}

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
inline int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }

inline unsigned long long __brevll(unsigned long long bits) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) reversed |= (bits >> bit & 1) << (63 - bit);
  return reversed;
}
inline unsigned __brev(unsigned bits) { return __brevll(bits) >> 32; }

#define SCENARIO_RUNNER_REINTERPRET(name, To, From) \
  inline To name(From from) {                       \
    To to;                                          \
    __builtin_memcpy(&to, &from, sizeof to);        \
    return to;                                      \
  }
SCENARIO_RUNNER_REINTERPRET(__float_as_int, int, float)
SCENARIO_RUNNER_REINTERPRET(__float_as_uint, unsigned, float)
SCENARIO_RUNNER_REINTERPRET(__int_as_float, float, int)
SCENARIO_RUNNER_REINTERPRET(__uint_as_float, float, unsigned)
SCENARIO_RUNNER_REINTERPRET(__double_as_longlong, long long, double)
SCENARIO_RUNNER_REINTERPRET(__longlong_as_double, double, long long)
#undef SCENARIO_RUNNER_REINTERPRET
// NOLINTEND(bugprone-reserved-identifier)

// The two that device_clock.h declares. A held stream sleeps, so that many can share few cores.
static inline long long device_nanoseconds() { return scenario_runner::fiber->nanoseconds(); }
static inline void device_pause() { __nanosleep(50000); }

// The clock runs at 1 GHz.
static inline long long clock64() { return device_nanoseconds(); }

namespace scenario_runner {

// Gives the status `assert`.
[[noreturn]] static inline void fail_assertion(const char* file, int line, const char* condition) {
  dprintf(2, "%s:%d: block [%u,%u,%u], thread [%u,%u,%u]: assertion `%s` failed\n", file, line,
          blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z, condition);
  fault(710);
}

}  // namespace scenario_runner

#define assert(...) \
  ((__VA_ARGS__) ? void() : scenario_runner::fail_assertion(__FILE__, __LINE__, #__VA_ARGS__))
