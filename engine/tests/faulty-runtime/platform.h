// All that depends on the operating system.
#pragma once

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>

#define EXPORTED extern "C" __attribute__((visibility("default")))

namespace faulty {

inline long process_id() { return getpid(); }

// As on HIP's own threads, signals that are meant for the application go elsewhere, and SIGFPE
// stays open. So do the other faults, which a host function may cause.
inline void mask_worker_signals() {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int open : {SIGFPE, SIGSEGV, SIGBUS, SIGILL, SIGABRT}) sigdelset(&blocked, open);
  pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
}

}  // namespace faulty
