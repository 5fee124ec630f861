#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include <cstdlib>
#include <string>
#include <vector>

inline CompiledCode compile_for_device(const char* source, const std::vector<std::string>& entries,
                                       std::vector<const char*> options) {
  hipDeviceProp_t device;
  REQUIRE(hipGetDeviceProperties(&device, 0));
  hiprtcProgram program;
  REQUIRE(hiprtcCreateProgram(&program, source, "kernel.hip", 0, nullptr, nullptr));
  for (const std::string& entry : entries) REQUIRE(hiprtcAddNameExpression(program, entry.c_str()));
  int kilohertz = 0;
  const bool knows_clock =
      hipDeviceGetAttribute(&kilohertz, hipDeviceAttributeWallClockRate, 0) == hipSuccess &&
      kilohertz > 0;
  const std::string architecture = join_text("--offload-arch=", device.gcnArchName);
  const std::string clock = join_text("-DWALL_CLOCK_KHZ=", kilohertz);
  const char* const root = std::getenv("ROCM_PATH");
  const std::string headers = join_text("-I", root ? root : "/opt/rocm", "/include");
  options.insert(options.begin(), {architecture.c_str(), "-std=c++17", headers.c_str()});
  if (knows_clock) options.push_back(clock.c_str());
  REQUIRE(hiprtcCompileProgram(program, options.size(), options.data()));
  size_t size = 0;
  REQUIRE(hiprtcGetCodeSize(program, &size));
  CompiledCode code{std::string(size, 0), {}};
  REQUIRE(hiprtcGetCode(program, code.image.data()));
  for (const std::string& entry : entries) {
    const char* symbol = nullptr;
    REQUIRE(hiprtcGetLoweredName(program, entry.c_str(), &symbol));
    code.symbols.push_back(symbol);
  }
  return code;
}
