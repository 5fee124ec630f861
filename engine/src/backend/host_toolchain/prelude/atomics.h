// Atomic functions. They are really atomic, because streams and the host run at the same time.
#pragma once

namespace scenario_runner {

// Keeps an operand out of template deduction, so that `atomicAdd(&total, 1)` suits any total.
template <class T>
struct Same {
  using type = T;
};
template <class T>
using Operand = typename Same<T>::type;

// Replaces a value with a function of it, and returns the old one.
template <class T, class Change>
T update(T* address, Change change) {
  T old;
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  T changed = change(old);
  while (!__atomic_compare_exchange(address, &old, &changed, true, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED)) {
    changed = change(old);
  }
  return old;
}

template <class T>
T add(T* address, T value) {
  if constexpr (__is_class(T)) {
    return update(address, [=](T old) { return old + value; });
  } else {
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
  }
}
inline float add(float* address, float value) {
  return update(address, [=](float old) { return old + value; });
}
inline double add(double* address, double value) {
  return update(address, [=](double old) { return old + value; });
}

}  // namespace scenario_runner

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parameter lists.
#define SCENARIO_RUNNER_SCOPED(name, result, ...) \
  template <class T>                              \
  T name(T* address, __VA_ARGS__) {               \
    return result;                                \
  }

// Every scope is the whole system here.
#define SCENARIO_RUNNER_ATOMIC(name, ...)           \
  SCENARIO_RUNNER_SCOPED(name, __VA_ARGS__)         \
  SCENARIO_RUNNER_SCOPED(name##_block, __VA_ARGS__) \
  SCENARIO_RUNNER_SCOPED(name##_system, __VA_ARGS__)

// `changed` is an expression of `old` and `value`.
#define SCENARIO_RUNNER_UPDATE(name, changed)                                                 \
  SCENARIO_RUNNER_ATOMIC(                                                                     \
      name,                                                                                   \
      scenario_runner::update(address, [=]([[maybe_unused]] T old) -> T { return changed; }), \
      scenario_runner::Operand<T> value)
// NOLINTEND(bugprone-macro-parentheses)

SCENARIO_RUNNER_ATOMIC(atomicAdd, scenario_runner::add(address, value),
                       scenario_runner::Operand<T> value)
SCENARIO_RUNNER_UPDATE(atomicSub, (old - value))
SCENARIO_RUNNER_UPDATE(atomicExch, value)
SCENARIO_RUNNER_UPDATE(atomicMin, (value < old ? value : old))
SCENARIO_RUNNER_UPDATE(atomicMax, (value > old ? value : old))
SCENARIO_RUNNER_UPDATE(atomicAnd, (old & value))
SCENARIO_RUNNER_UPDATE(atomicOr, (old | value))
SCENARIO_RUNNER_UPDATE(atomicXor, (old ^ value))
SCENARIO_RUNNER_UPDATE(atomicInc, (old >= value ? 0 : old + 1))
SCENARIO_RUNNER_UPDATE(atomicDec, (old == 0 || old > value ? value : old - 1))
SCENARIO_RUNNER_ATOMIC(atomicCAS,
                       (__atomic_compare_exchange(address, &expected, &value, false,
                                                  __ATOMIC_RELAXED, __ATOMIC_RELAXED),
                        expected),
                       scenario_runner::Operand<T> expected, scenario_runner::Operand<T> value)

#undef SCENARIO_RUNNER_UPDATE
#undef SCENARIO_RUNNER_ATOMIC
#undef SCENARIO_RUNNER_SCOPED
