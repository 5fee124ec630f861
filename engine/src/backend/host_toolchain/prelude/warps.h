// Shuffles, ballots and votes. Each lane shows the others a value, and works out its own result.
#pragma once

#include "launch.h"

namespace scenario_runner {

#if SCENARIO_RUNNER_WARP_SIZE == 64
using LaneMask = unsigned long long;
#else
using LaneMask = unsigned;
#endif

static inline int own_lane() { return static_cast<int>(position_in_block() % warpSize); }

// A call's line. It stands for the call, because the compiler may copy or merge its code.
struct Line {
  unsigned number;

  explicit constexpr Line(unsigned number) : number(number) {}
};

// The lanes that take part in a call.
struct Lanes {
  Party party;
  unsigned long long key;

  constexpr Lanes(Line line, Party party = Party::kActiveLanes) : party(party), key(line.number) {}

  template <class Mask>
  constexpr Lanes(Mask mask, unsigned line = __builtin_LINE())
      : party(Party::kNamedLanes), key(static_cast<LaneMask>(mask)) {
    if (sizeof mask >= sizeof(LaneMask)) return;
    key = static_cast<unsigned>(mask);
    // Code for 32 lanes means the whole warp by this.
    if (key == 0xFFFFFFFF) *this = {Line(line), Party::kWholeWarp};
  }
};

// What the lanes that took part have shown.
template <class T>
class Shown {
  static_assert(sizeof(T) <= 8, "a warp function takes a value of up to 8 bytes");

 public:
  Shown(Lanes lanes, T value, unsigned long long partners = 0) {
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    answer_ = meet(lanes.party, lanes.key, bits, partners);
  }

  LaneMask members() const { return static_cast<LaneMask>(answer_.tally); }

  // A GPU leaves the value of a lane that took no part undefined. Here it is zero.
  T of(int lane) const {
    T value;
    __builtin_memcpy(static_cast<void*>(&value), &answer_.values[lane], sizeof value);
    return value;
  }

  // The members whose value has the same bits as this lane's.
  LaneMask equals_of(int lane) const {
    LaneMask equals = 0;
    for (int other = 0; other < warpSize; ++other) {
      equals |= static_cast<LaneMask>(answer_.values[other] == answer_.values[lane]) << other;
    }
    return equals & members();
  }

  template <class Combine>
  T reduce(Combine combine) const {
    T total = of(__builtin_ctzll(members()));
    for (LaneMask rest = members(); (rest &= rest - 1) != 0;) {
      total = combine(total, of(__builtin_ctzll(rest)));
    }
    return total;
  }

 private:
  Answer answer_;
};

static inline LaneMask ballot(Lanes lanes, bool vote) {
  const Shown<bool> votes(lanes, vote);
  const LaneMask agreeing = votes.equals_of(own_lane());
  return vote ? agreeing : votes.members() & ~agreeing;
}

// A warp is cut into segments of `width` lanes. These give the lane that a shuffle partners.
static inline int lane_at(int index, int width) {
  return (own_lane() & ~(width - 1)) + (index & (width - 1));
}
static inline int lane_up(unsigned delta, int width) {
  const unsigned before = own_lane() & (width - 1);
  return delta <= before ? own_lane() - static_cast<int>(delta) : own_lane();
}
static inline int lane_down(unsigned delta, int width) {
  const unsigned after = ~own_lane() & (width - 1);
  return delta <= after ? own_lane() + static_cast<int>(delta) : own_lane();
}
// A lane may read an earlier segment, but not a later one.
static inline int lane_xor(int bits, int width) {
  const int lane = own_lane() ^ bits;
  return lane <= (own_lane() | (width - 1)) ? lane : own_lane();
}

static inline unsigned long long own_segment(int width) {
  return ~0ULL >> (-width & 63) << (lane_at(0, width) & 63);
}

// `partners` are the lanes that the call makes little sense without.
template <class T>
T shuffle(Lanes lanes, T value, int from, unsigned long long partners) {
  return Shown<T>(lanes, value, partners).of(from & (warpSize - 1));
}

}  // namespace scenario_runner

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the language chose these
// names, and the arguments are names and parameter lists.

// Defines a function of `lanes` in both forms: with a mask, and for the lanes that are active.
#define SCENARIO_RUNNER_WARP_FUNCTION(start, name, result, ...)                        \
  start name##_sync(scenario_runner::Lanes lanes, __VA_ARGS__) { return result; }      \
  start name(__VA_ARGS__,                                                              \
             scenario_runner::Lanes lanes = scenario_runner::Line(__builtin_LINE())) { \
    return result;                                                                     \
  }

#define SCENARIO_RUNNER_SHUFFLE(name, Offset, source, partners)                                 \
  SCENARIO_RUNNER_WARP_FUNCTION(                                                                \
      template <class T> T, name,                                                               \
      scenario_runner::shuffle(lanes, value, scenario_runner::source(offset, width), partners), \
      T value, Offset offset, int width = warpSize)

#define SCENARIO_RUNNER_REDUCE(name, combined)                                                \
  template <class T>                                                                          \
  T __reduce_##name##_sync(scenario_runner::Lanes lanes, T value) {                           \
    return scenario_runner::Shown<T>(lanes, value).reduce([](T a, T b) { return combined; }); \
  }

SCENARIO_RUNNER_SHUFFLE(__shfl, int, lane_at, 0)
SCENARIO_RUNNER_SHUFFLE(__shfl_up, unsigned, lane_up, scenario_runner::own_segment(width))
SCENARIO_RUNNER_SHUFFLE(__shfl_down, unsigned, lane_down, scenario_runner::own_segment(width))
SCENARIO_RUNNER_SHUFFLE(__shfl_xor, int, lane_xor, scenario_runner::own_segment(width))
SCENARIO_RUNNER_WARP_FUNCTION(static inline scenario_runner::LaneMask, __ballot,
                              scenario_runner::ballot(lanes, vote != 0), int vote)
SCENARIO_RUNNER_WARP_FUNCTION(static inline int, __any,
                              scenario_runner::ballot(lanes, vote != 0) != 0, int vote)
SCENARIO_RUNNER_WARP_FUNCTION(static inline int, __all,
                              scenario_runner::ballot(lanes, vote == 0) == 0, int vote)
SCENARIO_RUNNER_WARP_FUNCTION(
    template <class T> scenario_runner::LaneMask, __match_any,
    scenario_runner::Shown<T>(lanes, value).equals_of(scenario_runner::own_lane()), T value)
SCENARIO_RUNNER_REDUCE(add, (a + b))
SCENARIO_RUNNER_REDUCE(min, (b < a ? b : a))
SCENARIO_RUNNER_REDUCE(max, (b > a ? b : a))
SCENARIO_RUNNER_REDUCE(and, (a & b))
SCENARIO_RUNNER_REDUCE(or, (a | b))
SCENARIO_RUNNER_REDUCE(xor, (a ^ b))

#undef SCENARIO_RUNNER_REDUCE
#undef SCENARIO_RUNNER_SHUFFLE
#undef SCENARIO_RUNNER_WARP_FUNCTION

static inline void __syncwarp(scenario_runner::Lanes lanes = {
                                  scenario_runner::Line(__builtin_LINE()),
                                  scenario_runner::Party::kWholeWarp}) {
  scenario_runner::meet(lanes.party, lanes.key, 0);
}

static inline scenario_runner::LaneMask __activemask(
    scenario_runner::Lanes lanes = scenario_runner::Line(__builtin_LINE())) {
  return scenario_runner::ballot(lanes, true);
}

static inline unsigned __lane_id() { return scenario_runner::own_lane(); }
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
