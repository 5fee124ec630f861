// Cooperative groups for kernels that run on the host: the grid, the block, and tiles of a warp.
#pragma once

namespace cooperative_groups {

// A block, or any of the groups below once its type is forgotten.
class thread_group {
 public:
  unsigned size() const { return size_; }
  unsigned num_threads() const { return size_; }
  unsigned thread_rank() const { return rank_; }
  bool is_valid() const { return party_ != Party::kGrid || scenario_runner::fiber->is_cooperative; }

  void sync() const {
    if (!is_valid()) {
      dprintf(2, "a kernel waits for its grid, and its launch is not cooperative\n");
      __trap();
    }
    scenario_runner::meet(party_, lanes_, 0);
  }

  // A part of this group, of a size that is a power of two and at most a warp.
  thread_group tile(unsigned size) const {
    assert(size - 1 < warpSize && (size & (size - 1)) == 0);
    return {Party::kNamedLanes, size, rank_ % size, ~0ULL >> (64 - size) << (__lane_id() & -size)};
  }

 protected:
  using Party = scenario_runner::Party;

  thread_group(Party party, unsigned size, unsigned rank, unsigned long long lanes = 0)
      : party_(party), size_(size), rank_(rank), lanes_(lanes) {}

  static unsigned volume(dim3 size) { return size.x * size.y * size.z; }
  unsigned long long lanes() const { return lanes_; }

 private:
  Party party_;
  unsigned size_;
  unsigned rank_;
  unsigned long long lanes_;
};

struct thread_block : thread_group {
  thread_block()
      : thread_group(Party::kBlock, volume(blockDim), scenario_runner::position_in_block()) {}

  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }
};

struct grid_group : thread_group {
  grid_group()
      : thread_group(Party::kGrid, num_blocks() * volume(blockDim),
                     block_rank() * volume(blockDim) + scenario_runner::position_in_block()) {}

  static unsigned num_blocks() { return volume(gridDim); }
  static unsigned block_rank() {
    return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static dim3 block_index() { return blockIdx; }
  static dim3 group_dim() { return gridDim; }
  static dim3 dim_blocks() { return gridDim; }
};

template <unsigned kSize, class Parent = void>
class thread_block_tile : public thread_group {
  static_assert(kSize <= warpSize, "a tile has at most the lanes of a warp");

 public:
  explicit thread_block_tile(const thread_group& parent)
      : thread_group(parent.tile(kSize)),
        index_(parent.thread_rank() / kSize),
        count_((parent.size() + kSize - 1) / kSize) {}

  static constexpr unsigned size() { return kSize; }
  static constexpr unsigned num_threads() { return kSize; }
  unsigned meta_group_rank() const { return index_; }
  unsigned meta_group_size() const { return count_; }

  // clang-format off
  template <class Value> Value shfl(Value value, int rank) const { return __shfl_sync(lanes(), value, rank, kSize); }
  template <class Value> Value shfl_up(Value value, unsigned delta) const { return __shfl_up_sync(lanes(), value, delta, kSize); }
  template <class Value> Value shfl_down(Value value, unsigned delta) const { return __shfl_down_sync(lanes(), value, delta, kSize); }
  template <class Value> Value shfl_xor(Value value, int bits) const { return __shfl_xor_sync(lanes(), value, bits, kSize); }
  // clang-format on
  auto ballot(int vote) const { return __ballot_sync(lanes(), vote) >> __builtin_ctzll(lanes()); }
  int any(int vote) const { return __any_sync(lanes(), vote); }
  int all(int vote) const { return __all_sync(lanes(), vote); }

 private:
  unsigned index_;
  unsigned count_;
};

inline thread_block this_thread_block() { return {}; }
inline grid_group this_grid() { return {}; }
inline thread_group tiled_partition(const thread_group& parent, unsigned size) {
  return parent.tile(size);
}

template <unsigned kSize>
thread_block_tile<kSize> tiled_partition(const thread_group& parent) {
  return thread_block_tile<kSize>(parent);
}

inline void sync(const thread_group& group) { group.sync(); }

}  // namespace cooperative_groups
