# https://github.com/ROCm/rocm-systems/issues/11359
description: A disabled graph node still orders its neighbours, as an empty node does.
tags: [bugs, graphs]
known_failures:
  - {when: backend == "hip" and runtime_version == 702, verdict: fail, reason: HIP drops the edges of a disabled node}
params: {chains: 2}
matrix: {middle: [kernel, memcpy]}
env: {DEBUG_HIP_GRAPH_CLASSIC_PATH: 1, DEBUG_HIP_GRAPH_SEGMENT_SCHEDULING: 0, GPU_MAX_HW_QUEUES: 8}

streams: [s]
buffers: {data: {size: 4 * chains}, seen: {size: 4 * chains}, junk: {size: 64}, host: {size: 4 * chains, memory: pinned}}
kernels:
  delay: {builtin: delay, via: registered}
  set: {builtin: set, via: registered}
  empty: {builtin: empty, via: registered}

steps:
  - memset: {buffer: data, value: 0}
  - sync_device
  - hipGraphCreate: [g, 0]
  # Each chain is slow -> write -> middle -> read, and another root also leads to read.
  - repeat: {times: chains, index: i}
    steps:
      - hipGraphAddKernelNode: [side, g, [], 0, {func: empty, gridDim: 1, blockDim: 1}]
      - hipGraphAddKernelNode: [slow, g, [], 0, {func: delay, gridDim: 1, blockDim: 1, kernelParams: [100ms]}]
      - hipGraphAddKernelNode: [write, g, [slow], 1, {func: set, gridDim: 1, blockDim: 1, kernelParams: [data + 4 * i, 1, 1]}]
      - when: middle == "kernel"
        hipGraphAddKernelNode: [middles(i), g, [write], 1, {func: empty, gridDim: 1, blockDim: 1}]
      - when: middle == "memcpy"
        hipGraphAddMemcpyNode1D: [middles(i), g, [write], 1, junk + 32, junk, 4, hipMemcpyDeviceToDevice]
      - hipGraphAddMemcpyNode1D: [read, g, [side, middles(i)], 2, seen + 4 * i, data + 4 * i, 4, hipMemcpyDeviceToDevice]
  - instantiate: {name: x, graph: g}
  - {repeat: {times: chains, index: i}, steps: [hipGraphNodeSetEnabled: [x, middles(i), 0]]}
  - launch_graph: {graph: x, stream: s}
  - sync: s
  - memcpy: {to: host, from: seen}
  - check: {buffer: host, type: i32, equals: 1}
