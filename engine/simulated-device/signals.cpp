// Signals, their handlers, and the HSA functions for both.
#include "signals.h"

#include <hsa/hsa_ext_amd.h>

#include <algorithm>
#include <deque>

#include "queues.h"

namespace simulated {
namespace {

// A signal is reused late and never freed: its owner may destroy it as soon as the value changes,
// while the device still wakes its waiters or another queue's barrier has yet to read it.
class SignalPool {
 public:
  Signal* take() {
    const std::lock_guard lock(mutex_);
    if (retired_.size() <= kQuarantine) return new Signal;
    Signal* oldest = retired_.front();
    retired_.pop_front();
    return oldest;
  }

  void retire(Signal* signal) {
    const std::lock_guard lock(mutex_);
    retired_.push_back(signal);
  }

 private:
  static constexpr size_t kQuarantine = 4096;

  std::mutex mutex_;
  std::deque<Signal*> retired_;
};

class Handler : public Task {
 public:
  Handler(Signal& signal, hsa_signal_condition_t condition, hsa_signal_value_t operand,
          hsa_amd_signal_handler function, void* argument)
      : signal_(signal),
        condition_(condition),
        operand_(operand),
        function_(function),
        argument_(argument) {
    signal_.attach_handler();
  }

  ~Handler() override { signal_.detach_handler(); }

  Progress advance() override {
    const hsa_signal_value_t value = signal_.load();
    if (!satisfies(value, condition_, operand_)) return Progress::kAsleep;
    const bool keep = function_(value, argument_);
    return keep ? Progress::kMoved : Progress::kFinished;
  }

  WaitList* wait_list() override { return &signal_.handlers(); }

 private:
  Signal& signal_;
  hsa_signal_condition_t condition_;
  hsa_signal_value_t operand_;
  hsa_amd_signal_handler function_;
  void* argument_;
};

}  // namespace

bool satisfies(hsa_signal_value_t value, hsa_signal_condition_t condition,
               hsa_signal_value_t operand) {
  switch (condition) {
    case HSA_SIGNAL_CONDITION_EQ:
      return value == operand;
    case HSA_SIGNAL_CONDITION_NE:
      return value != operand;
    case HSA_SIGNAL_CONDITION_LT:
      return value < operand;
    case HSA_SIGNAL_CONDITION_GTE:
      return value >= operand;
  }
  fatal("unknown signal condition " + std::to_string(condition));
}

hsa_signal_t Signal::create(hsa_signal_value_t value) {
  Signal* signal = the<SignalPool>().take();
  signal->layout_.kind = AMD_SIGNAL_KIND_USER;
  signal->layout_.start_ts = 0;
  signal->layout_.end_ts = 0;
  signal->references_ = 1;
  signal->store_silently(value);
  return {to_handle(signal)};
}

void Signal::complete(hsa_signal_t signal, uint64_t started) {
  if (signal.handle == 0) return;
  of(signal).layout_.start_ts = started;
  of(signal).layout_.end_ts = timestamp();
  of(signal).add(-1);
}

void Signal::store(hsa_signal_value_t value) {
  if (queue_ != nullptr) inspect_new_packets(queue_, value);
  store_silently(value);
  announce_change();
}

void Signal::add(hsa_signal_value_t amount) {
  __atomic_fetch_add(&layout_.value, amount, __ATOMIC_SEQ_CST);
  announce_change();
}

hsa_signal_value_t Signal::wait(hsa_signal_condition_t condition, hsa_signal_value_t operand,
                                uint64_t timeout_nanoseconds) {
  const uint64_t start = timestamp();
  for (;;) {
    const uint32_t ticket = waiters_.ticket();
    const hsa_signal_value_t value = load();
    const uint64_t waited = timestamp() - start;
    if (satisfies(value, condition, operand) || waited >= timeout_nanoseconds) return value;
    const auto left =
        std::min<uint64_t>(timeout_nanoseconds - waited, Wakeup::kLongestSleep.count());
    waiters_.spin_then_sleep(ticket, std::chrono::nanoseconds(left));
  }
}

void Signal::attach_handler() {
  ++references_;
  handlers_.join();
}

void Signal::detach_handler() {
  handlers_.leave();
  release();
}

void Signal::release() {
  if (--references_ == 0) the<SignalPool>().retire(this);
}

void Signal::announce_change() {
  waiters_.notify();
  the<HandlerThread>().wake(handlers_);
  the<DeviceThread>().wake(transfers_);
  the<DeviceThread>().wake();  // Any signal may be a doorbell or a dependency.
}

extern "C" {

hsa_status_t hsa_signal_create(hsa_signal_value_t initial_value, uint32_t /*num_consumers*/,
                               const hsa_agent_t* /*consumers*/, hsa_signal_t* signal) {
  *signal = Signal::create(initial_value);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                                   const hsa_agent_t* consumers, uint64_t /*attributes*/,
                                   hsa_signal_t* signal) {
  return hsa_signal_create(initial_value, num_consumers, consumers, signal);
}

hsa_status_t hsa_signal_destroy(hsa_signal_t signal) {
  if (signal.handle == 0) return HSA_STATUS_ERROR_INVALID_SIGNAL;
  Signal::of(signal).release();
  return HSA_STATUS_SUCCESS;
}

hsa_signal_value_t hsa_signal_load_relaxed(hsa_signal_t signal) {
  return Signal::of(signal).load();
}

void hsa_signal_silent_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
  Signal::of(signal).store_silently(value);
}

void hsa_signal_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
  Signal::of(signal).store(value);
}

void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value) {
  Signal::of(signal).store(value);
}

void hsa_signal_add_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
  Signal::of(signal).add(value);
}

void hsa_signal_subtract_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
  Signal::of(signal).add(-value);
}

// Even an "active" wait soon sleeps: the device needs the core more than the waiter does.
hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                             hsa_signal_value_t compare_value,
                                             uint64_t timeout_hint,
                                             hsa_wait_state_t /*wait_state_hint*/) {
  return Signal::of(signal).wait(condition, compare_value, timeout_hint);
}

hsa_status_t hsa_amd_signal_value_pointer(hsa_signal_t signal,
                                          volatile hsa_signal_value_t** value_ptr) {
  *value_ptr = &Signal::of(signal).layout().value;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t signal, hsa_signal_condition_t cond,
                                          hsa_signal_value_t value, hsa_amd_signal_handler handler,
                                          void* arg) {
  the<HandlerThread>().submit(
      std::make_unique<Handler>(Signal::of(signal), cond, value, handler, arg));
  return HSA_STATUS_SUCCESS;
}

// Every completion is timed, so there is nothing to switch on.
hsa_status_t hsa_amd_profiling_set_profiler_enabled(hsa_queue_t* /*queue*/, int /*enable*/) {
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_async_copy_enable(bool /*enable*/) { return HSA_STATUS_SUCCESS; }

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t /*agent*/, hsa_signal_t signal,
                                                 hsa_amd_profiling_dispatch_time_t* time) {
  const amd_signal_t& layout = Signal::of(signal).layout();
  *time = {layout.start_ts, layout.end_ts};
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_get_async_copy_time(hsa_signal_t signal,
                                                   hsa_amd_profiling_async_copy_time_t* time) {
  const amd_signal_t& layout = Signal::of(signal).layout();
  *time = {layout.start_ts, layout.end_ts};
  return HSA_STATUS_SUCCESS;
}

}  // extern "C"
}  // namespace simulated
