// The effects of the sources in kernels/.
#include "built_ins.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <functional>
#include <thread>

namespace faulty {
namespace {

template <class Value>
Value argument(const Launch& launch, std::size_t index) {
  Value value;
  std::memcpy(&value, &launch.arguments.at(index), sizeof(Value));
  return value;
}

// The last argument counts them, and each needs a thread.
std::uint64_t elements(const Launch& launch) {
  const int count = argument<int>(launch, launch.arguments.size() - 1);
  return std::min<std::uint64_t>(std::max(count, 0), launch.threads_along_x);
}

template <class Condition>
void wait_until(const Condition& holds, long long most_nanoseconds) {
  const auto start = std::chrono::steady_clock::now();
  const std::chrono::nanoseconds limit(most_nanoseconds);
  while (!holds() && std::chrono::steady_clock::now() - start < limit) {
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

void nothing(const Launch& /*launch*/) {}

void add(const Launch& launch) {
  const auto* left = argument<const float*>(launch, 1);
  std::transform(left, left + elements(launch), argument<const float*>(launch, 2),
                 argument<float*>(launch, 0), std::plus<>());
}

void affine(const Launch& launch) {
  auto* values = argument<float*>(launch, 0);
  std::for_each(values, values + elements(launch), [](float& value) { value = value * 2 + 1; });
}

void set(const Launch& launch) {
  std::fill_n(argument<int*>(launch, 0), elements(launch), argument<int>(launch, 1));
}

void bump(const Launch& launch) {
  __atomic_fetch_add(argument<int*>(launch, 0), static_cast<int>(launch.threads), __ATOMIC_RELAXED);
}

void delay(const Launch& launch) {
  wait_until([] { return false; }, argument<long long>(launch, 0));
}

void gate(const Launch& launch) {
  const auto* releases = argument<const volatile unsigned*>(launch, 0);
  const auto ticket = argument<unsigned>(launch, 1);
  wait_until([=] { return *releases >= ticket; }, argument<long long>(launch, 2));
}

}  // namespace

const Kernel* find_built_in(std::string_view name) {
  static const auto& kernels = *new std::vector<Kernel>{
      {"add", {8, 8, 8, 4}, add}, {"affine", {8, 4}, affine}, {"bump", {8}, bump},
      {"delay", {8}, delay},      {"empty", {}, nothing},     {"gate", {8, 4, 8}, gate},
      {"set", {8, 4, 4}, set},    {"sine", {}, nothing},
  };
  for (const Kernel& kernel : kernels) {
    if (kernel.name == name) return &kernel;
  }
  return nullptr;
}

}  // namespace faulty
