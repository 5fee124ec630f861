// <cstdint> for a run-time compiler. The types themselves are declared unasked.
#pragma once

// The system's conflicts with the types of HIP 6, and with a kernel's own, which macros rename.
#if HIP_VERSION_MAJOR >= 7 && !defined(int8_t) && !defined(int64_t) && !defined(uint64_t)
#if __has_include_next(<cstdint>)
#define SCENARIO_RUNNER_SYSTEM_INTEGERS
#endif
#endif

#ifdef SCENARIO_RUNNER_SYSTEM_INTEGERS
#include_next <cstdint>
#else
#ifndef INT8_MAX
#define INT8_MIN (-INT8_MAX - 1)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-INT16_MAX - 1)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-INT32_MAX - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT64_MIN (-INT64_MAX - 1)
#define INT64_MAX 9223372036854775807LL
#define UINT64_MAX 18446744073709551615ULL
#define SIZE_MAX UINT64_MAX
#define INT32_C(number) number
#define UINT32_C(number) number##U
#define INT64_C(number) number##LL
#define UINT64_C(number) number##ULL
#endif
#endif
