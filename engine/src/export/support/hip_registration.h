#include <cstring>

#include "run_time_compiler.h"

// hipcc makes these calls for a program's kernels, at its start and in an exit handler.
extern "C" {
void** __hipRegisterFatBinary(const void* wrapper);
void __hipRegisterFunction(void** binary, const void* host_stub, const char* device_function,
                           const char* symbol, int thread_limit, void*, void*, void*, void*, void*);
void __hipUnregisterFatBinary(void** binary);
}

// What hipcc would embed: clang's offload bundle, with an empty entry for the host, in a wrapper.
inline const void* fat_binary(const DeviceCode& code) {
  constexpr uint64_t kAlignment = 4096;
  std::string header = "__CLANG_OFFLOAD_BUNDLE__";
  const auto add = [&](uint64_t field) { header.append((const char*)&field, sizeof field); };
  const auto add_entry = [&](const std::string& id, uint64_t size) {
    add(kAlignment), add(size), add(id.size()), header += id;
  };
  add(2);
  add_entry("host-x86_64-unknown-linux", 0);
  add_entry("hipv4-amdgcn-amd-amdhsa--" + code.target, code.image.size());
  char* bundle = new (std::align_val_t{kAlignment}) char[kAlignment + code.image.size()]{};
  header.copy(bundle, header.size());
  code.image.copy(bundle + kAlignment, code.image.size());
  struct Wrapper {
    uint32_t magic, version;
    const void *bundle, *unused;
  };
  return new Wrapper{0x48495046, 1, bundle, nullptr};
}
