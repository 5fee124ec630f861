// dim3 and the small vector types, with CUDA's alignments.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
// clang-format off
#define SCENARIO_RUNNER_VECTORS(name, T)                                                  \
  struct name##1 { T x; };                                                                \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                      \
  struct name##3 { T x, y, z; };                                                          \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };           \
  T scenario_runner_element(name##1);                                                     \
  T scenario_runner_element(name##2);                                                     \
  T scenario_runner_element(name##3);                                                     \
  T scenario_runner_element(name##4);                                                     \
  constexpr name##1 make_##name##1(T x) { return {x}; }                                   \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                           \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                   \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

SCENARIO_RUNNER_VECTORS(char, signed char)
SCENARIO_RUNNER_VECTORS(uchar, unsigned char)
SCENARIO_RUNNER_VECTORS(short, short)
SCENARIO_RUNNER_VECTORS(ushort, unsigned short)
SCENARIO_RUNNER_VECTORS(int, int)
SCENARIO_RUNNER_VECTORS(uint, unsigned)
SCENARIO_RUNNER_VECTORS(long, long)
SCENARIO_RUNNER_VECTORS(ulong, unsigned long)
SCENARIO_RUNNER_VECTORS(longlong, long long)
SCENARIO_RUNNER_VECTORS(ulonglong, unsigned long long)
SCENARIO_RUNNER_VECTORS(float, float)
SCENARIO_RUNNER_VECTORS(double, double)

#undef SCENARIO_RUNNER_VECTORS

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
