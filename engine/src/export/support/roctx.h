#include <dlfcn.h>

// ROCTX is optional, so it is looked for at run time. Without it, markers do nothing.
inline void call_roctx(const char* name, const char* text) {
  static void* const newer = dlopen("librocprofiler-sdk-roctx.so.1", RTLD_NOW);
  static void* const library = newer != nullptr ? newer : dlopen("libroctx64.so.4", RTLD_NOW);
  if (library != nullptr) reinterpret_cast<void (*)(const char*)>(dlsym(library, name))(text);
}

inline void roctxMarkA(const char* text) { call_roctx("roctxMarkA", text); }

inline void roctxRangePushA(const char* text) { call_roctx("roctxRangePushA", text); }

inline void roctxRangePop() { call_roctx("roctxRangePop", nullptr); }
