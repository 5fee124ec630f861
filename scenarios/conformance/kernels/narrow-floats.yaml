description: Half and bfloat16 round to the nearest even, and work the same through either vendor's header.
tags: [conformance, kernels]

matrix:
  float:
    - {name: half, type: f16}
    - {name: bfloat16, type: bf16}
params: {n: 8_192}
buffers:
  wide: {size: 4 * n, memory: pinned}
  narrow: {size: 2 * n, memory: pinned}
kernels:
  convert:
    defines: {IS_HALF: float.name == "half"}
    code: |
      #include <cuda_bf16.h>
      #include <cuda_fp16.h>
      #include <hip/hip_bf16.h>
      #include <hip/hip_bfloat16.h>
      #include <hip/hip_fp16.h>

      #if IS_HALF
      using Narrow = half;
      #define FROM_FLOAT __float2half
      #define TO_FLOAT __half2float
      #else
      using Narrow = __hip_bfloat16;
      #define FROM_FLOAT __float2bfloat16
      #define TO_FLOAT __bfloat162float
      #endif
      static_assert(sizeof(__nv_bfloat162) == 4 && sizeof(hip_bfloat16) == 2 && alignof(half2) == 4, "");

      __global__ void convert(float* wide, Narrow* narrow, Narrow factor) {
        __shared__ Narrow shown[128];
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        shown[threadIdx.x] = narrow[i] = FROM_FLOAT(wide[i]);
        __syncthreads();
        Narrow value = shown[threadIdx.x];
        value *= factor;
        wide[i] = TO_FLOAT(__hmax(-value, __hneg(value))) / TO_FLOAT(factor);
      }

routines:
  convert:
    params: [scale]
    steps:
      - fill: {buffer: wide, type: f32, value: (element - 4_000) * scale}
      - launch: {kernel: convert, grid: n / 128, block: 128, args: [wide, narrow, 2]}
      - sync_device
      - check: {buffer: narrow, type: "${float.type}", equals: (element - 4_000) * scale}
      - {read: {buffer: narrow + 2 * (n - 1), type: "${float.type}"}, save: last}
      - check: {buffer: wide + 4 * (n - 1), type: f32, equals: -last}

steps:
  # The first has many ties. The second reaches from the subnormals of a half into its normal numbers.
  - {use: convert, with: {scale: 1.5}}
  - {use: convert, with: {scale: 1.5 / 16_777_216}}
