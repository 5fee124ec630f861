#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include "run_time_compiler.h"

inline std::string DeviceCode::compile_here(std::ostream& names) const {
  hipDeviceProp_t device;
  CHECK(hipGetDeviceProperties(&device, 0));
  hiprtcProgram program;
  CHECK(hiprtcCreateProgram(&program, source, "kernel.hip", 0, nullptr, nullptr));
  for (const std::string& entry : entries) CHECK(hiprtcAddNameExpression(program, entry.c_str()));
  const std::string architecture = join_text("--gpu-architecture=", device.gcnArchName);
  const char* options[] = {architecture.c_str(), "-std=c++17"};
  CHECK(hiprtcCompileProgram(program, 2, options));
  names << device.gcnArchName << '\n';
  for (const std::string& entry : entries) {
    const char* symbol = nullptr;
    CHECK(hiprtcGetLoweredName(program, entry.c_str(), &symbol));
    names << symbol << '\n';
  }
  size_t size = 0;
  CHECK(hiprtcGetCodeSize(program, &size));
  std::string code(size, 0);
  CHECK(hiprtcGetCode(program, code.data()));
  return code;
}
