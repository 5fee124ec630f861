description: Neither kernel can run on the host, and only the launch of one is an error.
matrix:
  launched: [nothing, intrinsic, managed]
gates: [busy]
streams: [s]
buffers:
  out: {size: 4, memory: pinned}
kernels:
  intrinsic:
    code: |
      __global__ void intrinsic(int* out) {
        *out = __builtin_amdgcn_readfirstlane(1);
      }
  managed:
    code: |
      __attribute__((managed)) __device__ int everywhere = 1;
      __global__ void managed(int* out) { *out = everywhere; }

steps:
  # A launch is refused when it is made, and not when its turn comes.
  - hold: {gate: busy, stream: s}
  - {launch: {kernel: intrinsic, stream: s, args: [out]}, when: launched == "intrinsic"}
  - {launch: {kernel: managed, stream: s, args: [out]}, when: launched == "managed"}
  - fill: {buffer: out, value: 0}
  - release: busy
  - sync: s
  - check: {buffer: out, type: i32, equals: 0}
