description: A kernel may declare fixed-width integers and warp functions for itself, and still use those that it leaves out.
tags: [conformance, kernels]

buffers: {result: {size: 8, memory: pinned}}
kernels:
  own:
    code: |
      // Whichever of these a compiler has, the other one differs from it.
      typedef unsigned long uint64_t;
      using int64_t = long long;
      typedef char int8_t;
      #ifdef __CUDACC_RTC__
      typedef unsigned uint32_t;
      #endif
      #ifndef __CUDACC_RTC__
      __device__ inline int __any_sync(unsigned, int vote) { return __any(vote); }
      #endif

      __global__ void own(int64_t* result, uint32_t a, uint16_t b) {
        *result = uint64_t(a) * b + int8_t(__any_sync(0xffffffff, 1));
      }

steps:
  - launch: {kernel: own, args: [result, 1000, 7]}
  - sync_device
  - check: {buffer: result, type: i64, equals: 7001}
