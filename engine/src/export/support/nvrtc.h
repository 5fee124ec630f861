#include <cuda_runtime.h>
#include <nvrtc.h>

#include <cstdlib>
#include <string>
#include <vector>

inline CompiledCode compile_for_device(const char* source, const std::vector<std::string>& entries,
                                       std::vector<const char*> options) {
  cudaDeviceProp device;
  REQUIRE(cudaGetDeviceProperties(&device, 0));
  nvrtcProgram program;
  REQUIRE(nvrtcCreateProgram(&program, source, "kernel.cu", 0, nullptr, nullptr));
  for (const std::string& entry : entries) REQUIRE(nvrtcAddNameExpression(program, entry.c_str()));
  const std::string architecture = join_text("-arch=sm_", device.major, device.minor);
  const char* const root = std::getenv("CUDA_PATH");
  const std::string headers = join_text("-I", root ? root : "/usr/local/cuda", "/include");
  const std::string library = headers + "/cccl";
  // Its default is C++17.
  options.insert(options.end(), {architecture.c_str(), headers.c_str(), library.c_str()});
  REQUIRE(nvrtcCompileProgram(program, options.size(), options.data()));
  size_t size = 0;
  REQUIRE(nvrtcGetCUBINSize(program, &size));
  CompiledCode code{std::string(size, 0), {}};
  REQUIRE(nvrtcGetCUBIN(program, code.image.data()));
  for (const std::string& entry : entries) {
    const char* symbol = nullptr;
    REQUIRE(nvrtcGetLoweredName(program, entry.c_str(), &symbol));
    code.symbols.push_back(symbol);
  }
  return code;
}
