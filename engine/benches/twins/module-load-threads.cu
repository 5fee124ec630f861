// The twin of module-load-threads.yaml. Its unit is a round. MODULE names an image of
// kernels/empty.hip.
#include <cuda.h>

#include <atomic>

#include "twin.h"

int main(int, char** arguments) {
  const long loaders = param(arguments, "loaders");
  const long launches = param(arguments, "launches");
  const long rounds = param(arguments, "rounds");
  const bool spin = param(arguments, "spin") == 1;
  const char* path = std::getenv("MODULE");
  CHECK(cudaDeviceSynchronize());

  const double start = now();
  for (long round = 0; round < rounds; ++round) {
    Barrier loaded(loaders);
    std::atomic<long> arrived = 0;
    const auto loader = [&] {
      cudaStream_t stream;
      CUmodule module;
      CUfunction empty;
      CHECK(cudaStreamCreate(&stream));
      CHECK(cuModuleLoad(&module, path));
      CHECK(cuModuleGetFunction(&empty, module, "empty"));
      if (spin) {
        for (++arrived; arrived < loaders;) {
        }
      } else {
        loaded.arrive();
      }
      for (long n = 0; n < launches; ++n) {
        CHECK(cuLaunchKernel(empty, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, nullptr));
      }
      CHECK(cuModuleUnload(module));
      CHECK(cudaStreamDestroy(stream));
    };
    with_threads(loaders, loader, [] {});
  }
  std::printf("%f\n", (now() - start) / rounds);
}
