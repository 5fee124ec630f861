streams: [s]
buffers: {dev: {size: 1KiB}}
kernels: {set: {builtin: set, via: registered}}
steps:
  - hipGraphCreate: [g, 0]
  - hipGraphAddKernelNode: [nodes(0), g, [], 0, {func: set, gridDim: 1, blockDim: 256, kernelParams: [dev, 7, 256]}]
  - hipGraphAddEmptyNode: [last, g, [nodes(0)], 1]
  - let: {count: 2}
  - hipGraphGetNodes: [g, found, count]
  - hipDeviceGetName: [name, 256, 0]
  - {hipGetErrorName: not_ready, save: text}
  - hipMalloc3D: [block, [16, 4, 2]]
  - hipModuleLaunchKernel: [set, 1, 1, 1, 256, 1, 1, 0, s, [dev, 7, 256], null]
  - hipStreamQuery_spt: default
