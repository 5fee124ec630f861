description: A kernel takes 16-bit floats by value and in a struct, and rounds its results as the host does.
tags: [conformance, kernels]

buffers:
  dev: {size: 8KiB}
  host: {size: 8KiB, memory: pinned}
kernels:
  scale:
    code: |
      #include <hip/hip_bf16.h>
      #include <hip/hip_fp16.h>
      struct Offsets { __half half; __hip_bfloat16 brain; };
      extern "C" __global__ void scale(__half* halves, __hip_bfloat16* brains, __half a, __hip_bfloat16 b, Offsets plus) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        halves[i] = __float2half(__half2float(a) * __half2float(halves[i]) + __half2float(plus.half));
        brains[i] = __float2bfloat16(__bfloat162float(b) * __bfloat162float(brains[i]) + __bfloat162float(plus.brain));
      }

steps:
  - fill: {buffer: host, type: f16, count: 2048, value: element}
  - fill: {buffer: host + 4KiB, type: bf16, value: element % 256}
  - memcpy: {to: dev, from: host}
  # A float holds each result exactly, and many of them are ties in 16 bits.
  - launch: {kernel: scale, grid: 8, block: 256, args: [dev, dev + 4KiB, 1.5, -2.5, [0.25, 3]]}
  - memcpy: {to: host, from: dev}
  - check: {buffer: host, type: f16, count: 2048, equals: 1.5 * element + 0.25}
  - check: {buffer: host + 4KiB, type: bf16, equals: 3 - 2.5 * (element % 256)}
