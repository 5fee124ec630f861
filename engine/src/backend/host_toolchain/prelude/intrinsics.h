// The functions that GPUs have beyond C's: conversions, wide multiplies and rounded arithmetic.
#pragma once

#include "builtins.h"
#include "mathematics.h"

namespace scenario_runner {

// As on a GPU, a number that is out of range gives the nearest integer, and NaN gives zero.
template <class Integer>
Integer saturated(double whole) {
  constexpr bool kIsSigned = static_cast<Integer>(-1) < 0;
  constexpr auto kMost = static_cast<Integer>(~0ULL >> (64 - 8 * sizeof(Integer) + kIsSigned));
  constexpr Integer kLeast = ~kMost;
  if (whole >= static_cast<double>(kMost)) return kMost;
  if (whole <= static_cast<double>(kLeast)) return kLeast;
  return __builtin_isnan(whole) ? 0 : static_cast<Integer>(whole);
}

// The compiler must not fuse it with the next operation.
template <class Float>
Float kept_apart(Float result) {
  const volatile Float stored = result;
  return stored;
}

constexpr double kPi = 3.14159265358979323846;

}  // namespace scenario_runner

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the language chose these
// names, and the arguments are names and types.
// clang-format off
#define SCENARIO_RUNNER_CONVERSIONS(Float, word, Integer)                                                       \
  inline Integer __##Float##2##word##_rn(Float x) { return scenario_runner::saturated<Integer>(rint(x)); }      \
  inline Integer __##Float##2##word##_rz(Float x) { return scenario_runner::saturated<Integer>(trunc(x)); }     \
  inline Integer __##Float##2##word##_rd(Float x) { return scenario_runner::saturated<Integer>(floor(x)); }     \
  inline Integer __##Float##2##word##_ru(Float x) { return scenario_runner::saturated<Integer>(ceil(x)); }      \
  inline Float __##word##2##Float##_rn(Integer x) { return static_cast<Float>(x); }

#define SCENARIO_RUNNER_ROUNDED(Float, letter)                                                        \
  SCENARIO_RUNNER_CONVERSIONS(Float, int, int)                                                        \
  SCENARIO_RUNNER_CONVERSIONS(Float, uint, unsigned)                                                  \
  SCENARIO_RUNNER_CONVERSIONS(Float, ll, long long)                                                   \
  SCENARIO_RUNNER_CONVERSIONS(Float, ull, unsigned long long)                                         \
  inline Float __##letter##add_rn(Float x, Float y) { return scenario_runner::kept_apart(x + y); }    \
  inline Float __##letter##sub_rn(Float x, Float y) { return scenario_runner::kept_apart(x - y); }    \
  inline Float __##letter##mul_rn(Float x, Float y) { return scenario_runner::kept_apart(x * y); }    \
  inline Float __##letter##div_rn(Float x, Float y) { return x / y; }                                 \
  inline Float __##letter##rcp_rn(Float x) { return 1 / x; }                                          \
  inline Float __##letter##sqrt_rn(Float x) { return sqrt(x); }
SCENARIO_RUNNER_ROUNDED(float, f)
SCENARIO_RUNNER_ROUNDED(double, d)
#undef SCENARIO_RUNNER_ROUNDED
#undef SCENARIO_RUNNER_CONVERSIONS

inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }
inline float __frsqrt_rn(float x) { return static_cast<float>(1 / sqrt(static_cast<double>(x))); }
inline float __double2float_rn(double x) { return static_cast<float>(x); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline double __hiloint2double(unsigned high, unsigned low) { return __longlong_as_double(static_cast<long long>(1ULL * high << 32 | low)); }

inline int __mul24(unsigned x, unsigned y) { return static_cast<int>(1LL * (static_cast<int>(x << 8) >> 8) * (static_cast<int>(y << 8) >> 8)); }
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }
inline int __mulhi(int x, int y) { return static_cast<int>(1LL * x * y >> 32); }
inline unsigned __umulhi(unsigned x, unsigned y) { return 1ULL * x * y >> 32; }
inline long long __mul64hi(long long x, long long y) { return static_cast<long long>(static_cast<__int128>(x) * y >> 64); }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return static_cast<unsigned __int128>(x) * y >> 64; }
inline unsigned __sad(int x, int y, unsigned sum) { return sum + (x > y ? 0U + x - y : 0U + y - x); }
inline unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + (x > y ? x - y : y - x); }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) { return (1ULL * high << 32 | low) << shift % 32 >> 32; }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) { return (1ULL * high << 32 | low) >> shift % 32; }

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  unsigned picked = 0;
  for (int byte = 0; byte < 4; ++byte) picked |= ((1ULL * high << 32 | low) >> 8 * (selectors >> 4 * byte & 7) & 0xFF) << 8 * byte;
  return picked;
}

// As templates, these give way to the system's and to a kernel's own.
using clock_t = long;
template <class = void> clock_t clock() { return static_cast<clock_t>(clock64()); }
template <class = void> float fdividef(float x, float y) { return x / y; }
template <class = void> float exp10f(float x) { return powf(10, x); }
template <class = void> float normcdff(float x) { return static_cast<float>(erfc(-x / sqrt(2.0)) / 2); }
template <class = void> float sinpif(float x) { return static_cast<float>(sin(scenario_runner::kPi * remainder(1.0 * x, 2.0))); }
template <class = void> float cospif(float x) { return static_cast<float>(cos(scenario_runner::kPi * remainder(1.0 * x, 2.0))); }
template <class = void> void sincospif(float x, float* sine, float* cosine) { *sine = sinpif(x), *cosine = cospif(x); }
// clang-format on
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
