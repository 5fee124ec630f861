// What every exported function has in common: statuses, the last error, and planted faults.
#pragma once

#include <cstdint>
#include <mutex>
#include <string_view>
#include <system_error>

#include "platform.h"

namespace faulty {

// Numbered as in hipError_t.
enum Status : int {
  kSuccess = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kNotInitialized = 3,
  kInvalidConfiguration = 9,
  kInvalidDeviceFunction = 98,
  kNoDevice = 100,
  kInvalidDevice = 101,
  kInvalidImage = 200,
  kFileNotFound = 301,
  kInvalidHandle = 400,
  kNotFound = 500,
  kNotReady = 600,
};

constexpr std::size_t kDeviceBytes = std::size_t{4} << 30;

struct Refusal {
  Status status;
};

// Otherwise ends the current call with this status.
inline void require(bool condition, Status status = kInvalidValue) {
  if (!condition) throw Refusal{status};
}

template <class Value>
Value& output(Value* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

enum class Fault {
  kHang,
  kCrash,
  kExit,
  kSlow,
  kFlood,
  kCorrupt,
  kDrop,
  kEarly,
  kLeak,
  kBlind,
  kDeny,
  kTwice,
  kLate
};

// Counts a call, and suffers the faults that any call can have.
void enter(std::string_view name);

// The same for a phase that is no function. The current call keeps its own faults.
void enter_phase(std::string_view name);

// Whether the call that this thread entered last has the fault.
bool has_fault(Fault fault);

// Never returns if a hang has wedged the device with this physical number.
void hang_if_wedged(int device);

// An environment variable's value.
std::uint64_t setting(const char* name, std::uint64_t otherwise);

// The physical number of this thread's device, or -1 if there is none.
int physical_device();

// Opens this thread's device if this is its first use, and gives its ordinal.
int open_device();

// Guards all of the runtime's state. It is released during every wait, and while work runs.
using Lock = std::unique_lock<std::mutex>;
Lock lock_runtime();

// The one instance of a type. It is never destroyed, since threads make calls during exit.
template <class State>
State& lasting() {
  static auto* const state = new State;
  return *state;
}

inline thread_local Status last_error = kSuccess;

template <class Body>
Status call(std::string_view name, const Body& body) {
  enter(name);
  try {
    body();
    return kSuccess;
  } catch (const Refusal& refusal) {
    if (refusal.status != kNotReady) last_error = refusal.status;
    return refusal.status;
  } catch (const std::system_error&) {  // A stream's thread could not be created.
    return last_error = kOutOfMemory;
  }
}

}  // namespace faulty
