description: A child node holds its own copy of a graph, which runs between the node's neighbours.
tags: [conformance, graphs, errors]

streams: [s]
buffers:
  dev: {size: 4}
  host: {size: 4, memory: pinned}
kernels:
  set: {builtin: set, via: registered}
  bump: {builtin: bump, via: registered}

routines:
  run:
    params: [graph, value]
    steps:
      - hipGraphLaunch: [graph, s]
      - sync: s
      - check: {buffer: host, type: i32, equals: value}

steps:
  - hipGraphCreate: [inner, 0]
  - hipGraphAddKernelNode: [original, inner, [], 0, &bump {func: bump, gridDim: 1, blockDim: 1, kernelParams: [dev]}]
  - hipGraphCreate: [g, 0]
  - hipGraphAddKernelNode: [first, g, [], 0, {func: set, gridDim: 1, blockDim: 1, kernelParams: [dev, 10, 1]}]
  - hipGraphAddChildGraphNode: [child, g, [first], 1, inner]
  - hipGraphAddMemcpyNode1D: [last, g, [child], 1, host, dev, 4, hipMemcpyDeviceToHost]
  - hipGraphKernelNodeSetParams: [original, {func: set, gridDim: 1, blockDim: 1, kernelParams: [dev, 20, 1]}]
  - hipGraphInstantiate: [x, g, null, null, 0]
  - {use: run, with: {graph: x, value: 11}}
  - hipGraphExecChildGraphNodeSetParams: [x, child, inner]
  - {use: run, with: {graph: x, value: 20}}

  # The copy can be edited in its place. On CUDA its nodes also name those of an executable graph.
  - hipGraphChildGraphNodeGetGraph: [child, held]
  - assert: held != inner
  - let: {count: 1}
  - hipGraphGetNodes: [held, nodes, count]
  - hipGraphAddKernelNode: [again, held, nodes, 1, *bump]
  - hipGraphInstantiate: [y, g, null, null, 0]
  - {use: run, with: {graph: y, value: 12}}
  - hipGraphExecKernelNodeSetParams: [y, again, {func: set, gridDim: 1, blockDim: 1, kernelParams: [dev, 30, 1]}]
    expect: {hip: invalid_value}
  - {use: run, with: {graph: y, value: 30}, when: backend != "hip"}

  - {hipGraphExecChildGraphNodeSetParams: [y, child, inner], expect: {hip: unknown, otherwise: graph_exec_update_failure}}
  - {hipGraphExecKernelNodeSetParams: [y, original, *bump], expect: invalid_value}
  - {hipGraphAddChildGraphNode: [n, g, [], 0, null], expect: invalid_value}
  - {hipGraphChildGraphNodeGetGraph: [child, null], expect: invalid_value}
  - {hipGraphInstantiate: [z, held, null, null, 0], expect: not_supported, when: backend != "hip"}
  - {hipGraphDestroy: held, expect: invalid_value, when: backend != "hip"}

  # On CUDA a node that has been destroyed still counts when a child's nodes are paired.
  - hipGraphCreate: [edited, 0]
  - hipGraphAddEmptyNode: [gone, edited, [], 0]
  - hipGraphDestroyNode: gone
  - hipGraphAddKernelNode: [n, edited, [], 0, *bump]
  - {hipGraphExecChildGraphNodeSetParams: [x, child, edited], expect: graph_exec_update_failure, when: backend != "hip"}
