// A CUDA runtime that gets as far as counting its devices, and then does what FAULT says.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int fault_is(const char* name) {
  const char* fault = getenv("FAULT");
  return fault != NULL && strcmp(fault, name) == 0;
}

int cuInit(unsigned flags) { return flags != 0; }

int cudaRuntimeGetVersion(int* version) {
  *version = fault_is("old-runtime") ? 11080 : 13000;
  return 0;
}

int cudaDriverGetVersion(int* version) {
  *version = 12040;
  return 0;
}

int cudaGetDeviceCount(int* count) {
  *count = 0;
  puts("chatter from the library");
  (void)fflush(stdout);
  if (fault_is("crash")) (void)raise(SIGABRT);
  if (fault_is("exit")) _exit(0);
  if (fault_is("hang")) {
    FILE* file = fopen("hung", "w");
    if (file != NULL) {
      (void)fprintf(file, "%d\n", getpid());
      (void)fclose(file);
    }
    for (;;) pause();
  }
  return fault_is("old-driver") ? 35 : 100;
}
