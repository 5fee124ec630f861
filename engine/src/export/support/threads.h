#include <atomic>
#include <condition_variable>
#include <mutex>
#include <set>
#include <vector>

#include "verdict.h"

template <class Condition>
void wait_until(Condition holds) {
  for (int64_t pause = us; !holds(); pause = std::min(2 * pause, ms)) sleep_for(pause);
}

// So that they are not taken for the runtime's.
inline std::mutex own_threads_lock;
inline std::set<pid_t>& own_threads = *new std::set<pid_t>;

// Its threads are never destroyed, since they may run on through the exit handlers.
class Group {
 public:
  Group(int count, void (*body)(int64_t thread)) : count_(count), body_(body) {}

  void start() {
    unready_ = count_;
    for (int index = 0; index < count_; ++index) {
      threads_.emplace_back([this, index] {
        std::unique_lock lock(own_threads_lock);
        own_threads.insert(gettid());
        lock.unlock();
        body_(index);
      });
    }
  }

  // Each thread says when it has created its resources.
  void ready() { --unready_; }
  void wait_until_ready() {
    wait_until([&] { return unready_ == 0; });
  }

  void join() {
    for (std::thread& thread : threads_) thread.join();
    threads_.clear();
  }

 private:
  int count_;
  void (*body_)(int64_t);
  std::atomic<int> unready_{0};
  std::vector<std::thread>& threads_ = *new std::vector<std::thread>;
};

class Barrier {
 public:
  Barrier(int parties, bool spins) : parties_(parties), spins_(spins) {}

  void arrive() {
    std::unique_lock lock(mutex_);
    const int generation = generation_;
    if (++arrived_ == parties_) {
      arrived_ = 0;
      ++generation_;
      opened_.notify_all();
    } else if (spins_) {
      for (lock.unlock(); generation_ == generation;) {
      }
    } else {
      opened_.wait(lock, [&] { return generation_ != generation; });
    }
  }

 private:
  int parties_, arrived_ = 0;
  bool spins_;
  std::atomic<int> generation_{0};
  std::mutex mutex_;
  std::condition_variable& opened_ = *new std::condition_variable;
};

// Holds wait for its count of releases. A kernel sees a copy, in mapped memory.
struct Gate {
  std::atomic<int64_t> releases{0};

  void release(char* mapped) {
    const int64_t count = ++releases;
    if (mapped != nullptr) __atomic_store_n((unsigned*)mapped, unsigned(count), __ATOMIC_SEQ_CST);
  }
};
