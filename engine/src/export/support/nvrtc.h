#include <cuda_runtime.h>
#include <nvrtc.h>

#include "run_time_compiler.h"

inline std::string DeviceCode::compile_here(std::ostream& names) const {
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  nvrtcProgram program;
  CHECK(nvrtcCreateProgram(&program, source, "kernel.cu", 0, nullptr, nullptr));
  for (const std::string& entry : entries) CHECK(nvrtcAddNameExpression(program, entry.c_str()));
  const std::string architecture = join_text("-arch=sm_", device.major, device.minor);
  const char* options[] = {architecture.c_str(), "-std=c++17"};
  CHECK(nvrtcCompileProgram(program, 2, options));
  names << architecture << '\n';
  for (const std::string& entry : entries) {
    const char* symbol = nullptr;
    CHECK(nvrtcGetLoweredName(program, entry.c_str(), &symbol));
    names << symbol << '\n';
  }
  size_t size = 0;
  CHECK(nvrtcGetCUBINSize(program, &size));
  std::string cubin(size, 0);
  CHECK(nvrtcGetCUBIN(program, cubin.data()));
  return cubin;
}
