// The twin of launches.yaml. Its unit is every thread's launches.
#include "empty.hip"
#include "twin.h"

int main(int, char** arguments) {
  const long launchers = param(arguments, "launchers");
  const long launches = param(arguments, "launches");
  Barrier edge(launchers + 1);
  const auto launcher = [&] {
    cudaStream_t stream;
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    for (const long count : {launches / 8, launches}) {
      for (long n = 0; n < count; ++n) {
        CHECK(cudaLaunchKernel(reinterpret_cast<void*>(empty), 1, 1, nullptr, 0, stream));
      }
      CHECK(cudaStreamSynchronize(stream));
      edge.arrive();
    }
  };
  with_threads(launchers, launcher, [&] {
    edge.arrive();
    const double start = now();
    edge.arrive();
    std::printf("%f\n", now() - start);
  });
}
