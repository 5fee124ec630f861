// The part of libamd_comgr's interface that the cache uses. It is the same in versions 2 and 3.
#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

namespace comgr {

// Data, a set of data, or an action's settings.
using Handle = std::uint64_t;

constexpr int kSuccess = 0;

// The kinds of data are numbered from sources up to executables. Archives and bundles follow.
constexpr int kSource = 1;
constexpr int kExecutable = 8;
constexpr int kLastKind = 0x20;

struct Data {
  int kind;
  std::string name;
  std::string bytes;
};

// The C library's own dlsym, which this library hides.
inline void* find_symbol(void* library, const char* name) {
  using Find = void*(void*, const char*);
  static auto* const find = reinterpret_cast<Find*>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5"));
  return find(library, name);
}

// A function of the library that HIP has loaded.
inline void* function(const std::string& name) {
  static void* const library = [] {
    void* const older = dlopen("libamd_comgr.so.2", RTLD_LAZY | RTLD_NOLOAD);
    return older != nullptr ? older : dlopen("libamd_comgr.so.3", RTLD_LAZY | RTLD_NOLOAD);
  }();
  return find_symbol(library, ("amd_comgr_" + name).c_str());
}

template <typename... Arguments>
int call(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(function(name))(arguments...);
}

// For a call that can fail only if this file has the interface wrong.
template <typename... Arguments>
void require(const char* name, Arguments... arguments) {
  if (call(name, arguments...) != kSuccess) std::abort();
}

// Calls a function that gives a size first, and then that many bytes.
template <typename... Arguments>
std::string read(const char* name, Arguments... arguments) {
  std::size_t size = 0;
  require(name, arguments..., &size, static_cast<char*>(nullptr));
  std::string bytes(size, '\0');
  require(name, arguments..., &size, bytes.data());
  return bytes;
}

inline std::vector<Data> contents(Handle set) {
  std::vector<Data> all;
  for (int kind = kSource; kind <= kLastKind; ++kind) {
    std::size_t count = 0;
    if (call("action_data_count", set, kind, &count) != kSuccess) continue;
    for (std::size_t index = 0; index < count; ++index) {
      Handle data = 0;
      require("action_data_get_data", set, kind, index, &data);
      all.push_back({kind, read("get_data_name", data), read("get_data", data)});
      require("release_data", data);
    }
  }
  return all;
}

inline void add(Handle set, const Data& data) {
  Handle made = 0;
  require("create_data", data.kind, &made);
  require("set_data_name", made, data.name.c_str());
  require("set_data", made, data.bytes.size(), data.bytes.data());
  require("data_set_add", set, made);
  require("release_data", made);
}

inline std::vector<std::string> options(Handle settings) {
  std::size_t count = 0;
  require("action_info_get_option_list_count", settings, &count);
  std::vector<std::string> all;
  for (std::size_t index = 0; index < count; ++index) {
    all.push_back(read("action_info_get_option_list_item", settings, index));
  }
  return all;
}

}  // namespace comgr
