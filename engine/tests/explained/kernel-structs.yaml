kernels:
  k:
    code: |
      struct Job { char tag; float* out; float2 scale[2]; bool is_last; };
      __global__ void k(Job, int) {}
buffers: {dev: {size: 16}}
steps:
  - let: {x: 0.5}
  - launch: {kernel: k, args: [[1, dev + 4, [[x, 2]], true], 3]}
  - hipModuleLaunchKernel: [k, 1, 1, 1, 1, 1, 1, 0, default, null, {packed: [{raw: [{hex: 2a00}, {padding: 6}, dev, {f16: x}, {padding: 22}]}, 3]}]
