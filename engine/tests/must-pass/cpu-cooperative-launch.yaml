description: The blocks of a cooperative launch run at once, in a graph too, and a block that has returned holds up no other.
streams: [s]
buffers: {counts: {size: 16, memory: pinned}}
kernels:
  meet:
    via: registered
    code: |
      #include <cooperative_groups.h>
      __global__ void meet(int* counts) {
        if (blockIdx.x == 1) return;
        atomicAdd(&counts[0], 1);
        cooperative_groups::this_grid().sync();
        atomicAdd(&counts[1], counts[0]);
        // A barrier of the kernel's own making.
        __syncthreads();
        if (threadIdx.x != 0) return;
        atomicAdd(&counts[2], 1);
        while (atomicAdd(&counts[2], 0) < 3) __nanosleep(1000);
        atomicAdd(&counts[3], counts[1]);
      }
routines:
  has_met:
    - sync: s
    - check: {buffer: counts + 12, type: i32, equals: 3 * 120 * 120}
    - fill: {buffer: counts, value: 0}
steps:
  - fill: {buffer: counts, value: 0}
  - hipLaunchCooperativeKernel: [meet, 4, 40, [counts], 0, s]
  - use: has_met

  - hipStreamBeginCapture: [s, hipStreamCaptureModeGlobal]
  - hipLaunchCooperativeKernel: [meet, 4, 40, [counts], 0, s]
  - hipStreamEndCapture: [s, captured]
  - hipGraphInstantiateWithFlags: [first, captured, 0]
  - hipGraphLaunch: [first, s]
  - use: has_met

  - hipGraphCreate: [built, 0]
  - hipGraphAddKernelNode: [node, built, [], 0, {func: meet, gridDim: 4, blockDim: 40, kernelParams: [counts]}]
  - hipGraphKernelNodeSetAttribute: [node, hipKernelNodeAttributeCooperative, {cooperative: 1}]
  - hipGraphInstantiateWithFlags: [second, built, 0]
  - hipGraphLaunch: [second, s]
  - use: has_met
