// Compiles the sources in kernels/, which must be on the include path, and lists them by name.
#include "host_kernels.h"

#include <chrono>
#include <cstring>
#include <tuple>

#include "device_language.h"

namespace host_kernels {
namespace {

long long steady_nanoseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(now).count();
}

struct Waiting {
  void (*pause)() = nullptr;
  long long launch_start = 0;
  bool thread_has_read_clock = false;
};

thread_local Waiting waiting;

}  // namespace

namespace device {

#include "add.hip"
#include "affine.hip"
#include "bump.hip"
#include "delay.hip"
#include "empty.hip"
#include "gate.hip"
#include "set.hip"
#include "sine.hip"

// A GPU starts a launch's threads together. Each thread's first reading is therefore the launch's
// start, or a delay would last once per thread.
long long device_nanoseconds() {
  if (waiting.thread_has_read_clock) return steady_nanoseconds();
  waiting.thread_has_read_clock = true;
  return waiting.launch_start;
}

// Other launches may use this thread during the pause.
void device_pause() {
  const auto saved = std::make_tuple(waiting, gridDim, blockDim, blockIdx, threadIdx);
  waiting.pause();
  std::tie(waiting, gridDim, blockDim, blockIdx, threadIdx) = saved;
}

}  // namespace device

namespace {

template <class Body>
void for_each_index(Dim3 extent, const Body& body) {
  for (unsigned z = 0; z < extent.z; ++z) {
    for (unsigned y = 0; y < extent.y; ++y) {
      for (unsigned x = 0; x < extent.x; ++x) body(Dim3{x, y, z});
    }
  }
}

template <class Value>
Value take_argument(void* const*& next) {
  Value value;
  std::memcpy(&value, *next++, sizeof(Value));
  return value;
}

// The entry is a template argument so that it is inlined into the loop over threads.
template <auto entry, bool waits, class... Values>
void run(const Launch& launch) {
  [[maybe_unused]] void* const* next = launch.arguments;
  const std::tuple<Values...> values{take_argument<Values>(next)...};  // Braces fix the order.
  const Dim3 block = launch.block;
  if constexpr (waits) waiting = {launch.pause, steady_nanoseconds(), false};
  device::gridDim = launch.grid;
  device::blockDim = block;
  for_each_index(launch.grid, [&](Dim3 block_index) {
    device::blockIdx = block_index;
    for_each_index(block, [&](Dim3 thread_index) {
      device::threadIdx = thread_index;
      if constexpr (waits) waiting.thread_has_read_clock = false;
      std::apply([](Values... value) { entry(value...); }, values);
    });
  });
}

template <auto entry, bool waits, class... Values>
Kernel describe_signature(std::string_view name, void (* /*signature*/)(Values...)) {
  return {
      name, {Parameter{sizeof(Values), alignof(Values)}...}, waits, run<entry, waits, Values...>};
}

constexpr bool kWaits = true;

template <auto entry, bool waits = false>
Kernel describe(std::string_view name) {
  return describe_signature<entry, waits>(name, entry);
}

}  // namespace

const Kernel* find(std::string_view name) {
  static const auto& kernels = *new std::vector<Kernel>{
      describe<device::add>("add"),     describe<device::affine>("affine"),
      describe<device::bump>("bump"),   describe<device::delay, kWaits>("delay"),
      describe<device::empty>("empty"), describe<device::gate, kWaits>("gate"),
      describe<device::set>("set"),     describe<device::sine>("sine"),
  };
  for (const Kernel& kernel : kernels) {
    if (kernel.name == name) return &kernel;
  }
  return nullptr;
}

}  // namespace host_kernels
