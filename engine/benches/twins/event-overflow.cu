// The twin of scenarios/reference/event-overflow.yaml, on one device. Its unit is a job.
#include <atomic>

#include "sine.hip"
#include "twin.h"

namespace {

alignas(128) std::atomic<bool> stop;
alignas(128) std::atomic<long> jobs;
alignas(128) std::atomic<double> end;

void query(cudaEvent_t event) {
  const cudaError_t answer = cudaEventQuery(event);
  CHECK(answer == cudaErrorNotReady ? cudaSuccess : answer);
}

void lane(Barrier& ready) {
  CHECK(cudaSetDevice(0));
  cudaStream_t streams[3];
  for (auto& stream : streams) CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const auto [exec, up, down] = streams;
  cudaEvent_t uploaded, downloaded;
  CHECK(cudaEventCreate(&uploaded));
  CHECK(cudaEventCreate(&downloaded));
  char *dev, *host, *ballast;
  CHECK(cudaMalloc(&dev, 512));
  CHECK(cudaHostAlloc(&host, 512, 0));
  for (int index = 0; index < 32; ++index) CHECK(cudaMalloc(&ballast, 4096 * (1 + index % 2)));
  ready.arrive();

  for (long n = 1; !stop.load(std::memory_order_relaxed); ++n) {
    CHECK(cudaLaunchKernel(reinterpret_cast<void*>(sine), 1, 256, nullptr, 0, exec));
    CHECK(cudaMemcpyAsync(host, dev, 4, cudaMemcpyDeviceToHost, down));
    CHECK(cudaMemcpyAsync(dev + 256, host + 256, 4, cudaMemcpyHostToDevice, up));
    CHECK(cudaEventRecord(uploaded, up));
    CHECK(cudaEventRecord(downloaded, down));
    query(uploaded);
    query(downloaded);
    if ((n & 150) == 0) {
      for (auto* stream : streams) CHECK(cudaStreamSynchronize(stream));
    }
    jobs.fetch_add(1, std::memory_order_relaxed);
  }
  for (auto* stream : streams) CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaDeviceSynchronize());
  end = now();
}

}  // namespace

int main(int, char** arguments) {
  const long lanes = param(arguments, "lanes");
  CHECK(cudaSetDeviceFlags(cudaDeviceScheduleSpin));
  Barrier ready(lanes + 1);
  double start = 0;
  long settled = 0;
  with_threads(
      lanes, [&] { lane(ready); },
      [&] {
        ready.arrive();
        std::this_thread::sleep_for(std::chrono::milliseconds(param(arguments, "settle")));
        start = now();
        settled = jobs;
        std::this_thread::sleep_for(std::chrono::milliseconds(param(arguments, "duration")));
        stop = true;
      });
  std::printf("%f\n", (end - start) / (jobs - settled));
}
