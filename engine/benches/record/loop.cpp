// The loop of the event-overflow program on one thread, and each of its calls that moves no data.
// usage: loop loop|launch|record|query PASSES
// It prints the nanoseconds that a pass has taken. nvcc builds it for CUDA, and c++ for HIP.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

#ifdef __CUDACC__
#define GPU(name) cuda##name
#else
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#define GPU(name) hip##name
#endif

namespace {

void ok(int status, int line = __builtin_LINE()) {
  if (status == 0 || status == GPU(ErrorNotReady)) return;
  std::fprintf(stderr, "line %d gave %d\n", line, status);
  std::exit(1);
}

#ifdef __CUDACC__
__global__ void empty() {}

void launch(cudaStream_t stream) { empty<<<1, 256, 0, stream>>>(); }
#else
hipFunction_t load_kernel() {
  const char* target = "--offload-arch=gfx90a";
  hiprtcProgram program = nullptr;
  std::size_t size = 0;
  ok(hiprtcCreateProgram(&program, "extern \"C\" __global__ void empty() {}", "empty.hip", 0,
                         nullptr, nullptr));
  ok(hiprtcCompileProgram(program, 1, &target));
  ok(hiprtcGetCodeSize(program, &size));
  std::string code(size, 0);
  ok(hiprtcGetCode(program, code.data()));
  hipModule_t module = nullptr;
  hipFunction_t kernel = nullptr;
  ok(hipModuleLoadData(&module, code.data()));
  ok(hipModuleGetFunction(&kernel, module, "empty"));
  return kernel;
}

void launch(hipStream_t stream) {
  static const hipFunction_t kernel = load_kernel();
  ok(hipModuleLaunchKernel(kernel, 1, 1, 1, 256, 1, 1, 0, stream, nullptr, nullptr));
}
#endif

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const std::string what = arguments[1];
  const long passes = std::stol(arguments[2]);
  GPU(Stream_t) streams[3];
  GPU(Event_t) events[2];
  char* device = nullptr;
  char* host = nullptr;
  for (auto& stream : streams) ok(GPU(StreamCreateWithFlags)(&stream, GPU(StreamNonBlocking)));
  for (auto& event : events) ok(GPU(EventCreate)(&event));
  ok(GPU(Malloc)(reinterpret_cast<void**>(&device), 512));
  ok(GPU(HostAlloc)(reinterpret_cast<void**>(&host), 512, 0));
  launch(streams[0]);
  ok(GPU(EventRecord)(events[0], streams[1]));
  ok(GPU(DeviceSynchronize)());

  const auto time = [&](auto pass) {
    const auto start = std::chrono::steady_clock::now();
    for (long number = 1; number <= passes; ++number) pass(number);
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
    std::printf("%.1f\n", took.count() / passes);
    std::fflush(stdout);
  };
  if (what == "launch") time([&](long) { launch(streams[0]); });
  if (what == "record") time([&](long) { ok(GPU(EventRecord)(events[0], streams[1])); });
  if (what == "query") time([&](long) { ok(GPU(EventQuery)(events[0])); });
  if (what == "loop") {
    time([&](long number) {
      launch(streams[0]);
      ok(GPU(MemcpyAsync)(host, device, 4, GPU(MemcpyDeviceToHost), streams[2]));
      ok(GPU(MemcpyAsync)(device + 256, host + 256, 4, GPU(MemcpyHostToDevice), streams[1]));
      ok(GPU(EventRecord)(events[0], streams[1]));
      ok(GPU(EventRecord)(events[1], streams[2]));
      for (auto event : events) ok(GPU(EventQuery)(event));
      if ((number & 150) != 0) return;
      for (auto stream : streams) ok(GPU(StreamSynchronize)(stream));
    });
  }
  ok(GPU(DeviceSynchronize)());
}
