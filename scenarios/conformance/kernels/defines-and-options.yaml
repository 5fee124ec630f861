description: Macros and compiler options reach a kernel, from the matrix too, and each choice is compiled for itself.
tags: [conformance, kernels]

matrix:
  variant:
    - {name: plain, options: [], extra: 0}
    - {name: extra, options: ["-DEXTRA=100"], extra: 100}
params: {width: 4}
buffers: {result: {size: 8, memory: pinned}}
kernels:
  shaped:
    # `T` and `value` are names in the compilers' own headers too.
    defines: {T: unsigned int, value: 2 * width, SCALE: 0.5f, MASK: 0x9e37_79b1, IS_SET: , TEXT: '"a b"'}
    options: "${variant.options}"
    code: |
      static_assert(sizeof(MASK) == 4 && MASK == 2654435761, "hex stays hex");
      #ifndef EXTRA
      #define EXTRA 0
      #endif
      __global__ void shaped(T* result) { *result = value * SCALE + 10 * IS_SET * sizeof TEXT + EXTRA; }
  newer:
    options: {hip: [-std=c++20, -ffast-math], cuda: [-std=c++20, --use_fast_math], cpu: [-std=c++20, -O1]}
    code: |
      __device__ consteval int seven() { return 7; }
      __global__ void newer(int* result) { constexpr int number = seven(); *result = number; }

steps:
  - launch: {kernel: shaped, args: [result]}
  - launch: {kernel: newer, args: [result + 4]}
  - sync_device
  - check: {buffer: result, type: u32, count: 1, equals: 44 + variant.extra}
  - check: {buffer: result + 4, type: i32, equals: 7}
