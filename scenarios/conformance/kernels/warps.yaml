description: Shuffles, ballots and votes give the same with and without a mask, in segments, in a branch and in a last warp that is not full.
tags: [conformance, kernels]

buffers: {wrong: {size: 4 * 144, memory: pinned}}
kernels:
  warps:
    code: |
      // Each thread notes the first line whose condition it finds false.
      #define EXPECT(condition) if (!(condition) && *wrong == 0) *wrong = __LINE__

      // These stand above the branches that come before their calls.
      __device__ int count_by_shuffles(int count) {
        for (int offset = 8; offset > 0; offset /= 2) count += __shfl_xor(count, offset);
        return count;
      }
      __device__ int count_by_ballot() { return __popcll(__ballot_sync(0xffffffff, 1)); }

      __global__ void warps(int* wrong) {
        const int thread = threadIdx.y * blockDim.x + threadIdx.x, lane = thread % warpSize, first = thread - lane;
        const int lanes = min(int(blockDim.x * blockDim.y) - first, int(warpSize));
        const uint64_t all = ~0ull >> (64 - lanes), odd = all & 0xaaaaaaaaaaaaaaaa;
        wrong += thread;
        EXPECT(__lane_id() == lane);
        EXPECT(__activemask() == all);

        EXPECT(__shfl(thread, 3) == first + 3);
        EXPECT(__shfl(thread + 0.5f, 11, 8) == thread / 8 * 8 + 3.5f);
        EXPECT(__shfl_up(thread, 2) == (lane < 2 ? thread : thread - 2));
        EXPECT(__shfl_down(thread, 3, 8) == (lane % 8 > 4 ? thread : thread + 3));
        EXPECT(__shfl_xor(thread, 5) == (thread ^ 5));
        EXPECT(__shfl_xor(thread, 8, 8) == (lane & 8 ? thread - 8 : thread));
        EXPECT(__ballot(lane % 2) == odd);
        EXPECT(__any(lane == 9) + 2 * __any(0) + 4 * __all(lane < 64) + 8 * __all(lane != 9) == 5);

        // A mask may have 32 bits or 64.
        EXPECT(__shfl_sync(0xffffffff, thread / 3.0, 3) == (first + 3) / 3.0);
        EXPECT(__shfl_up_sync(all, (long long)thread << 40, 2, 4) >> 40 == (lane % 4 < 2 ? thread : thread - 2));
        EXPECT(__shfl_down_sync(-1, thread, 1, 16) == (lane % 16 == 15 ? thread : thread + 1));
        EXPECT(__shfl_xor_sync(__activemask(), thread, 1) == (thread ^ 1));
        EXPECT(__ballot_sync(0xffffffff, lane % 2) == odd);
        EXPECT(__any_sync(all, lane == 9) && !__all_sync(all, lane != 9));
        if (lane < 8) {
          EXPECT(__ballot_sync(0xff, lane > 1) == 0xfc);
          EXPECT(__all_sync(0xff, lane < 8) && !__any_sync(0xff, lane >= 8));
        }
        __syncwarp();
        if (lane % 2 == 1) {
          EXPECT(__ballot(1) == odd);
          EXPECT(__shfl_sync(odd, thread, 5) == first + 5);
        }
        __syncwarp();

        if (lane % 2 == 1) EXPECT(__activemask() == odd);
        EXPECT(count_by_shuffles(1) == 16);
        if (lane % 2 == 1) EXPECT(__activemask() == odd);
        EXPECT(count_by_ballot() == lanes);

        __shared__ int shown[144];
        shown[thread] = thread;
        __syncwarp(all);
        EXPECT(shown[thread ^ 1] == (thread ^ 1));
      }

steps:
  - fill: {buffer: wrong, value: 0}
  - launch: {kernel: warps, block: [24, 6], args: [wrong]}
  - sync_device
  - check: {buffer: wrong, type: i32, equals: 0}
