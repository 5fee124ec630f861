description: A node that is changed while it is disabled stays so, and runs with its new parameters once it is enabled.
tags: [conformance, graphs]
known_failures:
  - when: backend == "hip" and runtime_version == 702
    verdict: fail
    reason: HIP 7.2 does not run the node once it is enabled

streams: [s]
buffers:
  word: {size: 4, memory: mapped}
kernels:
  set: {builtin: set, via: registered}

steps:
  - fill: {buffer: word, value: 0}
  - hipGraphCreate: [g, 0]
  - hipGraphAddKernelNode: [k, g, [], 0, {func: set, gridDim: 1, blockDim: 1, kernelParams: [word, 7, 1]}]
  - hipGraphInstantiate: [x, g, null, null, 0]
  - hipGraphNodeSetEnabled: [x, k, 0]
  - hipGraphExecKernelNodeSetParams: [x, k, {func: set, gridDim: 1, blockDim: 1, kernelParams: [word, 8, 1]}]
  - hipGraphNodeGetEnabled: [x, k, enabled]
  - assert: enabled == 0
  - hipGraphNodeSetEnabled: [x, k, 1]
  - hipGraphLaunch: [x, s]
  - sync: s
  - check: {buffer: word, type: i32, equals: 8}
