description: Atomics hold across streams, arguments of every size arrive, and each load has its own globals.
streams:
  lanes: {count: 4}
buffers:
  words: {size: 24, memory: managed}
  reals: {size: 8, memory: managed}
  seen: {size: 4, memory: managed}
kernels:
  contend:
    code: |
      __global__ void contend(int* words, double* total) {
        const int index = blockIdx.x * blockDim.x + threadIdx.x;
        atomicAdd(words, 1);
        atomicSub(words + 1, -1);
        for (int old = 0, now; (now = atomicCAS(words + 2, old, old + 1)) != old;) old = now;
        atomicInc(reinterpret_cast<unsigned*>(words + 3), ~0U);
        atomicMax(words + 4, index);
        atomicOr(words + 5, 1 << index % 14);
        atomicAdd(total, 0.5);
      }
  mix:
    code: |
      #include <cuda_runtime.h>
      __constant__ float scale = 2;
      __global__ void mix(signed char a, double b, bool c, short d, float e, long long f, double* out) {
        const float2 pair = make_float2(sqrtf(e), scale);
        *out = a + b + c + min(d, 5) + pair.x * pair.y + f;
        printf("mixed %.1f\n", *out);
      }
  one: &counting
    entry: count
    code: |
      __device__ int launches = 10;
      __global__ void count(int* seen) { *seen = ++launches; }
  other: *counting
steps:
  - fill: {buffer: words, value: 0}
  - fill: {buffer: reals, value: 0}
  - repeat: {times: 4, index: lane}
    steps:
      - launch: {kernel: contend, grid: 64, block: 256, stream: lanes(lane), args: [words, reals]}
  - sync_device
  - check: {buffer: words, type: i32, equals: "if(element < 4, 65536, 16383)"}
  - check: {buffer: reals, type: f64, equals: 32768}

  - launch: {kernel: mix, args: [-3, 0.5, true, 300, 16, 5000000000, reals]}
  - sync_device
  - check: {buffer: reals, type: f64, equals: 5000000011.5}

  - launch: {kernel: one, args: [seen]}
  - launch: {kernel: one, args: [seen]}
  - sync_device
  - check: {buffer: seen, type: i32, equals: 12}
  - launch: {kernel: other, args: [seen]}
  - sync_device
  - check: {buffer: seen, type: i32, equals: 11}
