description: A kernel node keeps its arguments and attributes, and can be changed in its graph or in an executable graph.
tags: [conformance, graphs, errors]

streams: [s]
buffers:
  words: {size: 16, memory: mapped}
kernels:
  set: {builtin: set, via: registered}
  bump: {builtin: bump, via: registered}
  loaded: {builtin: set}

routines:
  run:
    params: [graph, value, count]
    steps:
      - fill: {buffer: words, value: 0}
      - hipGraphLaunch: [graph, s]
      - sync: s
      - check: {buffer: words, type: i32, equals: "if(element < count, value, 0)"}

steps:
  - hipGraphCreate: [g, 0]
  - hipGraphAddKernelNode: [k, g, [], 0, {func: set, gridDim: 1, blockDim: 2, kernelParams: [words, 7, 4]}]
  - hipGraphAddEmptyNode: [empty, g, [k], 1]
  - hipGraphKernelNodeGetParams: [k, p]
  - assert: p.func == set and p.gridDim.x == 1 and p.blockDim.x == 2 and p.blockDim.z == 1
  - hipGraphInstantiate: [x, g, null, null, 0]
  - hipGraphExecKernelNodeSetParams: [x, k, {from: p, gridDim: 2}]
  - {use: run, with: {graph: x, value: 7, count: 4}}
  - hipGraphKernelNodeSetParams: [k, {func: set, gridDim: 1, blockDim: 4, kernelParams: [words, 8, 3]}]
  - {use: run, with: {graph: x, value: 7, count: 4}}
  - hipGraphInstantiate: [y, g, null, null, 0]
  - {use: run, with: {graph: y, value: 8, count: 3}}

  - hipGraphExecKernelNodeSetParams: [x, k, &bump {func: bump, gridDim: 1, blockDim: 1, kernelParams: [words]}]
  - hipGraphNodeSetEnabled: [x, k, 0]
  - hipGraphNodeGetEnabled: [x, k, enabled]
  - assert: enabled == 0
  - {use: run, with: {graph: x, value: 0, count: 0}}
  - hipGraphNodeSetEnabled: [x, k, 1]
  - {use: run, with: {graph: x, value: 1, count: 1}}
  - {hipGraphNodeSetEnabled: [x, empty, 0], expect: invalid_value}
  - {hipGraphNodeGetEnabled: [x, empty, enabled], expect: invalid_value}

  # CUDA's runtime takes only a registered kernel. Its driver takes a module's.
  - hipGraphCreate: [h, 0]
  - hipGraphAddKernelNode: [other, h, [], 0, {func: loaded, gridDim: 1, blockDim: 4, kernelParams: [words, 9, 2]}]
    expect: {cuda: invalid_handle}
  - hipGraphInstantiate: [z, h, null, null, 0]
  - {use: run, with: {graph: z, value: 9, count: 2}, when: backend != "cuda"}

  - hipGraphAddKernelNode: [twin, g, [empty], 1, *bump]
  - hipGraphKernelNodeSetAttribute: [k, hipKernelNodeAttributeCooperative, {cooperative: 1}]
  - hipGraphKernelNodeGetAttribute: [k, hipKernelNodeAttributeCooperative, value]
  - assert: value.cooperative == 1
  - hipGraphKernelNodeCopyAttributes: [k, twin]
  - hipGraphKernelNodeGetAttribute: [twin, hipKernelNodeAttributeCooperative, value]
  - assert: value.cooperative == 1
  - {hipGraphKernelNodeSetAttribute: [k, hipKernelNodeAttributePriority, {priority: -1}], expect: {hip: invalid_value}}
  - {hipGraphKernelNodeGetAttribute: [k, hipKernelNodeAttributePriority, value], expect: {hip: invalid_value}}
  - {assert: value.priority == -1, when: backend != "hip"}
  - {hipGraphKernelNodeSetAttribute: [k, hipKernelNodeAttributeAccessPolicyWindow, {accessPolicyWindow: {hitRatio: 2}}], expect: invalid_value}
  - {hipGraphKernelNodeGetAttribute: [k, 99, value], expect: invalid_value}
  - {hipGraphKernelNodeGetAttribute: [empty, hipKernelNodeAttributePriority, value], expect: invalid_value}
  - {hipGraphKernelNodeCopyAttributes: [k, null], expect: invalid_value}

  - {hipGraphAddKernelNode: [n, h, [], 0, null], expect: invalid_value}
  - {hipGraphAddKernelNode: [n, h, [], 0, {gridDim: 1, blockDim: 1}], expect: {hip: invalid_value, otherwise: invalid_device_function}}
  - {hipGraphAddKernelNode: [n, h, [], 0, {func: bump, gridDim: 1, blockDim: 2048, kernelParams: [words]}], expect: {hip7: invalid_configuration, otherwise: invalid_value}}
  - {hipGraphAddKernelNode: [n, h, [], 0, {func: bump, gridDim: 1, blockDim: 1}], expect: invalid_value}
  - {hipGraphKernelNodeGetParams: [empty, p], expect: invalid_value}
  - {hipGraphKernelNodeSetParams: [empty, *bump], expect: invalid_value}
  # HIP 6.3 crashes here.
  - {hipGraphExecKernelNodeSetParams: [x, empty, *bump], expect: invalid_value, when: backend != "hip" or runtime_version >= 604}
  - {hipGraphExecKernelNodeSetParams: [x, twin, *bump], expect: invalid_value}
