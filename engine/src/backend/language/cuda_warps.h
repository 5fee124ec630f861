// The warp functions that take no mask, which CUDA refuses from sm_70 on. Some are still declared,
// so these have other names.
#define SCENARIO_RUNNER_SHUFFLE(name, Offset)                                           \
  template <class Value>                                                                \
  __device__ Value scenario_runner_##name(Value value, Offset offset, int width = 32) { \
    return __##name##_sync(__activemask(), value, offset, width);                       \
  }
SCENARIO_RUNNER_SHUFFLE(shfl, int)
SCENARIO_RUNNER_SHUFFLE(shfl_up, unsigned)
SCENARIO_RUNNER_SHUFFLE(shfl_down, unsigned)
SCENARIO_RUNNER_SHUFFLE(shfl_xor, int)
#undef SCENARIO_RUNNER_SHUFFLE

__device__ inline unsigned scenario_runner_ballot(int vote) {
  return __ballot_sync(__activemask(), vote);
}
__device__ inline int scenario_runner_any(int vote) { return __any_sync(__activemask(), vote); }
__device__ inline int scenario_runner_all(int vote) { return __all_sync(__activemask(), vote); }

__device__ inline unsigned scenario_runner_lane_id() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
}

#define __shfl scenario_runner_shfl
#define __shfl_up scenario_runner_shfl_up
#define __shfl_down scenario_runner_shfl_down
#define __shfl_xor scenario_runner_shfl_xor
#define __ballot scenario_runner_ballot
#define __any scenario_runner_any
#define __all scenario_runner_all
#define __lane_id scenario_runner_lane_id
