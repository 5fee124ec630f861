// Floats of 16 bits in plain C++, for a compiler that lacks the vendor's. Each operation works in
// a double and rounds once, to the nearest even.
#ifndef SCENARIO_RUNNER_NARROW_FLOAT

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

#define SCENARIO_RUNNER_BINARY(Result, name, result) \
  SCENARIO_RUNNER_ONE Result name(Narrow a, SCENARIO_RUNNER_OTHER b) { return result; }
SCENARIO_RUNNER_BINARY(bool, __heq, float(a) == float(b))
SCENARIO_RUNNER_BINARY(bool, __hne, float(a) < float(b) || float(a) > float(b))
SCENARIO_RUNNER_BINARY(bool, __hlt, float(a) < float(b))
SCENARIO_RUNNER_BINARY(bool, __hle, float(a) <= float(b))
SCENARIO_RUNNER_BINARY(bool, __hgt, float(a) > float(b))
SCENARIO_RUNNER_BINARY(bool, __hge, float(a) >= float(b))
SCENARIO_RUNNER_BINARY(Narrow, __hmin, fminf(a, b))
SCENARIO_RUNNER_BINARY(Narrow, __hmax, fmaxf(a, b))

#define SCENARIO_RUNNER_UNARY(Result, name, result) SCENARIO_RUNNER_ONE Result name(Narrow a) { return result; }
SCENARIO_RUNNER_UNARY(bool, __hisnan, (a.data & 0x7FFF) > Narrow::kInfinity)
SCENARIO_RUNNER_UNARY(int, __hisinf, (a.data & 0x7FFF) != Narrow::kInfinity ? 0 : float(a) < 0 ? -1 : 1)
SCENARIO_RUNNER_UNARY(Narrow, operator-, -float(a))
SCENARIO_RUNNER_UNARY(Narrow, __hneg, -float(a))
SCENARIO_RUNNER_UNARY(Narrow, __habs, fabsf(a))
SCENARIO_RUNNER_UNARY(Narrow, hsqrt, sqrtf(a))
SCENARIO_RUNNER_UNARY(Narrow, hrsqrt, rsqrtf(a))
SCENARIO_RUNNER_UNARY(Narrow, hrcp, 1 / double(a))
SCENARIO_RUNNER_UNARY(Narrow, hexp, expf(a))
SCENARIO_RUNNER_UNARY(Narrow, hexp2, exp2f(a))
SCENARIO_RUNNER_UNARY(Narrow, hlog, logf(a))
SCENARIO_RUNNER_UNARY(Narrow, hlog2, log2f(a))
SCENARIO_RUNNER_UNARY(Narrow, hsin, sinf(a))
SCENARIO_RUNNER_UNARY(Narrow, hcos, cosf(a))
SCENARIO_RUNNER_UNARY(Narrow, hfloor, floorf(a))
SCENARIO_RUNNER_UNARY(Narrow, hceil, ceilf(a))
SCENARIO_RUNNER_UNARY(Narrow, htrunc, truncf(a))
SCENARIO_RUNNER_UNARY(Narrow, hrint, rintf(a))

SCENARIO_RUNNER_ONE Narrow __hfma(Narrow a, SCENARIO_RUNNER_OTHER b, SCENARIO_RUNNER_OTHER c) { return double(a) * double(b) + double(c); }

#define SCENARIO_RUNNER_PAIRED(name, single) \
  SCENARIO_RUNNER_ONE SCENARIO_RUNNER_PAIR name(SCENARIO_RUNNER_PAIR a, SCENARIO_RUNNER_PAIR b) { return {single(a.x, b.x), single(a.y, b.y)}; }
SCENARIO_RUNNER_PAIRED(__hadd2, __hadd)
SCENARIO_RUNNER_PAIRED(__hsub2, __hsub)
SCENARIO_RUNNER_PAIRED(__hmul2, __hmul)
SCENARIO_RUNNER_PAIRED(__h2div, __hdiv)
SCENARIO_RUNNER_PAIRED(__hmin2, __hmin)
SCENARIO_RUNNER_PAIRED(__hmax2, __hmax)
SCENARIO_RUNNER_ONE SCENARIO_RUNNER_PAIR __hfma2(SCENARIO_RUNNER_PAIR a, SCENARIO_RUNNER_PAIR b, SCENARIO_RUNNER_PAIR c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
SCENARIO_RUNNER_ONE SCENARIO_RUNNER_PAIR __hneg2(SCENARIO_RUNNER_PAIR a) { return {-a.x, -a.y}; }
SCENARIO_RUNNER_ONE float __low2float(SCENARIO_RUNNER_PAIR a) { return a.x; }
SCENARIO_RUNNER_ONE float __high2float(SCENARIO_RUNNER_PAIR a) { return a.y; }

#undef SCENARIO_RUNNER_PAIRED
#undef SCENARIO_RUNNER_UNARY
#undef SCENARIO_RUNNER_BINARY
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
  __device__ inline Narrow __low2##word(Narrow##2 a) { return a.x; }                                    \
  __device__ inline Narrow __high2##word(Narrow##2 a) { return a.y; }
// clang-format on
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

#endif
