#include <cmath>
#include <cstring>
#include <fstream>
#include <type_traits>

#include "verdict.h"

// Elements of a host buffer, which need not be aligned. Without a count, as many as fit.
template <class Type>
struct Elements {
  char* start;
  int64_t count;

  Elements(char* buffer, int64_t size, int64_t offset = 0, int64_t wanted = forever,
           int line = __builtin_LINE())
      : start(buffer + offset), count((size - offset) / int64_t(sizeof(Type))) {
    const bool fits = wanted == forever || wanted <= count;
    count = std::min(count, wanted);
    if (buffer == nullptr || offset < 0 || count < 1 || !fits) fail("no such elements", line);
  }

  Type read(int64_t element = 0) const {
    Type value;
    std::memcpy(&value, start + element * sizeof value, sizeof value);
    return value;
  }

  template <class Formula>
  void fill(Formula formula) const {
    for (int64_t element = 0; element < count; ++element) {
      const Type value = Type(formula(element));
      std::memcpy(start + element * sizeof value, &value, sizeof value);
    }
  }

  template <class Formula>
  void check(Formula formula, double tolerance = 0, int line = __builtin_LINE()) const {
    for (int64_t element = 0; element < count; ++element) {
      const Type found = read(element), expected = Type(formula(element));
      const double error = std::fabs(double(found) - double(expected));
      if (found != expected && !(tolerance > 0 && error <= tolerance * std::fabs(expected))) {
        fail(join_text("element ", element, " is ", +found, ", expected ", +expected), line);
      }
    }
  }

  // 64-bit FNV-1a.
  int64_t hash(uint64_t sum = 0xcbf29ce484222325) const {
    for (size_t at = 0; at < count * sizeof(Type); ++at) {
      sum = (sum ^ uint8_t(start[at])) * 0x100000001b3;
    }
    return int64_t(sum);
  }
};

inline int64_t whole(double value, int line = __builtin_LINE()) {
  if (value != std::trunc(value)) fail(join_text("no integer equals ", value), line);
  return int64_t(value);
}

inline int64_t hash_file(const std::string& path, int64_t size = forever,
                         int line = __builtin_LINE()) {
  std::string bytes = join_text(std::ifstream(path, std::ios::binary).rdbuf());
  return Elements<uint8_t>(bytes.data(), int64_t(bytes.size()), 0, size, line).hash();
}
