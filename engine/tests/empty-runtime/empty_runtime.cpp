// A library with HIP's ABI whose functions do nothing, so that the interpreter's cost is all there
// is.
//
// When it is preloaded it also counts each thread's allocations, and gives the count as free
// memory.

#include <cstddef>
#include <cstdio>

namespace {

__attribute__((tls_model("initial-exec"))) thread_local size_t allocations = 0;

}  // namespace

// A C function may ignore its arguments.
#define SUCCEEDS(name) \
  int name() { return 0; }

extern "C" {

SUCCEEDS(hipDeviceGet)
SUCCEEDS(hipDeviceGetAttribute)
SUCCEEDS(hipDeviceTotalMem)
SUCCEEDS(hipGetDevicePropertiesR0600)
SUCCEEDS(hipDeviceGetPCIBusId)
SUCCEEDS(hipGetLastError)
SUCCEEDS(hipStreamCreate)
SUCCEEDS(hipStreamDestroy)
SUCCEEDS(hipStreamSynchronize)
SUCCEEDS(hipEventCreate)
SUCCEEDS(hipEventDestroy)
SUCCEEDS(hipEventElapsedTime)
SUCCEEDS(hipEventQuery)
SUCCEEDS(hipEventRecord)
SUCCEEDS(hipMalloc)
SUCCEEDS(hipFree)
SUCCEEDS(hipMemcpyAsync)
SUCCEEDS(hipModuleLoadData)
SUCCEEDS(hipModuleUnload)
SUCCEEDS(hipModuleGetFunction)
SUCCEEDS(hipModuleLaunchKernel)

int hipRuntimeGetVersion(int* version) {
  *version = 60300000;
  return 0;
}

int hipGetDeviceCount(int* count) {
  *count = 1;
  return 0;
}

int hipDeviceGetName(char* name, int length) {
  std::snprintf(name, length, "Empty test device");
  return 0;
}

int hipMemGetInfo(size_t* free) {
  *free = allocations;
  return 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier): these are glibc's names for its own allocator.
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* memory, size_t size);
void* __libc_memalign(size_t alignment, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

void* malloc(size_t size) {
  ++allocations;
  return __libc_malloc(size);
}

void* calloc(size_t count, size_t size) {
  ++allocations;
  return __libc_calloc(count, size);
}

void* realloc(void* memory, size_t size) {
  ++allocations;
  return __libc_realloc(memory, size);
}

int posix_memalign(void** memory, size_t alignment, size_t size) {
  ++allocations;
  *memory = __libc_memalign(alignment, size);
  return 0;
}
}
