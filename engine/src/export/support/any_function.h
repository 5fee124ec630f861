#include <dlfcn.h>
#include <sys/types.h>

#include <initializer_list>
#include <string>

inline void* library(const char* file) {
  void* const opened = dlopen(file, RTLD_NOW);
  if (opened == nullptr) give_up(join_text("cannot open a library: ", dlerror()));
  return opened;
}

// The first of these files that opens.
inline void* optional_library(std::initializer_list<const char*> files) {
  for (const char* file : files) {
    if (void* const opened = dlopen(file, RTLD_NOW)) return opened;
  }
  skip(join_text(*files.begin(), " was not found"));
}

// Naming one of a library's functions keeps the linker from dropping it.
template <class Function>
void* linked_with(Function* function) {
  [[maybe_unused]] Function* const volatile kept = function;
  return RTLD_DEFAULT;
}

template <class Function>
Function* c_function(void* library, const char* symbol, int line = __builtin_LINE()) {
  void* const address = dlsym(library, symbol);
  if (address == nullptr) fail(join_text("its library has no ", symbol), line);
  return reinterpret_cast<Function*>(address);
}

// What hipFile's and cuFile's functions return.
struct FileError {
  int err, runtime_err;
};
