// A library with ROCTX's functions, which prints each call.

#include <cstdio>

namespace {

thread_local int depth = 0;

void note(const char* call, const char* text) {
  std::printf("%s %s\n", call, text);
  std::fflush(stdout);
}

}  // namespace

extern "C" {

void roctxMarkA(const char* text) { note("mark", text); }

int roctxRangePushA(const char* text) {
  note("push", text);
  return depth++;
}

int roctxRangePop() {
  note("pop", "");
  return --depth;
}
}
