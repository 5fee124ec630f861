// The common math functions, from the C library. Overloads are templates, so that they give way to
// <math.h>'s if a kernel includes that too.
#pragma once

namespace scenario_runner {

template <class T>
struct OnlyFloat {};
template <>
struct OnlyFloat<float> {
  using type = float;
};
template <class T>
using Float = typename OnlyFloat<T>::type;

}  // namespace scenario_runner

#define SCENARIO_RUNNER_UNARY(name)         \
  extern "C" double name(double) noexcept;  \
  extern "C" float name##f(float) noexcept; \
  template <class T>                        \
  scenario_runner::Float<T> name(T x) {     \
    return name##f(x);                      \
  }

#define SCENARIO_RUNNER_BINARY(name)               \
  extern "C" double name(double, double) noexcept; \
  extern "C" float name##f(float, float) noexcept; \
  template <class T>                               \
  scenario_runner::Float<T> name(T x, T y) {       \
    return name##f(x, y);                          \
  }

SCENARIO_RUNNER_UNARY(sin)
SCENARIO_RUNNER_UNARY(cos)
SCENARIO_RUNNER_UNARY(tan)
SCENARIO_RUNNER_UNARY(asin)
SCENARIO_RUNNER_UNARY(acos)
SCENARIO_RUNNER_UNARY(atan)
SCENARIO_RUNNER_UNARY(sinh)
SCENARIO_RUNNER_UNARY(cosh)
SCENARIO_RUNNER_UNARY(tanh)
SCENARIO_RUNNER_UNARY(exp)
SCENARIO_RUNNER_UNARY(exp2)
SCENARIO_RUNNER_UNARY(expm1)
SCENARIO_RUNNER_UNARY(log)
SCENARIO_RUNNER_UNARY(log2)
SCENARIO_RUNNER_UNARY(log10)
SCENARIO_RUNNER_UNARY(log1p)
SCENARIO_RUNNER_UNARY(sqrt)
SCENARIO_RUNNER_UNARY(cbrt)
SCENARIO_RUNNER_UNARY(erf)
SCENARIO_RUNNER_UNARY(erfc)
SCENARIO_RUNNER_UNARY(tgamma)
SCENARIO_RUNNER_UNARY(fabs)
SCENARIO_RUNNER_UNARY(floor)
SCENARIO_RUNNER_UNARY(ceil)
SCENARIO_RUNNER_UNARY(trunc)
SCENARIO_RUNNER_UNARY(round)
SCENARIO_RUNNER_UNARY(rint)
SCENARIO_RUNNER_UNARY(nearbyint)
SCENARIO_RUNNER_BINARY(pow)
SCENARIO_RUNNER_BINARY(atan2)
SCENARIO_RUNNER_BINARY(hypot)
SCENARIO_RUNNER_BINARY(fmod)
SCENARIO_RUNNER_BINARY(remainder)
SCENARIO_RUNNER_BINARY(fmin)
SCENARIO_RUNNER_BINARY(fmax)
SCENARIO_RUNNER_BINARY(fdim)
SCENARIO_RUNNER_BINARY(copysign)

#undef SCENARIO_RUNNER_UNARY
#undef SCENARIO_RUNNER_BINARY

extern "C" {
double fma(double, double, double) noexcept;
float fmaf(float, float, float) noexcept;
double ldexp(double, int) noexcept;
float ldexpf(float, int) noexcept;
#ifdef _WIN32
void sincos(double, double*, double*);
void sincosf(float, float*, float*);
#else
void sincos(double, double*, double*) noexcept;
void sincosf(float, float*, float*) noexcept;
#endif
int abs(int) noexcept;
long labs(long) noexcept;
long long llabs(long long) noexcept;
}

inline float rsqrtf(float x) { return 1 / sqrtf(x); }

// NOLINTBEGIN(bugprone-reserved-identifier): the language chose these names.
inline float __fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

// The fast forms are the exact ones. <math.h> declares these names too, and no library defines
// them.
extern "C" {
inline float __sinf(float x) noexcept { return sinf(x); }
inline float __cosf(float x) noexcept { return cosf(x); }
inline float __expf(float x) noexcept { return expf(x); }
inline float __logf(float x) noexcept { return logf(x); }
inline float __tanf(float x) noexcept { return tanf(x); }
inline float __exp10f(float x) noexcept { return powf(10, x); }
inline float __log2f(float x) noexcept { return log2f(x); }
inline float __log10f(float x) noexcept { return log10f(x); }
inline void __sincosf(float x, float* sine, float* cosine) noexcept { sincosf(x, sine, cosine); }
inline float __powf(float x, float y) noexcept { return powf(x, y); }
}
// NOLINTEND(bugprone-reserved-identifier)

// clang-format off
template <class T> auto rsqrt(T x) { return 1 / sqrt(x); }
template <class T> T abs(T x) { return x <= 0 ? 0 - x : x; }
template <class T> bool isnan(T x) { return __builtin_isnan(x); }
template <class T> bool isinf(T x) { return __builtin_isinf(x); }
template <class T> bool isfinite(T x) { return __builtin_isfinite(x); }
template <class T> bool signbit(T x) { return __builtin_signbit(x); }

// Mixed operands convert as in arithmetic, and a NaN loses to a number.
template <class A, class B> constexpr auto min(A a, B b) -> decltype(a + b) { return a < b || isnan<double>(b) ? a : b; }
template <class A, class B> constexpr auto max(A a, B b) -> decltype(a + b) { return a > b || isnan<double>(b) ? a : b; }
// clang-format on
