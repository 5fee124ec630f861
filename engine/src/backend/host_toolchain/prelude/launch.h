// What an image shares with the runtime: its table of kernels, and the loop over a block's threads.
#pragma once

#include "vectors.h"

// Internal linkage lets the compiler keep these in registers through a kernel that it has inlined.
static thread_local uint3 threadIdx;
static thread_local uint3 blockIdx;
static thread_local dim3 blockDim;
static thread_local dim3 gridDim;

constexpr int warpSize = SCENARIO_RUNNER_WARP_SIZE;

// Instantiated for each entry, so that a symbol spells its parameter types.
template <int Index, class Parameters>
void scenario_runner_entry() {}

namespace scenario_runner {

// These four are explained in fiber.rs.
enum class Party : unsigned { kBlock, kGrid, kNamedLanes, kActiveLanes, kWholeWarp };

struct Meeting {
  Party party;
  uint3 block;
  unsigned thread;
  unsigned long long key;
  unsigned long long value;
  unsigned long long partners;
};

struct Answer {
  unsigned long long tally;
  const unsigned long long* values;
};

struct Fiber {
  uint3 grid_size;
  uint3 block_size;
  uint3 block_index;
  unsigned first_thread;
  bool is_cooperative;
  const char* arguments;
  void* scheduler;
  Answer (*meet)(void* scheduler, const Meeting&);
  void (*fault)(void* scheduler, int status);
  long long (*nanoseconds)();
  void (*sleep)(unsigned nanoseconds);
};

struct Layout {
  unsigned size;
  unsigned alignment;
};

// `Descriptor` in image.rs.
struct Kernel {
  const char* name;
  void (*run)(const Fiber&);
  const Layout* parameters;
  unsigned warp_size;
};

#ifdef _WIN32
#define SCENARIO_RUNNER_TABLE extern "C" __declspec(dllexport) const scenario_runner::Kernel
#else
#define SCENARIO_RUNNER_TABLE \
  extern "C" __attribute__((visibility("default"))) const scenario_runner::Kernel
#endif

static thread_local const Fiber* fiber;
// Whether this fiber's thread has met others, where other fibers took over the threads after it.
static thread_local bool has_waited;

static inline unsigned position_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Lets the block's other threads run until the party has come.
static inline Answer meet(Party party, unsigned long long key, unsigned long long value,
                          unsigned long long partners = 0) {
  const Fiber* own = fiber;
  const uint3 thread = threadIdx;
  const Answer answer =
      own->meet(own->scheduler, {party, blockIdx, position_in_block(), key, value, partners});
  fiber = own;
  threadIdx = thread;
  has_waited = true;
  return answer;
}

// Waits for the block's other threads, and returns how many voted true.
static inline int barrier(bool vote) {
  return static_cast<int>(meet(Party::kBlock, 0, vote ? 1 : 0).tally);
}

[[noreturn]] static inline void fault(int status) {
  fiber->fault(fiber->scheduler, status);
  __builtin_unreachable();
}

template <class... Types>
struct List {
  static constexpr Layout layouts[] = {{sizeof(Types), alignof(Types)}..., {}};
};

template <class... Parameters>
List<Parameters...> parameters_of(void (*kernel)(Parameters...));

// Steps through x, then y, then z. False at the end.
static inline bool advance(uint3& index, uint3 size) {
  if (++index.x < size.x) return true;
  index.x = 0;
  if (++index.y < size.y) return true;
  index.y = 0;
  return ++index.z < size.z;
}

// A fiber that starts a block goes on to the later ones, unless they have threads of their own.
template <auto Entry, class... Arguments>
static void run_threads(const Fiber& own, unsigned /*offset*/, List<> /*unread*/,
                        Arguments... arguments) {
  const uint3 grid = own.grid_size;
  const uint3 size = own.block_size;
  const unsigned first = own.first_thread;
  const bool goes_on = first == 0 && !own.is_cooperative;
  fiber = &own;
  has_waited = false;
  gridDim = grid;
  blockDim = size;
  uint3 block = own.block_index;
  unsigned x = first % size.x;
  unsigned y = first / size.x % size.y;
  unsigned z = first / size.x / size.y;
  do {
    blockIdx = block;
    for (; z < size.z; ++z, y = 0) {
      for (; y < size.y; ++y, x = 0) {
        for (; x < size.x; ++x) {
          threadIdx = {x, y, z};
          Entry(arguments...);
          if (has_waited) return;
        }
      }
    }
    z = 0;
  } while (goes_on && advance(block, grid));
}

// Reads one more argument.
template <auto Entry, class Next, class... Unread, class... Arguments>
static void run_threads(const Fiber& own, unsigned offset, List<Next, Unread...> /*unread*/,
                        Arguments... arguments) {
  offset = (offset + alignof(Next) - 1) / alignof(Next) * alignof(Next);
  alignas(Next) char next[sizeof(Next)];
  __builtin_memcpy(next, own.arguments + offset, sizeof(Next));
  run_threads<Entry>(own, offset + sizeof(Next), List<Unread...>{}, arguments...,
                     *__builtin_launder(reinterpret_cast<Next*>(next)));
}

template <auto Entry>
static constexpr Kernel describe(const char* name) {
  using Parameters = decltype(parameters_of(Entry));
  const auto run = [](const Fiber& own) { run_threads<Entry>(own, 0, Parameters{}); };
  return {name, run, Parameters::layouts, warpSize};
}

}  // namespace scenario_runner
