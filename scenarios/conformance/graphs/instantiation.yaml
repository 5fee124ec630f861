name: graph-instantiation
description: Each way to instantiate and launch a graph runs a copy of it, which later edits do not reach.
tags: [conformance, graphs, errors]

streams: [s]
buffers:
  word: {size: 4, memory: mapped}
kernels:
  bump: {builtin: bump, via: registered}

steps:
  - fill: {buffer: word, value: 0}
  - cuGraphCreate: [g, 0]
  - hipGraphInstantiateWithFlags: [nothing, g, 0]
  - hipGraphAddKernelNode: [first, g, [], 0, &bump {func: bump, gridDim: 1, blockDim: 1, kernelParams: [word]}]
  # CUDA has dropped the form with a log.
  - {hipGraphInstantiate: [logged, g, null, null, 0], when: backend == "cuda"}
  - {steps: [hipGraphInstantiate: [logged, g, culprit, log, 64], assert: culprit == null], when: backend != "cuda"}
  - cudaGraphInstantiate: [plain, g, 0]
  - cuGraphInstantiateWithFlags: [freeing, g, hipGraphInstantiateFlagAutoFreeOnLaunch]
  - hipGraphInstantiateWithParams: [uploaded, g, {flags: hipGraphInstantiateFlagUpload, uploadStream: s, result_out: {save: result}}]
  - assert: result == hipGraphInstantiateSuccess
  - hipGraphUpload: [plain, s]
  - hipGraphAddKernelNode: [second, g, [first], 1, *bump]
  - cuGraphDestroy: g

  - hipGraphLaunch: [nothing, s]
  - hipGraphLaunch: [logged, s]
  - cuGraphLaunch: [plain, s]
  - hipGraphLaunch: [uploaded, s]
  - sync: s
  - hipGraphLaunch_spt: [freeing, default]
  - sync: per_thread
  - check: {buffer: word, type: i32, equals: 4}
  - when: backend != "hip" or runtime_version >= 604
    steps:
      - hipGraphExecGetFlags: [freeing, flags]
      - assert: flags == hipGraphInstantiateFlagAutoFreeOnLaunch
      - {hipGraphExecGetFlags: [plain, null], expect: invalid_value}
  - cuGraphExecDestroy: plain

  - hipGraphCreate: [h, 0]
  - {hipGraphInstantiate: [null, h, null, null, 0], expect: invalid_value}
  - {hipGraphInstantiateWithFlags: [x, h, hipGraphInstantiateFlagUpload], expect: invalid_value}
  - {hipGraphInstantiateWithParams: [x, h, null], expect: invalid_value}
  - {hipGraphInstantiateWithParams: [x, h, {flags: 64, result_out: {save: result}}], expect: invalid_value}
  - assert: result == hipGraphInstantiateError
  - {hipGraphUpload: [null, s], expect: invalid_value}
