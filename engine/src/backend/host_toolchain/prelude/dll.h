// What kernels are linked with on Windows, where a DLL cannot lean on its program.
#pragma once

// NOLINTBEGIN(modernize-deprecated-headers): as in builtins.h.
#include <stdarg.h>
#include <stddef.h>
// NOLINTEND(modernize-deprecated-headers)

#define EXPORTED extern "C" __declspec(dllexport)

// `Variable` in image.rs.
struct Variable {
  const char* name;
  const void* address;
  size_t size;
};

// The compiler's record of a thread-local variable. It starts with the number zero.
struct ThreadLocal {
  size_t size;
  size_t alignment;
  size_t number;
  const void* initial_value;  // Unused: shared memory has none, and a launch sets the rest.
};

constexpr size_t kDynamicShared = 1;

// NOLINTBEGIN(bugprone-reserved-identifier, misc-definitions-in-headers): it is included once.
extern "C" {

// The loader of the image sets it to `locate` in thread_storage.rs.
__declspec(dllexport) void* (*scenario_runner_thread_storage)(size_t, size_t, size_t);

void* __emutls_get_address(void* record) {
  static size_t last_number = kDynamicShared;
  auto& variable = *static_cast<ThreadLocal*>(record);
  size_t number = __atomic_load_n(&variable.number, __ATOMIC_RELAXED);
  if (number == 0) {
    const size_t fresh = __atomic_add_fetch(&last_number, 1, __ATOMIC_RELAXED);
    if (__atomic_compare_exchange_n(&variable.number, &number, fresh, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED)) {
      number = fresh;
    }
  }
  return scenario_runner_thread_storage(number, variable.size, variable.alignment);
}

int __mingw_vsnprintf(char* text, size_t size, const char* format, va_list arguments);
__declspec(dllimport) void* GetStdHandle(unsigned long which);
__declspec(dllimport) int WriteFile(void*, const void*, unsigned long, unsigned long*, void*);

// One write with no buffer, so that a line stays whole and in order, and survives a crash.
static int print(int descriptor, const char* format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  const int length = __mingw_vsnprintf(nullptr, 0, format, again);
  va_end(again);
  if (length < 0) return length;
  char* const text = static_cast<char*>(__builtin_alloca(length + 1));
  __mingw_vsnprintf(text, length + 1, format, arguments);
  unsigned long written = 0;
  constexpr unsigned long kStandardInput = -10UL;  // Output and errors count down from it.
  WriteFile(GetStdHandle(kStandardInput - descriptor), text, length, &written, nullptr);
  return length;
}

int printf(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = print(1, format, arguments);
  va_end(arguments);
  return length;
}

int dprintf(int descriptor, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = print(descriptor, format, arguments);
  va_end(arguments);
  return length;
}
}
// NOLINTEND(bugprone-reserved-identifier, misc-definitions-in-headers)
