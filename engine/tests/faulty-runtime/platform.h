// All that depends on the operating system.
#pragma once

#ifdef _WIN32

#include <windows.h>

#define EXPORTED extern "C" __declspec(dllexport)

namespace faulty {

using ThreadId = DWORD;

inline unsigned long process_id() { return GetCurrentProcessId(); }
inline ThreadId thread_id() { return GetCurrentThreadId(); }

inline bool is_alive(ThreadId id) {
  HANDLE thread = OpenThread(SYNCHRONIZE, FALSE, id);
  if (thread == nullptr) return false;
  const bool is_running = WaitForSingleObject(thread, 0) == WAIT_TIMEOUT;
  CloseHandle(thread);
  return is_running;
}

inline void mask_worker_signals() {}

}  // namespace faulty

#else

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>

#define EXPORTED extern "C" __attribute__((visibility("default")))

namespace faulty {

using ThreadId = pid_t;

inline unsigned long process_id() { return getpid(); }
inline ThreadId thread_id() { return gettid(); }
inline bool is_alive(ThreadId id) { return tgkill(getpid(), id, 0) == 0; }

// As on HIP's own threads, signals that are meant for the application go elsewhere, and SIGFPE
// stays open. So do the other faults, which a host function may cause.
inline void mask_worker_signals() {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int open : {SIGFPE, SIGSEGV, SIGBUS, SIGILL, SIGABRT}) sigdelset(&blocked, open);
  pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
}

}  // namespace faulty

#endif
