// Modules, registered kernels and launches.
#include "kernels.h"

#include <cstdio>
#include <cstring>
#include <map>
#include <set>
#include <string>

#include "built_ins.h"
#include "image.h"
#include "streams.h"

namespace faulty {
namespace {

constexpr std::uint64_t kMostThreadsInBlock = 1024;
constexpr Dim3 kGreatestBlock = {1024, 1024, 64};
constexpr Dim3 kGreatestGrid = {INT32_MAX, 65535, 65535};
constexpr std::size_t kMostSharedBytes = std::size_t{48} << 10;

// The keys in a launch's `extra`.
constexpr std::uintptr_t kBufferKey = 1;
constexpr std::uintptr_t kBufferSizeKey = 2;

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
  std::set<const void*> given_kernels;  // Tells a module's kernel from a host stub.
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
  return *find_in(lasting<Code>().modules, handle, kInvalidHandle);
}

const Kernel& registered_kernel(const void* host_stub) {
  const Kernel* const kernel =
      find_in(lasting<Code>().by_host_stub, host_stub, kInvalidDeviceFunction).kernel;
  require(kernel != nullptr, kInvalidDeviceFunction);
  return *kernel;
}

std::uint64_t volume(Dim3 extent) { return std::uint64_t{extent.x} * extent.y * extent.z; }

bool fits(Dim3 extent, Dim3 greatest) {
  return extent.x <= greatest.x && extent.y <= greatest.y && extent.z <= greatest.z &&
         volume(extent) > 0;
}

// The address of each argument in the buffer that `extra` names.
std::vector<void*> unpack(const Kernel& kernel, void** extra) {
  char* buffer = nullptr;
  std::size_t size = 0;
  for (;; extra += 2) {
    const auto key = reinterpret_cast<std::uintptr_t>(extra[0]);
    if (key == kBufferKey) {
      buffer = static_cast<char*>(extra[1]);
    } else if (key == kBufferSizeKey && extra[1] != nullptr) {
      size = *static_cast<std::size_t*>(extra[1]);
    } else {
      break;
    }
  }
  require(buffer != nullptr);
  std::vector<void*> addresses;
  std::size_t offset = 0;
  for (const std::size_t bytes : kernel.parameter_sizes) {
    offset = (offset + bytes - 1) / bytes * bytes;  // Each is aligned to its size.
    require(offset + bytes <= size);
    addresses.push_back(buffer + offset);
    offset += bytes;
  }
  return addresses;
}

Work launch_work(const Kernel& kernel, Dim3 grid, Dim3 block, std::size_t shared_bytes,
                 void** arguments, void** extra) {
  require(fits(grid, kGreatestGrid) && fits(block, kGreatestBlock));
  require(volume(block) <= kMostThreadsInBlock && shared_bytes <= kMostSharedBytes);
  std::vector<void*> unpacked;
  if (extra != nullptr) {
    require(arguments == nullptr);
    unpacked = unpack(kernel, extra);
    arguments = unpacked.data();
  }
  Launch launch{{}, volume(grid) * volume(block), std::uint64_t{grid.x} * block.x};
  for (const std::size_t size : kernel.parameter_sizes) {
    require(arguments != nullptr && *arguments != nullptr);
    std::memcpy(&launch.arguments.emplace_back(), *arguments++, size);
  }
  if (has_fault(Fault::kDrop)) return {Work::Kind::kKernel};
  return {Work::Kind::kKernel, [run = kernel.run, launch] { run(launch); }};
}

}  // namespace

Work kernel_work(const KernelParameters* parameters) {
  require(parameters != nullptr);
  const auto& [block, extra, function, grid, arguments, shared_bytes] = *parameters;
  const bool is_loaded = lasting<Code>().given_kernels.count(function) == 1;
  const Kernel& kernel =
      is_loaded ? *static_cast<const Kernel*>(function) : registered_kernel(function);
  return launch_work(kernel, grid, block, shared_bytes, arguments, extra);
}

Work kernel_work_in_place_of(const Work& old, const KernelParameters* parameters) {
  Work work = kernel_work(parameters);
  require(old.kind == work.kind);
  return work;
}

EXPORTED Status hipModuleLoadData(void** module, const char* image) {
  return driver_call(__func__, [&] { load(module, image); });
}

EXPORTED Status hipModuleLoad(void** module, const char* path) {
  return driver_call(__func__, [&] {
    require(module != nullptr && path != nullptr);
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
  return driver_call(__func__, [&] {
    const Lock lock = lock_device();
    find_module(module);
    if (!has_fault(Fault::kLeak)) lasting<Code>().modules.erase(module);
  });
}

EXPORTED Status hipModuleGetFunction(const Kernel** kernel, void* module, const char* symbol) {
  return driver_call(__func__, [&] {
    const Lock lock = lock_device();
    require(kernel != nullptr && symbol != nullptr);
    const Kernel* const found = find_module(module).kernel;
    require(found->name == symbol, kNotFound);
    lasting<Code>().given_kernels.insert(found);
    *kernel = found;
  });
}

EXPORTED Status hipModuleLaunchKernel(const Kernel* kernel, unsigned grid_x, unsigned grid_y,
                                      unsigned grid_z, unsigned block_x, unsigned block_y,
                                      unsigned block_z, unsigned shared_bytes, void* stream,
                                      void** arguments, void** extra) {
  return driver_call(__func__, [&] {
    const Lock lock = lock_device();
    require(kernel != nullptr, kInvalidHandle);
    submit(stream, launch_work(*kernel, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z},
                               shared_bytes, arguments, extra));
  });
}

EXPORTED Status hipLaunchKernel(const void* host_stub, Dim3 grid, Dim3 block, void** arguments,
                                std::size_t shared_bytes, void* stream) {
  return call(__func__, [&] {
    const Lock lock = lock_device();
    const Kernel& kernel = registered_kernel(host_stub);
    submit(stream, launch_work(kernel, grid, block, shared_bytes, arguments, nullptr));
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
