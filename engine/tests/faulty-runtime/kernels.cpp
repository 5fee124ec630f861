// Modules, registered kernels and launches.
#include <cstdio>
#include <cstring>
#include <map>
#include <string>

#include "built_ins.h"
#include "image.h"
#include "streams.h"

namespace faulty {
namespace {

struct Dim3 {
  unsigned x, y, z;
};

constexpr std::uint64_t kMostThreadsInBlock = 1024;

struct Module {
  const Kernel* kernel;
  std::string code;  // Held as a real module holds its own, so that a leak has a size.
};

struct FatBinaryWrapper {
  std::uint32_t magic;
  std::uint32_t version;
  const char* image;
};

struct Registration {
  const void* binary;
  const Kernel* kernel;  // Null if the binary does not have it.
};

struct Code {
  std::map<void*, std::unique_ptr<Module>> modules;
  std::map<const void*, Registration> by_host_stub;
};

// Null for anything but an image.
const Kernel* kernel_in(const char* image) {
  const bool is_image = std::strncmp(image, kImageMagic.data(), kImageMagic.size()) == 0;
  return is_image ? find_built_in(image + kImageMagic.size()) : nullptr;
}

void load(void** handle, const char* image) {
  const Lock lock = lock_device();
  require(handle != nullptr && image != nullptr);
  const Kernel* const kernel = kernel_in(image);
  require(kernel != nullptr, kInvalidImage);
  auto module = std::make_unique<Module>(Module{kernel, std::string(image, kImageBytes)});
  *handle = module.get();
  lasting<Code>().modules[*handle] = std::move(module);
}

Module& find_module(void* handle) {
  const auto found = lasting<Code>().modules.find(handle);
  require(found != lasting<Code>().modules.end(), kInvalidHandle);
  return *found->second;
}

std::uint64_t volume(Dim3 extent) { return std::uint64_t{extent.x} * extent.y * extent.z; }

void launch(const Kernel* kernel, Dim3 grid, Dim3 block, void** arguments, void* stream) {
  require(volume(grid) > 0 && volume(block) > 0 && volume(block) <= kMostThreadsInBlock,
          kInvalidConfiguration);
  Launch launch{{}, volume(grid) * volume(block), std::uint64_t{grid.x} * block.x};
  for (const std::size_t size : kernel->parameter_sizes) {
    require(arguments != nullptr);
    std::memcpy(&launch.arguments.emplace_back(), *arguments++, size);
  }
  if (has_fault(Fault::kDrop)) return;
  submit(stream, [=] { kernel->run(launch); });
}

}  // namespace

EXPORTED Status hipModuleLoadData(void** module, const char* image) {
  return call(__func__, [&] { load(module, image); });
}

EXPORTED Status hipModuleLoad(void** module, const char* path) {
  return call(__func__, [&] {
    require(path != nullptr);
    std::FILE* const file = std::fopen(path, "rb");
    require(file != nullptr, kFileNotFound);
    std::string image(kImageBytes, '\0');
    const bool is_whole = std::fread(image.data(), kImageBytes, 1, file) == 1;
    std::fclose(file);
    require(is_whole, kInvalidImage);
    load(module, image.c_str());
  });
}

EXPORTED Status hipModuleUnload(void* module) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    find_module(module);
    if (!has_fault(Fault::kLeak)) lasting<Code>().modules.erase(module);
  });
}

EXPORTED Status hipModuleGetFunction(const Kernel** kernel, void* module, const char* symbol) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    const Kernel* const found = find_module(module).kernel;
    require(symbol != nullptr);
    require(found->name == symbol, kNotFound);
    output(kernel) = found;
  });
}

EXPORTED Status hipModuleLaunchKernel(const Kernel* kernel, unsigned grid_x, unsigned grid_y,
                                      unsigned grid_z, unsigned block_x, unsigned block_y,
                                      unsigned block_z, unsigned /*shared*/, void* stream,
                                      void** arguments, void** /*extra*/) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    require(kernel != nullptr, kInvalidHandle);
    launch(kernel, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, arguments, stream);
  });
}

EXPORTED Status hipLaunchKernel(const void* host_stub, Dim3 grid, Dim3 block, void** arguments,
                                std::size_t /*shared*/, void* stream) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    const auto& registered = lasting<Code>().by_host_stub;
    const auto found = registered.find(host_stub);
    require(found != registered.end() && found->second.kernel != nullptr, kInvalidDeviceFunction);
    launch(found->second.kernel, grid, block, arguments, stream);
  });
}

// NOLINTBEGIN(bugprone-reserved-identifier): HIP chose these names.

EXPORTED const void* __hipRegisterFatBinary(const void* wrapper) {
  enter(__func__);
  return wrapper;
}

// The parameters after these say nothing that a launch does not.
EXPORTED void __hipRegisterFunction(const void* binary, const void* host_stub,
                                    const char* /*device_function*/, const char* symbol) {
  enter(__func__);
  const Lock lock = lock_runtime();
  const Kernel* const kernel = kernel_in(static_cast<const FatBinaryWrapper*>(binary)->image);
  const bool matches = kernel != nullptr && kernel->name == symbol;
  lasting<Code>().by_host_stub[host_stub] = {binary, matches ? kernel : nullptr};
}

EXPORTED void __hipUnregisterFatBinary(const void* binary) {
  enter(__func__);
  Lock lock = lock_runtime();
  wait_for_live_workers(lock);
  for (auto& [host_stub, registration] : lasting<Code>().by_host_stub) {
    if (registration.binary == binary) registration.kernel = nullptr;
  }
}

// NOLINTEND(bugprone-reserved-identifier)

}  // namespace faulty
