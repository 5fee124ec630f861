// Versions, devices and their properties.
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <sstream>
#include <utility>

#include "call.h"

namespace faulty {
namespace {

// 7.99: no real release, so that no real release's known failures apply.
constexpr int kVersion = 79'900'000;

// hipDeviceProp_tR0600, with only gcnArchName named.
struct Properties {
  char before[1160];
  char target[256];
  char after[56];
};

struct Device {
  int physical = 0;
  std::once_flag opened;
};

struct Devices {
  std::deque<Device> visible;

  // As in HIP, the list ends at its first entry that is not a device.
  Devices() {
    const auto count = static_cast<int>(setting("FAULTY_DEVICES", 1));
    const char* const chosen = std::getenv("HIP_VISIBLE_DEVICES");
    if (chosen == nullptr) {
      for (int number = 0; number < count; ++number) visible.emplace_back().physical = number;
      return;
    }
    std::istringstream list(chosen);
    for (int number = 0; list >> number && number >= 0 && number < count; list.ignore()) {
      visible.emplace_back().physical = number;
    }
  }
};

thread_local int current = 0;

int device_count() { return static_cast<int>(lasting<Devices>().visible.size()); }

Device& device_at(int ordinal) {
  require(device_count() > 0, kNoDevice);
  require(ordinal >= 0 && ordinal < device_count(), kInvalidDevice);
  return lasting<Devices>().visible[ordinal];
}

// Numbered as in hipDeviceAttribute_t. The device has none of the other features.
int attribute_of(const Device& device, int attribute) {
  const bool is_amds_own = attribute >= 10'000 && attribute <= 10'020;
  require((attribute >= 0 && attribute <= 92) || is_amds_own);
  const std::pair<int, int> values[] = {
      {3, 1},                     // CanMapHostMemory
      {8, 1},                     // ConcurrentKernels
      {24, 1},                    // ManagedMemory
      {56, 1024},                 // MaxThreadsPerBlock
      {63, 1},                    // MultiprocessorCount
      {67, device.physical + 1},  // PciBusId
      {87, 64},                   // WarpSize
  };
  for (const auto& [known, value] : values) {
    if (known == attribute) return value;
  }
  return 0;
}

}  // namespace

int physical_device() { return device_count() > 0 ? device_at(current).physical : -1; }

int open_device() {
  // The child of a fork has none of the streams' threads.
  static const auto owner = process_id();
  require(process_id() == owner, kNotInitialized);
  Device& device = device_at(current);
  std::call_once(device.opened, [&] {
    hang_if_wedged(device.physical);
    enter_phase("init");
  });
  return current;
}

Lock lock_runtime() { return Lock(lasting<std::mutex>()); }

EXPORTED Status hipInit(unsigned flags) {
  return driver_call(__func__, [&] {
    require(flags == 0);
    open_device();
  });
}

EXPORTED Status hipRuntimeGetVersion(int* version) {
  return call(__func__, [&] { output(version) = kVersion; });
}

EXPORTED Status hipGetLastError() {
  enter(__func__);
  return std::exchange(last_error, kSuccess);
}

EXPORTED Status hipPeekAtLastError() {
  enter(__func__);
  return last_error;
}

EXPORTED Status hipGetDeviceCount(int* count) {
  return call(__func__, [&] {
    output(count) = device_count();
    require(*count > 0, kNoDevice);
  });
}

EXPORTED Status hipSetDevice(int ordinal) {
  return call(__func__, [&] {
    device_at(ordinal);
    current = ordinal;
    open_device();
  });
}

EXPORTED Status hipGetDevice(int* ordinal) {
  return call(__func__, [&] { output(ordinal) = current; });
}

EXPORTED Status hipSetDeviceFlags(unsigned flags) {
  const unsigned schedule = flags & 7U;  // It has at most one of its three bits.
  return call(__func__, [&] { require(flags < 0x20 && (schedule & (schedule - 1)) == 0); });
}

EXPORTED Status hipDeviceGet(int* device, int ordinal) {
  return driver_call(__func__, [&] {
    require(device != nullptr);
    device_at(ordinal);
    *device = ordinal;
  });
}

EXPORTED Status hipDeviceTotalMem(std::size_t* bytes, int ordinal) {
  return driver_call(__func__, [&] {
    require(bytes != nullptr);
    device_at(ordinal);
    *bytes = kDeviceBytes;
  });
}

EXPORTED Status hipDeviceGetName(char* name, int length, int ordinal) {
  return driver_call(__func__, [&] {
    require(name != nullptr && length > 0);
    std::snprintf(name, length, "Faulty test device %d", device_at(ordinal).physical);
  });
}

EXPORTED Status hipDeviceGetPCIBusId(char* address, int length, int ordinal) {
  return call(__func__, [&] {
    require(address != nullptr && length > 0);
    std::snprintf(address, length, "fa17:%02x:00.0", device_at(ordinal).physical + 1);
  });
}

EXPORTED Status hipGetDevicePropertiesR0600(Properties* properties, int ordinal) {
  return call(__func__, [&] {
    require(properties != nullptr);
    device_at(ordinal);
    *properties = {{}, "faulty", {}};
  });
}

EXPORTED Status hipDeviceGetAttribute(int* value, int attribute, int ordinal) {
  return call(__func__, [&] {
    require(value != nullptr);
    *value = attribute_of(device_at(ordinal), attribute);
  });
}

}  // namespace faulty
