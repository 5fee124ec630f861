#include <cstdint>
#include <new>
#include <string>

// hipcc makes these calls for a program's kernels, at its start and in an exit handler.
extern "C" void** __hipRegisterFatBinary(const void* wrapper);

extern "C" void __hipRegisterFunction(void** binary, const void* host_stub,
                                      const char* device_function, const char* symbol,
                                      int thread_limit, void*, void*, void*, void*, void*);

extern "C" void __hipRegisterVar(void** binary, const void* host_variable, const char* address,
                                 const char* name, int is_external, size_t size, int is_constant,
                                 int is_global);

extern "C" void __hipUnregisterFatBinary(void** binary);

// What hipcc would embed: clang's offload bundle, with an empty entry for the host, in a wrapper.
inline const void* fat_binary(const std::string& image) {
  struct Wrapper {
    uint32_t magic, version;
    const void *bundle, *unused;
  };
  constexpr uint32_t kMagic = 0x48495046;
  constexpr uint64_t kAlignment = 4096;
  const size_t start = image.find("amdgcn-amd-amdhsa--", image.find("\255amdhsa.target"));
  // Anything but a bare code object is a bundle already, or is the runtime's to refuse.
  if (image.rfind("\177ELF", 0) != 0 || start == image.npos)
    return new Wrapper{kMagic, 1, image.data(), nullptr};
  // The metadata is MessagePack, in which a string follows its length.
  const uint8_t length = image[start - 1];
  const std::string target = image.substr(start, image[start - 2] == '\331' ? length : length % 32);

  std::string header = "__CLANG_OFFLOAD_BUNDLE__";
  const auto add = [&](uint64_t field) { header.append((const char*)&field, sizeof field); };
  const auto add_entry = [&](const std::string& id, uint64_t size) {
    add(kAlignment), add(size), add(id.size()), header += id;
  };
  add(2);
  add_entry("host-x86_64-unknown-linux", 0);
  add_entry("hipv4-" + target, image.size());
  char* bundle = new (std::align_val_t{kAlignment}) char[kAlignment + image.size()]{};
  header.copy(bundle, header.size());
  image.copy(bundle + kAlignment, image.size());
  return new Wrapper{kMagic, 1, bundle, nullptr};
}
