#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstdint>

struct BarrierState {
  struct alignas(8) Tally {
    uint32_t generation;
    uint16_t departed, arrived;
  };
  std::atomic<Tally> tally;
  // Moves on whenever a sleeping thread should look again.
  std::atomic<int> changes;
};

// It opens whenever `parties` of its `members` have arrived, and fails once too few are left.
struct Barrier {
  using Tally = BarrierState::Tally;

  int64_t parties, members;
  bool spins;
  BarrierState* state = new BarrierState();
#if USES(kill_threads)

  // What this thread would still owe the others if it were killed.
  static inline thread_local Barrier* last_arrived_at = nullptr;
  static inline thread_local uint32_t last_generation = 0;
  static inline thread_local size_t left_so_far = 0;
#endif

  void arrive(int line = __builtin_LINE()) {
    const uint32_t generation = count_arrival();
    for (;;) {
      const int seen = state->changes;
      const Tally tally = state->tally;
      if (tally.generation != generation) return;
      if (is_deserted(tally))
        fail("the barrier can never open: too few threads can still come", line);
      if (!spins) syscall(SYS_futex, &state->changes, FUTEX_WAIT, seen, nullptr);
    }
  }

  // This thread will not arrive again.
  void leave() {
#if USES(kill_threads)
    const Shield shield;
    ++left_so_far;
#endif
    update([](Tally& tally) { ++tally.departed; });
    wake();
  }

  uint32_t count_arrival() {
#if USES(catch_stop_orders)
    const Shield shield;
#endif
    const Tally before = update([&](Tally& tally) {
      if (!is_deserted(tally) && ++tally.arrived >= parties)
        tally = {tally.generation + 1, tally.departed, 0};
    });
    if (before.arrived + 1 >= parties) wake();
#if USES(kill_threads)
    last_arrived_at = this;
    last_generation = before.generation;
#endif
    return before.generation;
  }

  bool is_deserted(Tally tally) const { return members - tally.departed < parties; }

  // Gives the tally as it was.
  template <class Change>
  Tally update(Change change) {
    for (Tally before = state->tally;;) {
      Tally after = before;
      change(after);
      if (state->tally.compare_exchange_weak(before, after)) return before;
    }
  }

  void wake() {
    ++state->changes;
    if (!spins) syscall(SYS_futex, &state->changes, FUTEX_WAKE, INT_MAX);
  }
};
