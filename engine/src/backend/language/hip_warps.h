// The warp functions that take a mask. HIP 6 lacks them, and HIP 7 refuses a mask of 32 bits.
// A wavefront runs in step, so the mask only chooses whose votes count.
#ifdef __HIPCC_RTC__

namespace scenario_runner {

// Code for 32 lanes means the whole warp by 0xffffffff.
template <class Bits>
__device__ unsigned long long ballot(Bits mask, bool vote) {
  const unsigned low = mask;
  return __ballot(vote) & (sizeof mask == 8 ? mask : low == ~0U ? ~0ULL : low);
}

__device__ inline void order_lanes() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

}  // namespace scenario_runner

#define SCENARIO_RUNNER_SHUFFLE(name, Bits, Offset)                                      \
  template <class Value>                                                                 \
  __device__ Value name##_sync(Bits, Value value, Offset offset, int width = warpSize) { \
    return name(value, offset, width);                                                   \
  }

#define SCENARIO_RUNNER_MASKED(Bits)                                        \
  SCENARIO_RUNNER_SHUFFLE(__shfl, Bits, int)                                \
  SCENARIO_RUNNER_SHUFFLE(__shfl_up, Bits, unsigned)                        \
  SCENARIO_RUNNER_SHUFFLE(__shfl_down, Bits, unsigned)                      \
  SCENARIO_RUNNER_SHUFFLE(__shfl_xor, Bits, int)                            \
  __device__ inline unsigned long long __ballot_sync(Bits mask, int vote) { \
    return scenario_runner::ballot(mask, vote);                             \
  }                                                                         \
  __device__ inline int __any_sync(Bits mask, int vote) {                   \
    return scenario_runner::ballot(mask, vote) != 0;                        \
  }                                                                         \
  __device__ inline int __all_sync(Bits mask, int vote) {                   \
    return scenario_runner::ballot(mask, !vote) == 0;                       \
  }                                                                         \
  __device__ inline void __syncwarp(Bits) { scenario_runner::order_lanes(); }

// These are chosen over HIP's own templates.
SCENARIO_RUNNER_MASKED(int)
SCENARIO_RUNNER_MASKED(unsigned)

#if HIP_VERSION_MAJOR < 7 && !defined(HIP_ENABLE_WARP_SYNC_BUILTINS)
SCENARIO_RUNNER_MASKED(long)
SCENARIO_RUNNER_MASKED(unsigned long)
SCENARIO_RUNNER_MASKED(long long)
SCENARIO_RUNNER_MASKED(unsigned long long)
#endif

// As templates, these give way to HIP's own.
template <class = void>
__device__ void __syncwarp() {
  scenario_runner::order_lanes();
}

template <class = void>
__device__ unsigned long long __activemask() {
  return __ballot(1);
}

#undef SCENARIO_RUNNER_MASKED
#undef SCENARIO_RUNNER_SHUFFLE

#endif
