// Small things that every part of the simulated device uses.
#pragma once

#include <hsa/hsa.h>

#include <cerrno>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace simulated {

using Clock = std::chrono::steady_clock;

// The HSA system clock, in nanoseconds.
inline uint64_t timestamp() {
  return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

inline void say(const std::string& message) {
  std::fprintf(stderr, "simulated device: %s\n", message.c_str());
}

[[noreturn]] inline void fatal(const std::string& message) {
  say(message);
  std::abort();
}

// The one instance of a type. It is made on first use, so that loading the library does nothing,
// and never destroyed, because HIP calls in from its exit handlers.
template <class Type>
Type& the() {
  static Type& instance = *new Type;
  return instance;
}

// Answers a `get_info` query. The caller names the type, which the attribute fixes.
template <class Value>
hsa_status_t answer(void* out, const Value& value) {
  std::memcpy(out, &value, sizeof(Value));
  return HSA_STATUS_SUCCESS;
}

inline hsa_status_t unknown_attribute(const std::string& owner, unsigned attribute) {
  say("unsupported " + owner + " attribute " + std::to_string(attribute));
  return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

// For a limit of the host that a GPU would not meet. The cause is in `errno`.
inline hsa_status_t host_refused(const char* what) {
  const std::string cause = std::strerror(errno);
  say(std::string("the host refused ") + what + ": " + cause);
  return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

// Most HSA handles hold the address of the object behind them.
inline uint64_t to_handle(const void* object) { return reinterpret_cast<uint64_t>(object); }

template <class Object>
Object* from_handle(uint64_t handle) {
  return reinterpret_cast<Object*>(handle);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace simulated
