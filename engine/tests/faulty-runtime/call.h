// What every exported function has in common: statuses, the last error, and planted faults.
#pragma once

#include <algorithm>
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
  kInvalidPitch = 12,
  kInvalidDirection = 21,
  kInvalidDeviceFunction = 98,
  kNoDevice = 100,
  kInvalidDevice = 101,
  kInvalidImage = 200,
  kFileNotFound = 301,
  kInvalidHandle = 400,
  kIllegalState = 401,
  kNotFound = 500,
  kNotReady = 600,
  kCaptureUnsupported = 900,
  kCaptureInvalidated = 901,
  kCaptureMerge = 902,
  kCaptureUnmatched = 903,
  kCaptureUnjoined = 904,
  kCaptureIsolation = 905,
  kCaptureImplicit = 906,
  kCapturedEvent = 907,
  kCaptureWrongThread = 908,
  kGraphUpdateFailure = 910,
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

template <class Value>
void give_if_wanted(Value* pointer, const Value& value) {
  if (pointer != nullptr) *pointer = value;
}

// Refuses a key that the map lacks.
template <class Map>
auto& find_in(Map& map, const typename Map::key_type& key, Status status = kInvalidValue) {
  const auto found = map.find(key);
  require(found != map.end(), status);
  return found->second;
}

template <class List>
bool contains(const List& list, const typename List::value_type& item) {
  return std::find(list.begin(), list.end(), item) != list.end();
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
  kLate,
  kReused,
  kStale,
  kShort,
  kPitch,
  kUnlink,
  kAbandon,
  kAloof,
  kHalf,
  kNoisy,
  kDangle
};

// Counts a call, and suffers the faults that any call can have.
void enter(std::string_view name);

// The same for a phase that is no function. The current call keeps its own faults.
void enter_phase(std::string_view name);

// Whether the call that this thread entered last has the fault.
bool has_fault(Fault fault);

// Whether any call is to have the fault.
bool is_planted(Fault fault);

[[noreturn]] void crash();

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

// Opens the thread's device, which may be slow, and then takes the runtime's lock.
inline Lock lock_device() {
  open_device();
  return lock_runtime();
}

// The one instance of a type. It is never destroyed, since threads make calls during exit.
template <class State>
State& lasting() {
  static auto* const state = new State;
  return *state;
}

inline thread_local Status last_error = kSuccess;

// For a function that CUDA has only in its driver. As on `cpu`, it leaves the last error alone.
template <class Body>
Status driver_call(std::string_view name, const Body& body) {
  enter(name);
  try {
    body();
    return kSuccess;
  } catch (const Refusal& refusal) {
    return refusal.status;
  } catch (const std::system_error&) {  // A stream's thread could not be created.
    return kOutOfMemory;
  }
}

template <class Body>
Status call(std::string_view name, const Body& body) {
  const Status status = driver_call(name, body);
  if (status != kSuccess && (status != kNotReady || has_fault(Fault::kNoisy))) last_error = status;
  return status;
}

}  // namespace faulty
