// Preloaded, it keeps what HIP's compiler makes in the folder COMPILER_CACHE. HIP 6 compiles its
// copy and fill kernels anew in every process, which takes many times as long as a short case.
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <optional>

#include "comgr.h"

namespace {

using comgr::Data;
using comgr::Handle;

std::string digest(const std::string& bytes) {
  return std::to_string(std::hash<std::string>()(bytes));
}

// Every export names ROCm's headers, which most machines that run the tests lack.
bool may_add_headers(const std::string& option) {
  return option == "-I" || (option.rfind("-I", 0) == 0 && access(&option[2], F_OK) == 0);
}

// Where an action's result is kept. Nowhere if it may depend on more than the key covers: on the
// headers in a folder, or on the choice of a bundle's entries.
std::optional<std::string> place_of(int action, Handle settings, Handle input) {
  const char* const folder = std::getenv("COMPILER_CACHE");
  Dl_info compiler;
  if (folder == nullptr || dladdr(comgr::function("do_action"), &compiler) == 0) return {};
  int language = 0;
  comgr::require("action_info_get_language", settings, &language);
  std::string key = compiler.dli_fname + comgr::read("action_info_get_isa_name", settings) +
                    std::to_string(action) + ' ' + std::to_string(language);
  for (const std::string& option : comgr::options(settings)) {
    if (may_add_headers(option)) return {};
    key += option;
  }
  for (const Data& data : comgr::contents(input)) {
    if (data.kind > comgr::kExecutable) return {};
    key += std::to_string(data.kind) + data.name + digest(data.bytes);
  }
  return folder + ("/" + digest(key));
}

void store(const std::string& place, Handle result) {
  // Renamed into place, since other processes read it meanwhile.
  const std::string partial = place + "." + std::to_string(gettid());
  std::ofstream file(partial, std::ios::binary);
  for (const Data& data : comgr::contents(result)) {
    if (data.bytes.empty()) continue;  // an empty log, which could not be made again
    file << data.kind << ' ' << data.name.size() << ' ' << data.bytes.size() << '\n';
    file << data.name << data.bytes;
  }
  file.close();
  if (!file || std::rename(partial.c_str(), place.c_str()) != 0) std::remove(partial.c_str());
}

bool load(const std::string& place, Handle result) {
  std::ifstream file(place, std::ios::binary);
  int kind = 0;
  std::streamsize name_size = 0;
  std::streamsize size = 0;
  while (file >> kind >> name_size >> size) {
    Data data{kind, std::string(name_size, '\0'), std::string(size, '\0')};
    file.ignore().read(data.name.data(), name_size).read(data.bytes.data(), size);
    comgr::add(result, data);
  }
  return file.is_open();
}

}  // namespace

// HIP 6.3 is linked to this name.
extern "C" int amd_comgr_do_action(int action, Handle settings, Handle input, Handle result) {
  const auto place = place_of(action, settings, input);
  if (place && load(*place, result)) return comgr::kSuccess;
  const int status = comgr::call("do_action", action, settings, input, result);
  if (place && status == comgr::kSuccess) store(*place, result);
  return status;
}

// hipRTC and HIP 6.4 look it up.
extern "C" void* find_with_cache(void* library, const char* name) __asm__("dlsym");

void* find_with_cache(void* library, const char* name) {
  if (std::strcmp(name, "amd_comgr_do_action") != 0) return comgr::find_symbol(library, name);
  return reinterpret_cast<void*>(amd_comgr_do_action);
}
