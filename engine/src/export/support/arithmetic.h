#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <string>

inline int64_t align_up(int64_t value, int64_t unit) {
  return value + (unit - value % unit) % unit;
}

// Holds every int64_t and every uint64_t.
using Wide = __int128;

inline Wide align_up_wide(Wide value, Wide unit) { return value + (unit - value % unit) % unit; }

// SplitMix64, cut to 31 bits.
inline int64_t noise(uint64_t seed, uint64_t value) {
  const auto mix = [](uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  };
  return int64_t(mix(mix(seed) + (value + 1) * 0x9e3779b97f4a7c15) >> 33);
}

inline std::string hex_text(uint64_t value) {
  char text[24];
  std::snprintf(text, sizeof text, "0x%llx", static_cast<unsigned long long>(value));
  return text;
}
