description: A kernel that is written for HIP alone has its halves, groups and vector arithmetic with no header.
buffers: {out: {size: 16, memory: pinned}}
kernels:
  k:
    code: |
      __global__ void k(float4* out) {
        const half two = cooperative_groups::this_thread_block().size() + 1;
        *out = 2.0f * make_float4(1, 2, 3, 4) - -make_float4(0, 1, 2, 3) / 0.5f;
        *out -= float(two);
      }
steps:
  - launch: {kernel: k, args: [out]}
  - sync_device
  - check: {buffer: out, type: f32, equals: 4 * element}
