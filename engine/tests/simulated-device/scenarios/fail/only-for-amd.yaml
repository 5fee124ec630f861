description: Neither kernel can run on the host, and only the launch of one is an error.
matrix:
  launched: [nothing, intrinsic, managed]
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
  - fill: {buffer: out, value: 0}
  - {launch: {kernel: intrinsic, args: [out]}, when: launched == "intrinsic"}
  - {launch: {kernel: managed, args: [out]}, when: launched == "managed"}
  - sync_device
  - check: {buffer: out, type: i32, equals: 0}
