description: A graph that is built node by node runs a kernel, and then the copy that depends on it.
tags: [graphs]

streams: [s]
buffers: {dev: {size: 1KiB}, host: {size: 1KiB, memory: pinned}}
kernels: {set: {builtin: set, via: registered}}

steps:
  - hipGraphCreate: [g, 0]
  - hipGraphAddKernelNode: [write, g, [], 0, {func: set, gridDim: 1, blockDim: 256, kernelParams: [dev, 7, 256]}]
  - hipGraphAddMemcpyNode1D: [copy, g, [write], 1, host, dev, 1KiB, hipMemcpyDeviceToHost]
  - hipGraphInstantiate: [x, g, null, null, 0]
  - hipGraphLaunch: [x, s]
  - sync: s
  - check: {buffer: host, type: i32, equals: 7}
  - {hipGraphAddEmptyNode: [null, g, [], 0], expect: invalid_value}
  - hipGetDeviceProperties: [properties, 0]
  - assert: properties.warpSize >= 32 and write != copy
