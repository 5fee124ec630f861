// Preloaded, it refuses every thread after a process's first THREAD_LIMIT, as a full machine does.
#include <dlfcn.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

// It does not look inside its arguments, so it needs none of their types.
using Create = int(void* thread, const void* attributes, void* body, void* data);

extern "C" int limited_create(void* thread, const void* attributes, void* body,
                              void* data) __asm__("pthread_create");

int limited_create(void* thread, const void* attributes, void* body, void* data) {
  static auto* const create = reinterpret_cast<Create*>(dlsym(RTLD_NEXT, "pthread_create"));
  static std::atomic<long> created{0};
  const char* const limit = std::getenv("THREAD_LIMIT");
  if (limit != nullptr && created++ >= std::strtol(limit, nullptr, 10)) return EAGAIN;
  return create(thread, attributes, body, data);
}
