// The arithmetic that HIP has for its vector types, and CUDA lacks, for kernels that run on the
// host.
#pragma once

namespace scenario_runner {

template <class Vector>
using ElementOf = decltype(scenario_runner_element(*static_cast<Vector*>(nullptr)));

// Either operand may be a number, which stands for each element.
template <class Vector, class Operand>
ElementOf<Vector> element(const Operand& operand, unsigned index) {
  if constexpr (__is_class(Operand)) {
    ElementOf<Vector> one;
    __builtin_memcpy(&one, reinterpret_cast<const char*>(&operand) + index * sizeof one,
                     sizeof one);
    return one;
  } else {
    return static_cast<ElementOf<Vector>>(operand);
  }
}

template <class Vector, class Left, class Right, class Combine>
Vector combine(Left left, Right right, Combine of_two) {
  constexpr unsigned kCount = sizeof(Vector) / sizeof(ElementOf<Vector>);
  ElementOf<Vector> elements[kCount];
  for (unsigned index = 0; index < kCount; ++index) {
    elements[index] = of_two(element<Vector>(left, index), element<Vector>(right, index));
  }
  Vector result;
  __builtin_memcpy(&result, elements, sizeof result);
  return result;
}

}  // namespace scenario_runner

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator.
// clang-format off
#define SCENARIO_RUNNER_VECTOR template <class Vector, class Element = scenario_runner::ElementOf<Vector>>
#define SCENARIO_RUNNER_NUMBER scenario_runner::ElementOf<Vector>
#define SCENARIO_RUNNER_EACH(sign) return scenario_runner::combine<Vector>(a, b, [](Element x, Element y) { return x sign y; })
#define SCENARIO_RUNNER_OPERATOR(sign)                                                                        \
  SCENARIO_RUNNER_VECTOR Vector operator sign(Vector a, Vector b) { SCENARIO_RUNNER_EACH(sign); }             \
  SCENARIO_RUNNER_VECTOR Vector operator sign(Vector a, SCENARIO_RUNNER_NUMBER b) { SCENARIO_RUNNER_EACH(sign); } \
  SCENARIO_RUNNER_VECTOR Vector operator sign(SCENARIO_RUNNER_NUMBER a, Vector b) { SCENARIO_RUNNER_EACH(sign); } \
  SCENARIO_RUNNER_VECTOR Vector& operator sign##=(Vector& a, Vector b) { return a = a sign b; }               \
  SCENARIO_RUNNER_VECTOR Vector& operator sign##=(Vector& a, SCENARIO_RUNNER_NUMBER b) { return a = a sign b; }
SCENARIO_RUNNER_OPERATOR(+)
SCENARIO_RUNNER_OPERATOR(-)
SCENARIO_RUNNER_OPERATOR(*)
SCENARIO_RUNNER_OPERATOR(/)
SCENARIO_RUNNER_VECTOR Vector operator-(Vector a) { return a * -1; }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#undef SCENARIO_RUNNER_OPERATOR
#undef SCENARIO_RUNNER_EACH
#undef SCENARIO_RUNNER_NUMBER
#undef SCENARIO_RUNNER_VECTOR
