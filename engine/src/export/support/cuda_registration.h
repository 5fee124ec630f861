#include <cuda_runtime.h>

#include <cstdint>
#include <string>

// nvcc makes these calls for the kernels that it compiles.
extern "C" void** __cudaRegisterFatBinary(void* wrapper);

extern "C" void __cudaRegisterFunction(void** binary, const char* host_stub, char* device_function,
                                       const char* symbol, int thread_limit, uint3*, uint3*, dim3*,
                                       dim3*, int*);

extern "C" void __cudaRegisterVar(void** binary, const char* host_variable, const char* address,
                                  const char* name, int is_external, size_t size, int is_constant,
                                  int is_global);

extern "C" void __cudaRegisterFatBinaryEnd(void** binary);

extern "C" void __cudaUnregisterFatBinary(void** binary);

// What nvcc would embed.
inline void* fat_binary(const std::string& image) {
  struct Wrapper {
    uint32_t magic, version;
    const void *image, *unused;
  };
  return new Wrapper{0x466243b1, 1, image.data(), nullptr};
}
