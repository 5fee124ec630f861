// The twin of profiler-pass.yaml. Its unit is all the passes.
#include <nvtx3/nvToolsExt.h>

#include "affine.hip"
#include "twin.h"

int main(int, char** arguments) {
  const long passes = param(arguments, "passes");
  int elements = 512 * 512;
  const size_t bytes = elements * sizeof(float);
  cudaStream_t stream;
  float *host, *dev;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaHostAlloc(&host, bytes, 0));
  CHECK(cudaMalloc(&dev, bytes));
  for (int element = 0; element < elements; ++element) host[element] = element;

  void* parameters[] = {&dev, &elements};
  double start = 0;
  for (const long count : {passes / 8, passes}) {
    start = now();
    for (long n = 0; n < count; ++n) {
      char name[32];
      std::snprintf(name, sizeof name, "Iteration_%ld", n + 1);
      nvtxRangePushA(name);
      nvtxMarkA("Start_H2D_Copy");
      CHECK(cudaMemcpyAsync(dev, host, bytes, cudaMemcpyHostToDevice, stream));
      nvtxMarkA("Launch_Kernel");
      CHECK(cudaLaunchKernel(reinterpret_cast<void*>(affine), elements / 256, 256, parameters, 0,
                             stream));
      nvtxMarkA("Start_D2H_Copy");
      CHECK(cudaMemcpyAsync(host, dev, bytes, cudaMemcpyDeviceToHost, stream));
      nvtxMarkA("Stream_Synchronize");
      CHECK(cudaStreamSynchronize(stream));
      nvtxRangePop();
    }
  }
  std::printf("%f\n", now() - start);
}
