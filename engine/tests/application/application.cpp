// A HIP program for the tests of `record` and `import`. Its first argument says what it does.
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

// NOLINTBEGIN(bugprone-reserved-identifier): these are what a compiler calls.
extern "C" void** __hipRegisterFatBinary(const void* wrapper);
extern "C" void __hipRegisterFunction(void** binary, const void* stub, const char*,
                                      const char* name, int, void*, void*, void*, void*, void*);
extern "C" void __hipRegisterVar(void** binary, void* symbol, const char*, const char* name, int,
                                 std::size_t size, int, int);
// NOLINTEND(bugprone-reserved-identifier)

namespace {

void ok(int status, int line = __builtin_LINE()) {
  if (status == 0) return;
  std::fprintf(stderr, "line %d gave %d\n", line, status);
  std::_Exit(3);
}

hipStream_t new_stream() {
  hipStream_t stream = nullptr;
  ok(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  return stream;
}

hipEvent_t new_event() {
  hipEvent_t event = nullptr;
  ok(hipEventCreateWithFlags(&event, hipEventDisableTiming | hipEventBlockingSync));
  return event;
}

char* on_device(std::size_t size) {
  void* buffer = nullptr;
  ok(hipMalloc(&buffer, size));
  return static_cast<char*>(buffer);
}

char* pinned(std::size_t size) {
  void* buffer = nullptr;
  ok(hipHostMalloc(&buffer, size, 0));
  return static_cast<char*>(buffer);
}

std::string compile() {
  const char* const source = R"(
    struct Span { int count; float* values; long unused[4]; };
    __device__ int table[4];
    namespace filters { __global__ void scale(Span span, float by) { span.values[0] *= by * table[0]; } }
    extern "C" __global__ void clear(char* bytes, int count) { bytes[count] = 0; })";
  hiprtcProgram program = nullptr;
  std::size_t size = 0;
  ok(hiprtcCreateProgram(&program, source, "kernels.hip", 0, nullptr, nullptr));
  const char* target = "--offload-arch=gfx90a:sramecc+:xnack-";
  ok(hiprtcCompileProgram(program, 1, &target));
  ok(hiprtcGetCodeSize(program, &size));
  std::string code(size, 0);
  ok(hiprtcGetCode(program, code.data()));
  return code;
}

char scale_stub;
std::array<int, 4> table;

// As a compiler's start-up code does.
void register_kernels(const std::string& code) {
  const std::string target = "hipv4-amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-";
  const std::array<std::uint64_t, 4> index = {1, 4096, code.size(), target.size()};
  static std::string bundle = "__CLANG_OFFLOAD_BUNDLE__";
  bundle.append(reinterpret_cast<const char*>(index.data()), sizeof index).append(target);
  bundle.resize(4096);
  bundle += code;
  static const struct {
    std::uint32_t magic, version;
    const char *image, *unused;
  } wrapper = {0x48495046, 1, bundle.data(), nullptr};
  void** const binary = __hipRegisterFatBinary(&wrapper);
  const char* const name = "_ZN7filters5scaleE4Spanf";
  __hipRegisterFunction(binary, &scale_stub, name, name, -1, nullptr, nullptr, nullptr, nullptr,
                        nullptr);
  __hipRegisterVar(binary, &table, "table", "table", 0, sizeof table, 0, 0);
}

void move_data() {
  std::array<int, 64> numbers{};
  std::iota(numbers.begin(), numbers.end(), 1);
  hipStream_t stream = new_stream();
  hipEvent_t event = new_event();
  char* const device = on_device(1024);
  char* const host = pinned(1024);
  ok(hipMemcpy(device, numbers.data(), sizeof numbers, hipMemcpyHostToDevice));
  ok(hipMemcpy(device + 256, numbers.data(), sizeof numbers, hipMemcpyDefault));
  ok(hipStreamSynchronize(nullptr));
  std::memset(host, 7, 512);
  ok(hipMemcpyAsync(device + 512, host, 16, hipMemcpyHostToDevice, stream));
  ok(hipLaunchHostFunc(
      stream, [](void*) { usleep(200'000); }, nullptr));
  ok(hipMemcpyAsync(host + 512, device + 256, 256, hipMemcpyDeviceToHost, stream));
  ok(hipEventRecord(event, stream));
  while (hipEventQuery(event) == hipErrorNotReady) usleep(1000);
  ok(hipMemcpy(numbers.data(), device + 512, 16, hipMemcpyDeviceToHost));
  // Nothing has written these.
  ok(hipMemcpy(numbers.data(), device + 768, 16, hipMemcpyDeviceToHost));
  // What this copy reads comes from the stream, and not from the host.
  ok(hipMemsetAsync(host + 800, 3, 8, stream));
  ok(hipMemcpyAsync(device, host + 800, 8, hipMemcpyHostToDevice, stream));
  ok(hipStreamSynchronize(stream));
  ok(hipFree(device));
}

void launch_kernels() {
  const std::string code = compile();
  register_kernels(code);
  char* const device = on_device(1024);
  struct {
    int count, padding;
    char* values;
    std::array<long, 4> unused;
  } span = {3, 0, device + 64, {}};
  float by = 1.5F;
  std::array<void*, 2> arguments = {&span, &by};
  ok(hipMemcpyToSymbol(static_cast<const void*>(&table), table.data(), sizeof table));
  ok(hipLaunchKernel(&scale_stub, dim3(2, 3), 64, arguments.data(), 0, nullptr));

  std::array<hipModule_t, 2> modules{};
  std::array<hipFunction_t, 2> clear{};
  for (const int index : {0, 1}) {
    ok(hipModuleLoadData(&modules[index], code.data()));
    ok(hipModuleGetFunction(&clear[index], modules[index], "clear"));
  }
  arguments = {&span.values, &span.count};
  ok(hipModuleLaunchKernel(clear[1], 1, 1, 1, 32, 1, 1, 0, nullptr, arguments.data(), nullptr));

  hipGraph_t graph = nullptr;
  hipGraphNode_t first = nullptr;
  hipGraphNode_t second = nullptr;
  hipGraphExec_t executable = nullptr;
  const hipMemsetParams fill = {device, 4, 1, 0, 9, 16};
  arguments = {&span, &by};
  const hipKernelNodeParams kernel = {8, nullptr, &scale_stub, 1, arguments.data(), 0};
  ok(hipGraphCreate(&graph, 0));
  ok(hipGraphAddMemsetNode(&first, graph, nullptr, 0, &fill));
  ok(hipGraphAddKernelNode(&second, graph, &first, 1, &kernel));
  ok(hipGraphInstantiateWithFlags(&executable, graph, 0));
  ok(hipGraphLaunch(executable, nullptr));
  int result = 0;
  ok(hipMemcpy(&result, device, sizeof result, hipMemcpyDeviceToHost));
  for (hipModule_t module : modules) ok(hipModuleUnload(module));
}

// It copies a line of its input to its output, and exits with 7.
int tour() {
  int count = 0;
  ok(hipGetDeviceCount(&count));
  move_data();
  launch_kernels();
  for (int pass = 0; pass < 50; ++pass) ok(hipEventDestroy(new_event()));

  void* const library = dlopen("libamdhip64.so.7", RTLD_LAZY);
  ok(reinterpret_cast<int (*)(int)>(dlsym(library, "hipSetDevice"))(99) - hipErrorInvalidDevice);
  void* synchronize = nullptr;
  ok(hipGetProcAddress("hipDeviceSynchronize", &synchronize, HIP_VERSION / 100'000, 0, nullptr));
  ok(reinterpret_cast<int (*)()>(synchronize)());
  ok(hipDestroyExternalSemaphore(nullptr) - hipErrorInvalidValue);

  std::string line;
  std::getline(std::cin, line);
  std::cout << line << '\n';
  return 7;
}

// One thread makes and fills a buffer, and the next one reads it. A third has nothing to do with
// them.
int hand_over() {
  char* device = nullptr;
  hipStream_t stream = new_stream();
  std::thread([&] {
    device = on_device(64);
    ok(hipMemsetAsync(device, 5, 64, stream));
    ok(hipStreamSynchronize(stream));
  }).join();
  std::thread([&] {
    std::array<char, 64> bytes{};
    ok(hipMemcpy(bytes.data(), device, bytes.size(), hipMemcpyDeviceToHost));
  }).join();
  std::thread([] { ok(hipEventDestroy(new_event())); }).join();
  ok(hipFree(device));
  return 0;
}

// Four threads make 10,000 calls. Halfway, one of them crashes or hangs.
int bury(const std::string& fault) {
  struct Lane {
    hipStream_t stream = new_stream();
    hipEvent_t event = new_event();
    char* device = on_device(4096);
    char* host = pinned(4096);
  };
  const auto work = [&](const Lane& lane, unsigned random, int passes) {
    for (int pass = 0; pass < passes; ++pass) {
      random = random * 1'103'515'245 + 12'345;
      const unsigned size = 16 * (1 + (random >> 16) % 200);
      ok(hipMemsetAsync(lane.device, pass % 200, size, lane.stream));
      ok(hipMemcpyAsync(lane.host, lane.device, size, hipMemcpyDeviceToHost, lane.stream));
      ok(hipEventRecord(lane.event, lane.stream));
      ok(random % 3 == 0 ? hipStreamSynchronize(lane.stream) : hipEventSynchronize(lane.event));
    }
  };
  const std::array<Lane, 4> lanes;
  const Lane odd;
  std::vector<std::thread> others;
  for (const unsigned index : {1, 2, 3}) others.emplace_back(work, lanes[index], index, 625);
  work(lanes[0], 0, 300);
  if (fault == "crash") ok(hipEventRecord(odd.event, hipStreamLegacy));
  work(lanes[0], 4, 325);
  for (std::thread& thread : others) thread.join();
  if (fault == "crash") ok(hipStreamWaitEvent(odd.stream, odd.event, 0));
  ok(hipStreamWaitValue32(odd.stream, odd.host, 77, hipStreamWaitValueEq, ~0U));
  std::puts("waiting");
  std::fflush(stdout);
  ok(hipStreamSynchronize(odd.stream));
  return 0;
}

int block_in_a_host_function() {
  ok(hipLaunchHostFunc(
      nullptr, [](void*) { pause(); }, nullptr));
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  std::puts("waiting");
  std::fflush(stdout);
  ok(hipDeviceSynchronize());
  return 0;
}

// Each upload differs from the others.
int upload(int count) {
  std::vector<int> numbers(16'384);
  char* const device = on_device(sizeof(int) * numbers.size());
  for (int pass = 0; pass < count; ++pass) {
    std::iota(numbers.begin(), numbers.end(), pass);
    ok(hipMemcpy(device, numbers.data(), sizeof(int) * numbers.size(), hipMemcpyHostToDevice));
  }
  std::puts("done");
  return 0;
}

int with_a_child(char* program) {
  ok(hipDeviceSynchronize());
  if (fork() == 0) execl(program, program, "upload", "1", nullptr);
  wait(nullptr);
  return 0;
}

}  // namespace

int main(int count, char** arguments) {
  const std::string what = count > 1 ? arguments[1] : "";
  if (what == "tour") return tour();
  if (what == "hand-over") return hand_over();
  if (what == "crash" || what == "hang") return bury(what);
  if (what == "block") return block_in_a_host_function();
  if (what == "upload" && count > 2) return upload(std::stoi(arguments[2]));
  return what == "child" ? with_a_child(arguments[0]) : 2;
}
