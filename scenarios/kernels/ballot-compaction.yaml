description: The multiples of 3 are packed in their order. A ballot tells each lane how many lanes before it keep theirs.
tags: [kernels]

params: {n: 5_000, kept: (n + 2) / 3}
buffers:
  host: {size: 4 * n, memory: pinned}
  values: {size: 4 * n}
  packed: {size: 4 * kept}
  count: {size: 4}
kernels:
  compact:
    code: |
      __global__ void compact(const int* values, int n, int* packed, int* count) {
        __shared__ int of_warp[32];
        const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
        int written = 0;
        for (int start = 0; start < n; start += blockDim.x) {
          const int i = start + threadIdx.x;
          const bool keeps = i < n && values[i] % 3 == 0;
          const uint64_t keepers = __ballot(keeps);
          if (lane == 0) of_warp[warp] = __popcll(keepers);
          __syncthreads();
          for (int other = 0; other < blockDim.x / warpSize; ++other) {
            if (other == warp && keeps) packed[written + __popcll(keepers & ((1ull << lane) - 1))] = values[i];
            written += of_warp[other];
          }
          __syncthreads();
        }
        if (threadIdx.x == 0) *count = written;
      }

steps:
  - fill: {buffer: host, type: i32, value: 7 * element}
  - memcpy: {to: values, from: host}
  - launch: {kernel: compact, block: 256, args: [values, n, packed, count]}
  - memcpy: {to: host, from: count, size: 4}
  - check: {buffer: host, type: i32, count: 1, equals: kept}
  - memcpy: {to: host, from: packed, size: 4 * kept}
  - check: {buffer: host, type: i32, count: kept, equals: 21 * element}
