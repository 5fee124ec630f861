#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <optional>
#include <type_traits>

// Elements of a host buffer, which need not be aligned. Without a count, as many as fit.
template <class Type>
struct Elements {
  char* start;
  int64_t count;

  Elements(char* buffer, int64_t size, int64_t offset = 0, std::optional<int64_t> wanted = {},
           int line = __builtin_LINE()) {
    if (buffer == nullptr) fail("the buffer is not allocated, or has been freed", line);
    if (offset < 0 || offset > size) fail("the offset is outside the buffer", line);
    const int64_t room = (size - offset) / int64_t(sizeof(Type));
    start = buffer + offset;
    count = wanted.value_or(room);
    if (count < 1 || count > room)
      fail(join_text("cannot take ", count, " of ", room, " elements"), line);
  }
};

template <class Type>
Type read_element(Elements<Type> elements, int64_t element = 0) {
  Type value;
  std::memcpy(&value, elements.start + element * sizeof value, sizeof value);
  return value;
}

// `formula` is a number, or a function of the element's position.
template <class Type, class Formula>
Type value_at(int64_t element, const Formula& formula, [[maybe_unused]] int line) {
  if constexpr (std::is_class_v<Formula>) {
    return value_at<Type>(element, formula(element), line);
  } else if constexpr (std::is_integral_v<Type>) {
    return fit<Type>(formula, line);
  } else {
    return Type(formula);
  }
}

template <class Type, class Formula>
void fill(Elements<Type> elements, Formula formula, int line = __builtin_LINE()) {
  for (int64_t element = 0; element < elements.count; ++element) {
    const Type value = value_at<Type>(element, formula, line);
    std::memcpy(elements.start + element * sizeof value, &value, sizeof value);
  }
}

// The tolerance is relative to the expected value.
template <class Type, class Formula>
void check(Elements<Type> elements, Formula formula, double tolerance = 0,
           int line = __builtin_LINE()) {
  if (!(tolerance >= 0 && tolerance < INFINITY))
    fail("the tolerance is not a finite number from 0 up", line);
  for (int64_t element = 0; element < elements.count; ++element) {
    const Type found = read_element(elements, element);
    const Type expected = value_at<Type>(element, formula, line);
    if (found == expected) continue;
    // A long double holds every 64-bit integer.
    const double error = double(std::fabs(static_cast<long double>(found) - expected));
    const bool are_finite = std::isfinite(double(found)) && std::isfinite(double(expected));
    if (!are_finite || error > tolerance * std::fabs(double(expected))) {
      char values[80];
      std::snprintf(values, sizeof values, "%.20Lg, expected %.20Lg", 1.0L * found,
                    1.0L * expected);
      fail(join_text("element ", element, " is ", values), line);
    }
  }
}

// 64-bit FNV-1a.
template <class Type>
int64_t hash_of(Elements<Type> elements) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t byte = 0; byte < elements.count * sizeof(Type); ++byte) {
    hash = (hash ^ uint8_t(elements.start[byte])) * 0x100000001b3;
  }
  return int64_t(hash);
}
