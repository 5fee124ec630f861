#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <type_traits>

template <class Part>
std::string to_text(const Part& part) {
  if constexpr (std::is_arithmetic_v<Part>) {
    return std::to_string(part);
  } else {
    return std::string(part);
  }
}

template <class... Parts>
std::string join_text(const Parts&... parts) {
  return (to_text(parts) + ...);
}

inline const char* bool_text(bool value) { return value ? "true" : "false"; }

inline std::string hex_text(uint64_t value) {
  char text[24];
  std::snprintf(text, sizeof text, "0x%llx", static_cast<unsigned long long>(value));
  return text;
}

// With the fewest digits that read back as the same number.
inline std::string float_text(double value) {
  if (!std::isfinite(value)) return std::isnan(value) ? "NaN" : value < 0 ? "-inf" : "inf";
  char text[48];
  int decimals = -1;
  do {
    std::snprintf(text, sizeof text, "%.*e", ++decimals, value);
  } while (std::atof(text) != value);
  char* const mark = std::strchr(text, 'e');
  const int exponent = std::atoi(mark + 1);
  if (exponent < -4 || exponent >= 16) return join_text(std::string(text, mark + 1), exponent);
  std::snprintf(text, sizeof text, "%.*f", std::max(decimals - exponent, 1), value);
  return text;
}

inline std::string duration_text(int64_t duration) {
  if (duration == forever) return "forever";
  const uint64_t size = duration < 0 ? -uint64_t(duration) : duration;
  const uint64_t unit = size == 0 || size >= sec ? sec : size >= ms ? ms : size >= us ? us : 1;
  std::string fraction = "." + std::to_string(unit + size % unit).substr(1);
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  const char* const name = unit == sec ? "s" : unit == ms ? "ms" : unit == us ? "us" : "ns";
  return join_text(duration < 0 ? "-" : "", size / unit, fraction, name);
}

// It takes no lock, so a thread that is stopped holds up no other.
inline void print_line(std::string text) {
  text += '\n';
  [[maybe_unused]] const ssize_t written = write(STDOUT_FILENO, text.data(), text.size());
}
