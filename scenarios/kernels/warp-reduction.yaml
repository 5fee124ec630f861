description: Warps add up their values with shuffles, and the first warp of each block adds up the warps.
tags: [kernels]

params: {n: 10_000}
buffers:
  host: {size: 4 * n, memory: pinned}
  values: {size: 4 * n}
  total: {size: 8}
kernels:
  sum:
    code: |
      __device__ uint64_t warp_sum(uint64_t value) {
        for (int offset = warpSize / 2; offset > 0; offset /= 2) {
          value += __shfl_down_sync(0xffffffff, value, offset);
        }
        return value;
      }

      __global__ void sum(const uint32_t* values, int n, unsigned long long* total) {
        __shared__ uint64_t of_warp[32];
        const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
        uint64_t value = 0;
        for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) value += values[i];
        value = warp_sum(value);
        if (lane == 0) of_warp[warp] = value;
        __syncthreads();
        if (warp == 0) value = warp_sum(lane < blockDim.x / warpSize ? of_warp[lane] : 0);
        if (threadIdx.x == 0) atomicAdd(total, (unsigned long long)value);
      }

steps:
  - fill: {buffer: host, type: u32, value: element * element}
  - memcpy: {to: values, from: host}
  - memset: {buffer: total, value: 0}
  - launch: {kernel: sum, grid: 7, block: 256, args: [values, n, total]}
  - memcpy: {to: host, from: total, size: 8}
  - check: {buffer: host, type: u64, count: 1, equals: (n - 1) * n * (2 * n - 1) / 6}
