// HSA signals: the counters through which the host and the device wait for each other.
#pragma once

#include <hsa/amd_hsa_signal.h>

#include <atomic>

#include "scheduler.h"
#include "support.h"
#include "wakeup.h"

namespace simulated {

bool satisfies(hsa_signal_value_t value, hsa_signal_condition_t condition,
               hsa_signal_value_t operand);

class Signal {
 public:
  static hsa_signal_t create(hsa_signal_value_t value);
  static Signal& of(hsa_signal_t signal) { return *from_handle<Signal>(signal.handle); }

  // Records when some work ran, and counts it as done. A null signal is ignored.
  static void complete(hsa_signal_t signal, uint64_t started);
  // Whether a dependency is met. A null signal is.
  static bool is_complete(hsa_signal_t signal) {
    return signal.handle == 0 || of(signal).load() == 0;
  }

  hsa_signal_value_t load() const { return __atomic_load_n(&layout_.value, __ATOMIC_SEQ_CST); }
  void store_silently(hsa_signal_value_t value) {
    __atomic_store_n(&layout_.value, value, __ATOMIC_SEQ_CST);
  }
  void store(hsa_signal_value_t value);
  void add(hsa_signal_value_t amount);
  // Gives the last value seen, which fails the condition after a timeout.
  hsa_signal_value_t wait(hsa_signal_condition_t condition, hsa_signal_value_t operand,
                          uint64_t timeout_nanoseconds);

  // A handler keeps its signal alive, even past `hsa_signal_destroy`.
  void attach_handler();
  void detach_handler();
  void release();

  void make_doorbell_of(const hsa_queue_t* queue) { queue_ = queue; }

  amd_signal_t& layout() { return layout_; }
  WaitList& handlers() { return handlers_; }
  WaitList& transfers() { return transfers_; }

 private:
  void announce_change();

  amd_signal_t layout_{};  // First: a handle is the address of AMD's structure.
  const hsa_queue_t* queue_ = nullptr;
  Wakeup waiters_;
  std::atomic<int> references_{0};
  WaitList handlers_;
  WaitList transfers_;
};

}  // namespace simulated
