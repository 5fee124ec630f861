description: One block computes running totals, within each warp by shuffles and across warps in shared memory.
tags: [kernels]

params: {n: 3_000}
buffers:
  host: {size: 4 * n, memory: pinned}
  values: {size: 4 * n}
kernels:
  scan:
    code: |
      #include <hip/hip_runtime.h>
      #include <cstdint>

      __device__ std::int32_t warp_scan(std::int32_t value) {
        for (int offset = 1; offset < warpSize; offset *= 2) {
          const std::int32_t before = __shfl_up(value, offset);
          if (hipThreadIdx_x % warpSize >= offset) value += before;
        }
        return value;
      }

      __global__ void scan(std::int32_t* values, int n) {
        __shared__ std::int32_t of_warp[64];
        const int lane = hipThreadIdx_x % warpSize, warp = hipThreadIdx_x / warpSize, warps = hipBlockDim_x / warpSize;
        std::int32_t carried = 0;
        for (int start = 0; start < n; start += hipBlockDim_x) {
          const int i = start + hipThreadIdx_x;
          const std::int32_t value = warp_scan(i < n ? values[i] : 0);
          if (lane == warpSize - 1) of_warp[warp] = value;
          __syncthreads();
          if (warp == 0) of_warp[lane] = warp_scan(lane < warps ? of_warp[lane] : 0);
          __syncthreads();
          if (i < n) values[i] = carried + value + (warp > 0 ? of_warp[warp - 1] : 0);
          carried += of_warp[warps - 1];
          __syncthreads();
        }
      }

steps:
  - fill: {buffer: host, type: i32, value: element}
  - memcpy: {to: values, from: host}
  - launch: {kernel: scan, block: 512, args: [values, n]}
  - memcpy: {to: host, from: values}
  - check: {buffer: host, type: i32, equals: element * (element + 1) / 2}
