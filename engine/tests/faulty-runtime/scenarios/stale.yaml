description: A kernel node's new arguments take effect in a graph that has been launched.
streams: [s]
buffers: {word: {size: 4, memory: mapped}}
kernels: {set: {builtin: set, via: registered}}
steps:
  - hipGraphCreate: [g, 0]
  - hipGraphAddKernelNode: [node, g, [], 0, {func: set, gridDim: 1, blockDim: 1, kernelParams: [word, 1, 1]}]
  - hipGraphInstantiateWithFlags: [x, g, 0]
  - hipGraphExecKernelNodeSetParams: [x, node, {func: set, gridDim: 1, blockDim: 1, kernelParams: [word, 2, 1]}]
  - hipGraphLaunch: [x, s]
  - sync: s
  - check: {buffer: word, type: i32, equals: 2}
  - hipGraphExecKernelNodeSetParams: [x, node, {func: set, gridDim: 1, blockDim: 1, kernelParams: [word, 3, 1]}]
  - hipGraphLaunch: [x, s]
  - sync: s
  - check: {buffer: word, type: i32, equals: 3}
