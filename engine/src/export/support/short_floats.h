#include <algorithm>
#include <cmath>
#include <cstdint>

// A 16-bit float with this many bits of fraction. A double becomes the nearest, or the even one.
template <int FractionBits>
struct ShortFloat {
  static constexpr int one = 1 << FractionBits;
  static constexpr int infinity = 0x8000 - one;
  static constexpr int least_exponent = 1 - infinity / one / 2;
  uint16_t bits;

  ShortFloat() = default;
  explicit ShortFloat(double value) : bits(infinity | one / 2) {
    if (std::isnan(value)) return;
    const double size = std::min(std::fabs(value), 0x1p200);
    const int exponent = std::ilogb(std::max(size, std::ldexp(1.0, least_exponent)));
    const int digits = int(std::nearbyint(std::ldexp(size, FractionBits - exponent)));
    const int rest = std::min((exponent - least_exponent) * one + digits, infinity);
    bits = uint16_t(std::signbit(value) ? 0x8000 | rest : rest);
  }

  operator double() const {
    const int rest = bits & 0x7fff;
    const int shift = std::max(rest / one - 1, 0);
    double size = std::ldexp(double(rest - shift * one), least_exponent + shift - FractionBits);
    if (rest >= infinity) size = rest == infinity ? INFINITY : NAN;
    return bits & 0x8000 ? -size : size;
  }
};

using Float16 = ShortFloat<10>;

using BrainFloat16 = ShortFloat<7>;
