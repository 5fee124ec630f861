// The part of CUPTI's interface that the recorder uses, so that building it needs no toolkit.
#pragma once

#include <cstddef>
#include <cstdint>

namespace recorder::cupti {

enum Domain : std::uint32_t { kDriver = 1, kRuntime = 2, kResource = 3 };

constexpr std::uint32_t kEnter = 0;
constexpr std::uint32_t kModuleLoaded = 6;

// The start of `CUpti_CallbackData`.
struct CallData {
  std::uint32_t site;
  const char* function_name;
  void* parameters;
  void* result;
};

// `CUpti_ModuleResourceData`.
struct Module {
  std::uint32_t id;
  std::size_t size;
  const char* cubin;
};

// `CUpti_ResourceData`, for a module.
struct ResourceData {
  void* context;
  void* stream;
  const Module* module;
};

using Callback = void(void* own, Domain domain, std::uint32_t id, const void* data);
using Subscribe = int(void** subscriber, Callback* callback, void* own);
using EnableDomain = int(std::uint32_t is_on, void* subscriber, Domain domain);
using EnableCallback = int(std::uint32_t is_on, void* subscriber, Domain domain, std::uint32_t id);

}  // namespace recorder::cupti
