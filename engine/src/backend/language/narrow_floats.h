// Floats of 16 bits in plain C++, for a compiler that lacks the vendor's. Each operation works in
// a double and rounds once, to the nearest even.
#ifndef SCENARIO_RUNNER_NARROW_FLOAT

#include <scenario_runner/narrow_extras.h>

namespace scenario_runner {

template <class To, class From>
__device__ To same_bits(From from) {
  union {
    From from;
    To to;
  } both{from};
  return both.to;
}

template <int kExponentBits>
struct NarrowFloat {
  static constexpr int kFractionBits = 15 - kExponentBits;
  static constexpr int kBias = (1 << (kExponentBits - 1)) - 1;
  static constexpr int kInfinity = ((1 << kExponentBits) - 1) << kFractionBits;

  unsigned short data;

  NarrowFloat() = default;
  __device__ NarrowFloat(double number) : data(rounded(number)) {}

  __device__ operator float() const {
    const int size = data & 0x7FFF;
    float unsigned_number;
    if (size >= kInfinity) {
      unsigned_number = same_bits<float>(size == kInfinity ? 0x7F800000 : 0x7FC00000);
    } else {
      // A float's subnormals line up with these, and a power of two mends the bias.
      unsigned_number =
          same_bits<float>(size << (23 - kFractionBits)) * same_bits<float>((254 - kBias) << 23);
    }
    return size == data ? unsigned_number : -unsigned_number;
  }

  __device__ static unsigned short rounded(double number) {
    const auto bits = same_bits<unsigned long long>(number);
    const int sign = static_cast<int>(bits >> 48) & 0x8000;
    const int exponent = static_cast<int>(bits >> 52 & 0x7FF) - 1023 + kBias;
    const unsigned long long digits = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
    if (exponent == 1024 + kBias && digits != 1ULL << 52) return 0x7FFF;
    if (exponent > 2 * kBias) return sign | kInfinity;
    // A subnormal keeps fewer digits.
    const int dropped = 52 - kFractionBits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 53) return sign;
    const unsigned long long nearly_half = (1ULL << (dropped - 1)) - 1;
    const auto kept = static_cast<int>((digits + nearly_half + (digits >> dropped & 1)) >> dropped);
    // The leading digit, and any carry, add to the exponent.
    return sign | (((exponent < 1 ? 0 : exponent - 1) << kFractionBits) + kept);
  }
};

template <class Narrow>
struct alignas(4) NarrowPair {
  Narrow x, y;

  NarrowPair() = default;
  __device__ NarrowPair(Narrow x, Narrow y) : x(x), y(y) {}
};

// The type itself if it is a narrow float. It keeps the templates below from any other.
template <class Narrow, int = Narrow::kInfinity>
struct OnlyNarrow {
  using type = Narrow;
};
template <class Narrow, int = Narrow::kInfinity>
using IfNarrow = typename OnlyNarrow<Narrow>::type;

template <class Narrow>
__device__ Narrow narrow_with_bits(unsigned short bits) {
  Narrow narrow;
  narrow.data = bits;
  return narrow;
}

}  // namespace scenario_runner

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the vendors chose these
// names, and the arguments are names and operators.
// clang-format off
#define SCENARIO_RUNNER_ONE template <class Narrow, int = Narrow::kInfinity> __device__
#define SCENARIO_RUNNER_OTHER scenario_runner::IfNarrow<Narrow>
#define SCENARIO_RUNNER_PAIR scenario_runner::NarrowPair<Narrow>

// Operands of two different types convert to float.
#define SCENARIO_RUNNER_ARITHMETIC(name, sign)                                                          \
  SCENARIO_RUNNER_ONE Narrow name(Narrow a, SCENARIO_RUNNER_OTHER b) { return double(a) sign double(b); } \
  SCENARIO_RUNNER_ONE Narrow operator sign(Narrow a, Narrow b) { return name(a, b); }                   \
  SCENARIO_RUNNER_ONE Narrow& operator sign##=(Narrow& a, SCENARIO_RUNNER_OTHER b) { return a = name(a, b); } \
  SCENARIO_RUNNER_ONE SCENARIO_RUNNER_PAIR operator sign(SCENARIO_RUNNER_PAIR a, SCENARIO_RUNNER_PAIR b) { return {a.x sign b.x, a.y sign b.y}; } \
  SCENARIO_RUNNER_ONE SCENARIO_RUNNER_PAIR& operator sign##=(SCENARIO_RUNNER_PAIR& a, SCENARIO_RUNNER_PAIR b) { return a = a sign b; }
SCENARIO_RUNNER_ARITHMETIC(__hadd, +)
SCENARIO_RUNNER_ARITHMETIC(__hsub, -)
SCENARIO_RUNNER_ARITHMETIC(__hmul, *)
SCENARIO_RUNNER_ARITHMETIC(__hdiv, /)

// A function of one value or two, and the one that applies it to each half of a pair.
#define SCENARIO_RUNNER_UNARY(name, paired, result)            \
  SCENARIO_RUNNER_ONE Narrow name(Narrow a) { return result; } \
  SCENARIO_RUNNER_ONE SCENARIO_RUNNER_PAIR paired(SCENARIO_RUNNER_PAIR a) { return {name(a.x), name(a.y)}; }
#define SCENARIO_RUNNER_PAIRED(name, paired) \
  SCENARIO_RUNNER_ONE SCENARIO_RUNNER_PAIR paired(SCENARIO_RUNNER_PAIR a, SCENARIO_RUNNER_PAIR b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define SCENARIO_RUNNER_BINARY(Result, name, result)                                      \
  SCENARIO_RUNNER_ONE Result name(Narrow a, SCENARIO_RUNNER_OTHER b) { return result; } \
  SCENARIO_RUNNER_PAIRED(name, name##2)
#define SCENARIO_RUNNER_COMPARISON(name, result) \
  SCENARIO_RUNNER_BINARY(bool, __h##name, result) \
  SCENARIO_RUNNER_ONE bool __hb##name##2(SCENARIO_RUNNER_PAIR a, SCENARIO_RUNNER_PAIR b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }

SCENARIO_RUNNER_PAIRED(__hadd, __hadd2)
SCENARIO_RUNNER_PAIRED(__hsub, __hsub2)
SCENARIO_RUNNER_PAIRED(__hmul, __hmul2)
SCENARIO_RUNNER_PAIRED(__hdiv, __h2div)
SCENARIO_RUNNER_BINARY(Narrow, __hmin, fminf(a, b))
SCENARIO_RUNNER_BINARY(Narrow, __hmax, fmaxf(a, b))
SCENARIO_RUNNER_COMPARISON(eq, float(a) == float(b))
SCENARIO_RUNNER_COMPARISON(ne, float(a) < float(b) || float(a) > float(b))
SCENARIO_RUNNER_COMPARISON(lt, float(a) < float(b))
SCENARIO_RUNNER_COMPARISON(le, float(a) <= float(b))
SCENARIO_RUNNER_COMPARISON(gt, float(a) > float(b))
SCENARIO_RUNNER_COMPARISON(ge, float(a) >= float(b))
SCENARIO_RUNNER_UNARY(__hneg, __hneg2, -float(a))
SCENARIO_RUNNER_UNARY(__habs, __habs2, fabsf(a))
SCENARIO_RUNNER_UNARY(hrcp, h2rcp, 1 / double(a))
SCENARIO_RUNNER_UNARY(hsqrt, h2sqrt, sqrtf(a))
SCENARIO_RUNNER_UNARY(hrsqrt, h2rsqrt, rsqrtf(a))
SCENARIO_RUNNER_UNARY(hexp, h2exp, expf(a))
SCENARIO_RUNNER_UNARY(hexp2, h2exp2, exp2f(a))
SCENARIO_RUNNER_UNARY(hlog, h2log, logf(a))
SCENARIO_RUNNER_UNARY(hlog2, h2log2, log2f(a))
SCENARIO_RUNNER_UNARY(hlog10, h2log10, log10f(a))
SCENARIO_RUNNER_UNARY(hsin, h2sin, sinf(a))
SCENARIO_RUNNER_UNARY(hcos, h2cos, cosf(a))
SCENARIO_RUNNER_UNARY(hfloor, h2floor, floorf(a))
SCENARIO_RUNNER_UNARY(hceil, h2ceil, ceilf(a))
SCENARIO_RUNNER_UNARY(htrunc, h2trunc, truncf(a))
SCENARIO_RUNNER_UNARY(hrint, h2rint, rintf(a))

SCENARIO_RUNNER_ONE Narrow operator-(Narrow a) { return __hneg(a); }
SCENARIO_RUNNER_ONE SCENARIO_RUNNER_PAIR operator-(SCENARIO_RUNNER_PAIR a) { return __hneg2(a); }
SCENARIO_RUNNER_ONE bool __hisnan(Narrow a) { return (a.data & 0x7FFF) > Narrow::kInfinity; }
SCENARIO_RUNNER_ONE int __hisinf(Narrow a) { return (a.data & 0x7FFF) != Narrow::kInfinity ? 0 : float(a) < 0 ? -1 : 1; }
SCENARIO_RUNNER_ONE Narrow __hfma(Narrow a, SCENARIO_RUNNER_OTHER b, SCENARIO_RUNNER_OTHER c) { return double(a) * double(b) + double(c); }
SCENARIO_RUNNER_ONE SCENARIO_RUNNER_PAIR __hfma2(SCENARIO_RUNNER_PAIR a, SCENARIO_RUNNER_PAIR b, SCENARIO_RUNNER_PAIR c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
SCENARIO_RUNNER_ONE SCENARIO_RUNNER_PAIR __lowhigh2highlow(SCENARIO_RUNNER_PAIR a) { return {a.y, a.x}; }
SCENARIO_RUNNER_ONE float __low2float(SCENARIO_RUNNER_PAIR a) { return a.x; }
SCENARIO_RUNNER_ONE float __high2float(SCENARIO_RUNNER_PAIR a) { return a.y; }

#if defined(__HIPCC_RTC__) || defined(__CUDACC_RTC__)
// A vendor's shuffles and loads take only the types that it knows.
#define SCENARIO_RUNNER_SHUFFLE(name)                                                                                    \
  SCENARIO_RUNNER_ONE SCENARIO_RUNNER_PAIR name(SCENARIO_RUNNER_PAIR a, int offset, int width = warpSize) {              \
    return {name(float(a.x), offset, width), name(float(a.y), offset, width)};                                           \
  }
#define SCENARIO_RUNNER_MASKED_SHUFFLE(name)                                                                             \
  SCENARIO_RUNNER_ONE SCENARIO_RUNNER_PAIR name(unsigned mask, SCENARIO_RUNNER_PAIR a, int offset, int width = 32) {     \
    return {name(mask, float(a.x), offset, width), name(mask, float(a.y), offset, width)};                               \
  }
#ifdef __HIPCC_RTC__
SCENARIO_RUNNER_SHUFFLE(__shfl) SCENARIO_RUNNER_SHUFFLE(__shfl_up) SCENARIO_RUNNER_SHUFFLE(__shfl_down) SCENARIO_RUNNER_SHUFFLE(__shfl_xor)
#else
SCENARIO_RUNNER_MASKED_SHUFFLE(__shfl_sync) SCENARIO_RUNNER_MASKED_SHUFFLE(__shfl_up_sync) SCENARIO_RUNNER_MASKED_SHUFFLE(__shfl_down_sync) SCENARIO_RUNNER_MASKED_SHUFFLE(__shfl_xor_sync)
#endif
SCENARIO_RUNNER_ONE Narrow __ldg(const Narrow* address) { return *address; }
SCENARIO_RUNNER_ONE SCENARIO_RUNNER_PAIR __ldg(const SCENARIO_RUNNER_PAIR* address) { return *address; }
#undef SCENARIO_RUNNER_MASKED_SHUFFLE
#undef SCENARIO_RUNNER_SHUFFLE
#endif

#undef SCENARIO_RUNNER_COMPARISON
#undef SCENARIO_RUNNER_BINARY
#undef SCENARIO_RUNNER_PAIRED
#undef SCENARIO_RUNNER_UNARY
#undef SCENARIO_RUNNER_ARITHMETIC
#undef SCENARIO_RUNNER_PAIR
#undef SCENARIO_RUNNER_OTHER
#undef SCENARIO_RUNNER_ONE

// A type, its pair, and the conversions that have `word` in their names.
#define SCENARIO_RUNNER_NARROW_FLOAT(Narrow, word, exponent_bits)                                       \
  struct Narrow : scenario_runner::NarrowFloat<exponent_bits> { using NarrowFloat::NarrowFloat; };      \
  using Narrow##2 = scenario_runner::NarrowPair<Narrow>;                                                \
  __device__ inline Narrow __float2##word(float a) { return a; }                                        \
  __device__ inline Narrow __float2##word##_rn(float a) { return a; }                                   \
  __device__ inline Narrow __double2##word(double a) { return a; }                                      \
  __device__ inline Narrow __int2##word##_rn(int a) { return a; }                                       \
  __device__ inline Narrow __uint2##word##_rn(unsigned a) { return a; }                                 \
  __device__ inline float __##word##2float(Narrow a) { return a; }                                      \
  __device__ inline int __##word##2int_rn(Narrow a) { return int(rintf(a)); }                           \
  __device__ inline int __##word##2int_rz(Narrow a) { return int(float(a)); }                           \
  __device__ inline short __##word##_as_short(Narrow a) { return short(a.data); }                       \
  __device__ inline unsigned short __##word##_as_ushort(Narrow a) { return a.data; }                    \
  __device__ inline Narrow __short_as_##word(short a) { return scenario_runner::narrow_with_bits<Narrow>(a); } \
  __device__ inline Narrow __ushort_as_##word(unsigned short a) { return scenario_runner::narrow_with_bits<Narrow>(a); } \
  __device__ inline Narrow##2 make_##word##2(Narrow a, Narrow b) { return {a, b}; }                     \
  __device__ inline Narrow##2 __halves2##word##2(Narrow a, Narrow b) { return {a, b}; }                 \
  __device__ inline Narrow##2 __##word##2##word##2(Narrow a) { return {a, a}; }                         \
  __device__ inline Narrow##2 __float2##word##2_rn(float a) { return {a, a}; }                          \
  __device__ inline Narrow##2 __floats2##word##2_rn(float a, float b) { return {a, b}; }                \
  __device__ inline Narrow##2 __float22##word##2_rn(float2 a) { return {a.x, a.y}; }                    \
  __device__ inline float2 __##word##22float2(Narrow##2 a) { return make_float2(a.x, a.y); }            \
  __device__ inline Narrow##2 __low2##word##2(Narrow##2 a) { return {a.x, a.x}; }                       \
  __device__ inline Narrow##2 __high2##word##2(Narrow##2 a) { return {a.y, a.y}; }                      \
  __device__ inline Narrow __low2##word(Narrow##2 a) { return a.x; }                                    \
  __device__ inline Narrow __high2##word(Narrow##2 a) { return a.y; }
// clang-format on
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

#endif
