#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

[[noreturn]] inline void overflow(int line) { fail("the result does not fit in 64 bits", line); }

inline int64_t checked_add(int64_t left, int64_t right, int line = __builtin_LINE()) {
  if (__builtin_add_overflow(left, right, &left)) overflow(line);
  return left;
}

inline int64_t checked_subtract(int64_t left, int64_t right, int line = __builtin_LINE()) {
  if (__builtin_sub_overflow(left, right, &left)) overflow(line);
  return left;
}

inline int64_t checked_multiply(int64_t left, int64_t right, int line = __builtin_LINE()) {
  if (__builtin_mul_overflow(left, right, &left)) overflow(line);
  return left;
}

template <class Number>
Number divisor(Number value, int line = __builtin_LINE()) {
  if (value == 0) fail("division by zero", line);
  return value;
}

inline int64_t checked_divide(int64_t left, int64_t right, int line = __builtin_LINE()) {
  if (left == INT64_MIN && right == -1) overflow(line);
  return left / divisor(right, line);
}

inline int64_t checked_remainder(int64_t left, int64_t right, int line = __builtin_LINE()) {
  return left - checked_divide(left, right, line) * right;
}

template <class Number>
int shift_count(Number bits, int line = __builtin_LINE()) {
  if (bits < 0 || bits > 63)
    fail(join_text("a shift by ", int64_t(bits), " is outside 0 to 63"), line);
  return int(bits);
}

inline int64_t checked_shift_left(int64_t value, int64_t bits, int line = __builtin_LINE()) {
  const int64_t shifted = int64_t(uint64_t(value) << shift_count(bits, line));
  if (shifted >> bits != value) overflow(line);
  return shifted;
}

inline int64_t checked_abs(int64_t value, int line = __builtin_LINE()) {
  return value < 0 ? checked_subtract(0, value, line) : value;
}

// What is missing to the next multiple of `unit`.
template <class Number>
Number padding(Number value, Number unit, int line) {
  if (unit <= 0) fail(join_text("an alignment of ", int64_t(unit), " is not positive"), line);
  const Number rest = value % unit;
  return rest > 0 ? unit - rest : -rest;
}

inline int64_t align_up(int64_t value, int64_t unit, int line = __builtin_LINE()) {
  return checked_add(value, padding(value, unit, line), line);
}

// SplitMix64, cut to 31 bits.
inline int64_t noise(uint64_t seed, uint64_t value) {
  const auto mix = [](uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  };
  return int64_t(mix(mix(seed) + (value + 1) * 0x9e3779b97f4a7c15) >> 33);
}

inline int64_t add_durations(int64_t left, int64_t right, int line = __builtin_LINE()) {
  return left == forever || right == forever ? forever : checked_add(left, right, line);
}

inline int64_t subtract_durations(int64_t left, int64_t right, int line = __builtin_LINE()) {
  if (right == forever) overflow(line);
  return left == forever ? forever : checked_subtract(left, right, line);
}

inline int64_t multiply_duration(int64_t duration, int64_t by, int line = __builtin_LINE()) {
  return duration == forever && by > 0 ? forever : checked_multiply(duration, by, line);
}

inline int64_t divide_duration(int64_t duration, int64_t by, int line = __builtin_LINE()) {
  return duration == forever && by > 0 ? forever : checked_divide(duration, by, line);
}

inline double min_or_nan(double left, double right) {
  return std::isnan(right) ? right : std::min(left, right);
}

inline double max_or_nan(double left, double right) {
  return std::isnan(right) ? right : std::max(left, right);
}

inline int64_t rounded(double value, int line = __builtin_LINE()) {
  if (!(value >= -0x1p63 && value < 0x1p63)) overflow(line);
  return std::llround(value);
}

inline int64_t whole(double value, int line = __builtin_LINE()) {
  if (value != std::trunc(value)) fail("no integer equals " + float_text(value), line);
  return rounded(value, line);
}

// A uint64_t takes any bits.
template <class Type>
Type fit(int64_t value, int line = __builtin_LINE()) {
  if (int64_t(Type(value)) != value) fail(join_text(value, " does not fit its type"), line);
  return Type(value);
}

// Arithmetic in which a uint64_t takes part is done in this, which holds every int64_t too.
using Wide = __int128;

inline Wide exact(Wide result, int line = __builtin_LINE()) {
  if (result < INT64_MIN || result > UINT64_MAX) overflow(line);
  return result;
}

inline Wide exact_product(Wide left, Wide right, int line = __builtin_LINE()) {
  if (left > 0 && right > 0 && left > UINT64_MAX / right) overflow(line);
  return exact(left * right, line);
}

inline Wide exact_align_up(Wide value, Wide unit, int line = __builtin_LINE()) {
  return exact(value + padding(value, unit, line), line);
}

inline int64_t to_signed(Wide value, int line = __builtin_LINE()) {
  if (value > INT64_MAX) overflow(line);
  return int64_t(value);
}

inline int64_t with_room(int64_t count, int64_t room, int line = __builtin_LINE()) {
  if (count > room) fail(join_text("there is room for ", room, " values, not ", count), line);
  return count;
}

inline int64_t not_negative(int64_t value, const char* what, int line = __builtin_LINE()) {
  if (value < 0) fail(join_text(what, " cannot be ", value), line);
  return value;
}

template <class Array>
auto& at(Array&& array, int64_t index, int line = __builtin_LINE()) {
  if (uint64_t(index) >= array.size()) {
    fail(join_text("index ", index, " is outside an array of ", array.size()), line);
  }
  return array[index];
}
