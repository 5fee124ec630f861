#include <atomic>
#include <cstdint>
#include <cstring>

// Where one process leaves an IPC handle, with the size of its buffer, for the others.
class IpcPlace {
 public:
  template <class Handle>
  void publish(const Handle& handle, int64_t size) {
    static_assert(sizeof handle <= sizeof bytes_);
#if USES(catch_stop_orders)
    const Shield shield;
#endif
    wait_until([&] { return version_.fetch_or(1) % 2 == 0; });
    std::memcpy(bytes_, &handle, sizeof handle);
    size_ = size;
    ++version_;
  }

  // Waits for a whole handle, and takes the latest.
  template <class Handle>
  void receive(Handle& handle, int64_t& size) const {
    wait_until([&] {
      const uint64_t version = version_;
      std::memcpy(&handle, bytes_, sizeof handle);
      size = size_;
      std::atomic_thread_fence(std::memory_order_acquire);
      return version != 0 && version % 2 == 0 && version == version_;
    });
  }

 private:
  // Zero before the first handle, and odd while one is being written.
  std::atomic<uint64_t> version_;
  char bytes_[64];
  int64_t size_;
};
