// Hardware queues: rings of AQL packets that HIP writes and the device thread runs in order.
#include "queues.h"

#include <hsa/amd_hsa_queue.h>
#include <hsa/hsa_ext_amd.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <set>
#include <vector>

#include "dispatch.h"
#include "fiber.h"
#include "kernel_thread.h"
#include "scheduler.h"
#include "signals.h"
#include "system.h"

namespace simulated {
namespace {

union alignas(64) Packet {
  uint16_t header = HSA_PACKET_TYPE_INVALID;
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier;
  hsa_amd_barrier_value_packet_t barrier_value;

  int type() const { return __atomic_load_n(&header, __ATOMIC_ACQUIRE) & 0xff; }
};

// What a queue's handle points to.
struct QueueState {
  amd_queue_t layout{};  // First: it opens with the `hsa_queue_t` that HIP sees.
  std::atomic<bool> destroyed{false};
  std::atomic<uint64_t> first_uninspected{0};

  static QueueState& of(const hsa_queue_t* queue) {
    return *from_handle<QueueState>(to_handle(queue));
  }

  uint64_t read_index() const {
    return __atomic_load_n(&layout.read_dispatch_id, __ATOMIC_ACQUIRE);
  }

  uint64_t write_index() const {
    return __atomic_load_n(&layout.write_dispatch_id, __ATOMIC_RELAXED);
  }
};

// What the packets of one queue still need, each with the index at which they no longer do.
class Keepsakes {
 public:
  void add(uint64_t until, const std::shared_ptr<const void>& thing) {
    const std::lock_guard lock(mutex_);
    kept_.emplace_back(until, thing);
    is_empty_ = false;
  }

  void release_up_to(uint64_t read_index) {
    if (is_empty_) return;
    const std::lock_guard lock(mutex_);
    while (!kept_.empty() && kept_.front().first <= read_index) kept_.pop_front();
    is_empty_ = kept_.empty();
  }

 private:
  std::mutex mutex_;
  std::deque<std::pair<uint64_t, std::shared_ptr<const void>>> kept_;
  std::atomic<bool> is_empty_{true};
};

class Queue;

struct LiveQueues {
  std::mutex mutex;
  std::set<Queue*> all;
};

using ErrorCallback = void (*)(hsa_status_t, hsa_queue_t*, void*);

bool barrier_is_open(const hsa_barrier_and_packet_t& barrier) {
  return std::all_of(std::begin(barrier.dep_signal), std::end(barrier.dep_signal),
                     Signal::is_complete);
}

bool barrier_is_open(const hsa_amd_barrier_value_packet_t& barrier) {
  if (barrier.header.AmdFormat != HSA_AMD_PACKET_TYPE_BARRIER_VALUE) {
    fatal("unsupported vendor packet format " + std::to_string(barrier.header.AmdFormat));
  }
  return barrier.signal.handle == 0 ||
         satisfies(Signal::of(barrier.signal).load() & barrier.mask,
                   static_cast<hsa_signal_condition_t>(barrier.cond), barrier.value);
}

class Queue : public Task {
 public:
  Queue(uint32_t size, hsa_queue_type32_t type, ErrorCallback on_error, void* error_data)
      : ring_(size), on_error_(on_error), error_data_(error_data) {
    static std::atomic<uint64_t> next_id{0};
    hsa_queue_t& queue = *handle();
    queue.type = type;
    queue.features = HSA_QUEUE_FEATURE_KERNEL_DISPATCH;
    queue.base_address = ring_.data();
    queue.doorbell_signal = Signal::create(0);
    Signal::of(queue.doorbell_signal).make_doorbell_of(&queue);
    queue.size = size;
    queue.id = next_id++;
    const std::lock_guard lock(the<LiveQueues>().mutex);
    the<LiveQueues>().all.insert(this);
  }

  ~Queue() override {
    Signal& doorbell = Signal::of(handle()->doorbell_signal);
    doorbell.make_doorbell_of(nullptr);
    doorbell.release();
    const std::lock_guard lock(the<LiveQueues>().mutex);
    the<LiveQueues>().all.erase(this);
  }

  hsa_queue_t* handle() { return &state_.layout.hsa_queue; }

  void keep_for_packets(const std::shared_ptr<const void>& thing) {
    const uint64_t end = state_.write_index();
    if (state_.read_index() < end) keepsakes_.add(end, thing);
  }

  Progress advance() override {
    keepsakes_.release_up_to(state_.read_index());
    if (kernel_thread_ && kernel_thread_->is_busy()) return Progress::kAsleep;
    if (state_.destroyed) return Progress::kFinished;
    if (has_trapped_) return Progress::kAsleep;
    for (int retired = 0; retired < kPacketsPerTurn; ++retired) {
      const Progress progress = execute(next_packet());
      if (progress != Progress::kFinished) return retired == 0 ? progress : Progress::kMoved;
      retire();
    }
    return Progress::kMoved;
  }

 private:
  // A busy queue must not starve the others.
  static constexpr int kPacketsPerTurn = 16;

  Packet& next_packet() { return ring_[state_.read_index() & (ring_.size() - 1)]; }

  Progress execute(const Packet& packet) {
    const int type = packet.type();
    if (type == HSA_PACKET_TYPE_INVALID) return Progress::kAsleep;
    if (!waiting_kernel_) started_ = timestamp();
    switch (type) {
      case HSA_PACKET_TYPE_KERNEL_DISPATCH:
        return execute(packet.dispatch);
      case HSA_PACKET_TYPE_BARRIER_AND:
        return barrier_is_open(packet.barrier) ? Progress::kFinished : Progress::kAsleep;
      case HSA_PACKET_TYPE_VENDOR_SPECIFIC:
        // Its signal may be written as plain memory, through `hsa_amd_signal_value_pointer`.
        return barrier_is_open(packet.barrier_value) ? Progress::kFinished : Progress::kPolling;
      default:
        fatal("unsupported packet type " + std::to_string(type));
    }
  }

  Progress execute(const hsa_kernel_dispatch_packet_t& packet) {
    if (!waiting_kernel_) {
      const auto kernel = Kernel::of(packet);
      if (kernel->needs_thread()) {
        if (!kernel_thread_) kernel_thread_.emplace();
        kernel_thread_->start([this] { run_programs_kernels(); });
        return Progress::kAsleep;
      }
      const auto run = [kernel, &packet] { kernel->run(packet, /*is_cooperative=*/false); };
      if (!kernel->needs_fiber()) {
        run();
        return Progress::kFinished;
      }
      waiting_kernel_.emplace(run);
    }
    waiting_kernel_->resume();
    if (!waiting_kernel_->finished()) return Progress::kPolling;
    waiting_kernel_.reset();
    return Progress::kFinished;
  }

  // On the kernel thread, which has the queue to itself until another kind of packet comes.
  void run_programs_kernels() {
    while (!state_.destroyed && next_packet().type() == HSA_PACKET_TYPE_KERNEL_DISPATCH) {
      const hsa_kernel_dispatch_packet_t& packet = next_packet().dispatch;
      auto kernel = Kernel::of(packet);
      if (!kernel->needs_thread()) return;
      started_ = timestamp();
      if (!kernel->run(packet, handle()->type == HSA_QUEUE_TYPE_COOPERATIVE)) return trap();
      kernel.reset();  // So that an unload after the launch has ended frees the code at once.
      retire();
    }
  }

  // As ROCr does, it stops the queue for good, and tells HIP on the handler thread.
  void trap() {
    has_trapped_ = true;
    if (on_error_ == nullptr) fatal("a kernel trapped");
    the<HandlerThread>().run_and_wait(
        [this] { on_error_(HSA_STATUS_ERROR_EXCEPTION, handle(), error_data_); });
  }

  void retire() {
    Packet& packet = next_packet();
    // Every kind of packet ends with its completion signal.
    const hsa_signal_t completion = packet.barrier.completion_signal;
    __atomic_store_n(&packet.header, uint16_t{HSA_PACKET_TYPE_INVALID}, __ATOMIC_RELAXED);
    __atomic_fetch_add(&state_.layout.read_dispatch_id, 1, __ATOMIC_RELEASE);
    Signal::complete(completion, started_);
  }

  QueueState state_;
  std::vector<Packet> ring_;
  ErrorCallback on_error_;
  void* error_data_;
  Keepsakes keepsakes_;
  std::optional<Fiber> waiting_kernel_;
  std::optional<KernelThread> kernel_thread_;
  bool has_trapped_ = false;
  uint64_t started_ = 0;
};

}  // namespace

void inspect_new_packets(const hsa_queue_t* queue, uint64_t last) {
  const auto* ring = static_cast<const Packet*>(queue->base_address);
  QueueState& state = QueueState::of(queue);
  const uint64_t end = std::min(last + 1, state.write_index());
  for (uint64_t index = state.first_uninspected.exchange(end); index < end; ++index) {
    const Packet& packet = ring[index & (queue->size - 1)];
    if (packet.type() == HSA_PACKET_TYPE_KERNEL_DISPATCH) Kernel::refuse_early(packet.dispatch);
  }
}

void keep_for_queued_packets(const std::shared_ptr<const void>& thing) {
  if (forked_after_init()) return;  // No packet runs there.
  const std::lock_guard lock(the<LiveQueues>().mutex);
  for (Queue* queue : the<LiveQueues>().all) queue->keep_for_packets(thing);
  the<DeviceThread>().wake();
}

extern "C" {

hsa_status_t hsa_queue_create(hsa_agent_t /*agent*/, uint32_t size, hsa_queue_type32_t type,
                              ErrorCallback callback, void* data, uint32_t /*private_segment_size*/,
                              uint32_t /*group_segment_size*/, hsa_queue_t** queue) {
  if (size == 0 || (size & (size - 1)) != 0) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (forked_after_init()) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  auto created = std::make_unique<Queue>(size, type, callback, data);
  *queue = created->handle();
  the<DeviceThread>().submit(std::move(created));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t* queue) {
  QueueState::of(queue).destroyed = true;
  the<DeviceThread>().wake();
  // ROCr too waits for its handler thread here. At exit, that keeps HIP from freeing a device
  // under a handler that is still releasing the device's commands.
  if (!forked_after_init()) the<HandlerThread>().run_and_wait([] {});
  return HSA_STATUS_SUCCESS;
}

uint64_t hsa_queue_add_write_index_screlease(const hsa_queue_t* queue, uint64_t value) {
  return __atomic_fetch_add(&QueueState::of(queue).layout.write_dispatch_id, value,
                            __ATOMIC_RELEASE);
}

uint64_t hsa_queue_load_write_index_relaxed(const hsa_queue_t* queue) {
  return QueueState::of(queue).write_index();
}

uint64_t hsa_queue_load_read_index_relaxed(const hsa_queue_t* queue) {
  return QueueState::of(queue).read_index();
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t* queue) {
  return QueueState::of(queue).read_index();
}

// Queues take equal turns, whatever their priority or compute units.
hsa_status_t hsa_amd_queue_set_priority(hsa_queue_t* /*queue*/,
                                        hsa_amd_queue_priority_t /*priority*/) {
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_queue_cu_set_mask(const hsa_queue_t* /*queue*/, uint32_t /*num_cu_mask_count*/,
                                       const uint32_t* /*cu_mask*/) {
  return HSA_STATUS_SUCCESS;
}

}  // extern "C"
}  // namespace simulated
