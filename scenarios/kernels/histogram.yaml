description: Each block counts bytes in shared memory, and adds its counts to the whole.
tags: [kernels]

params: {bins: 200, n: bins * bins}
buffers:
  host: {size: n, memory: pinned}
  bytes: {size: n}
  counts: {size: 4 * bins}
kernels:
  histogram:
    defines: {BINS: bins}
    code: |
      #include <cuda_runtime.h>
      #include <stdint.h>

      __global__ void histogram(const uint8_t* bytes, size_t n, uint32_t* counts) {
        __shared__ uint32_t own[BINS];
        for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) own[bin] = 0;
        __syncthreads();
        for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
          atomicAdd(&own[bytes[i]], 1u);
        }
        __syncthreads();
        for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) atomicAdd(&counts[bin], own[bin]);
      }

steps:
  # In a square, 2k + 1 cells have k as the larger of their row and their column.
  - fill: {buffer: host, value: "max(element / bins, element % bins)"}
  - memcpy: {to: bytes, from: host}
  - memset: {buffer: counts, value: 0}
  - launch: {kernel: histogram, grid: 9, block: 128, args: [bytes, n, counts]}
  - memcpy: {to: host, from: counts, size: 4 * bins}
  - check: {buffer: host, type: u32, count: bins, equals: 2 * element + 1}
