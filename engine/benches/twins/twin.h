// What the twins share. Each twin prints one number: the nanoseconds that a unit of its work took.
#pragma once

#include <pthread.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

#define CHECK(call)                                                                    \
  do {                                                                                 \
    if (const long status = static_cast<long>(call); status != 0) {                    \
      std::fprintf(stderr, "%s:%d: %s gave %ld\n", __FILE__, __LINE__, #call, status); \
      std::_Exit(1);                                                                   \
    }                                                                                  \
  } while (false)

inline double now() {
  const auto time = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::nano>(time).count();
}

// The value of NAME=VALUE among the arguments, which are the scenario's params.
inline long param(char** arguments, const std::string& name) {
  for (; *arguments != nullptr; ++arguments) {
    const std::string argument = *arguments;
    if (argument.rfind(name + "=", 0) == 0) return std::stol(argument.substr(name.size() + 1));
  }
  std::fprintf(stderr, "give %s=VALUE\n", name.c_str());
  std::_Exit(2);
}

// Its waiters sleep.
class Barrier {
 public:
  explicit Barrier(long parties) { CHECK(pthread_barrier_init(&barrier_, nullptr, parties)); }
  void arrive() { pthread_barrier_wait(&barrier_); }

 private:
  pthread_barrier_t barrier_;
};

// Runs `member` on `count` threads, and `meanwhile` on this one.
template <typename Member, typename Meanwhile>
void with_threads(long count, Member member, Meanwhile meanwhile) {
  std::vector<std::thread> threads;
  for (long index = 0; index < count; ++index) threads.emplace_back(member);
  meanwhile();
  for (auto& thread : threads) thread.join();
}
