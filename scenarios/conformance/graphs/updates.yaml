name: graph-updates
description: An executable graph takes the parameters of a graph of the same shape, or says which node does not fit.
tags: [conformance, graphs, errors]

streams: [s]
buffers:
  dev: {size: 64}
  host: {size: 4, memory: pinned}

routines:
  run:
    params: [value]
    steps:
      - hipGraphLaunch: [x, s]
      - sync: s
      - check: {buffer: host, equals: value}

steps:
  - hipGraphCreate: [g, 0]
  - hipGraphAddMemsetNode: [fills, g, [], 0, {dst: dev, value: 1, elementSize: 1, width: 4, height: 1}]
  - hipGraphAddMemcpyNode1D: [copies, g, [fills], 1, host, dev, 4, hipMemcpyDeviceToHost]
  - hipGraphInstantiate: [x, g, null, null, 0]

  - hipGraphCreate: [h, 0]
  - hipGraphAddMemsetNode: [a, h, [], 0, {dst: dev + 8, value: 2, elementSize: 1, width: 4, height: 1}]
  - hipGraphAddMemcpyNode1D: [b, h, [a], 1, host, dev + 8, 4, hipMemcpyDeviceToHost]
  - hipGraphExecUpdate: [x, h, culprit, result]
  - assert: result == hipGraphExecUpdateSuccess and culprit == null
  - {use: run, with: {value: 2}}

  # A node keeps its first handle, and stays disabled.
  - hipGraphNodeSetEnabled: [x, fills, 0]
  - hipGraphMemsetNodeSetParams: [a, {dst: dev + 8, value: 3, elementSize: 1, width: 4, height: 1}]
  - cudaGraphExecUpdate: [x, h, information]
  - assert: information.result == cudaGraphExecUpdateSuccess
  - {use: run, with: {value: 2}}
  - hipGraphNodeSetEnabled: [x, fills, 1]
  - {use: run, with: {value: 3}}

  - hipGraphAddEmptyNode: [extra, h, [b], 1]
  - {hipGraphExecUpdate: [x, h, culprit, result], expect: graph_exec_update_failure}
  - assert: result == hipGraphExecUpdateErrorTopologyChanged and culprit == null
  # Now neither node depends on the other.
  - hipGraphDestroyNode: b
  - {hipGraphExecUpdate: [x, h, culprit, result], expect: graph_exec_update_failure}
  - {assert: result == hipGraphExecUpdateErrorTopologyChanged and culprit == extra, when: backend != "hip"}
  - {assert: result == hipGraphExecUpdateErrorNodeTypeChanged, when: backend == "hip"}
  - hipGraphAddDependencies: [h, [a], [extra], 1]
  - {hipGraphExecUpdate: [x, h, culprit, result], expect: graph_exec_update_failure}
  - assert: result == hipGraphExecUpdateErrorNodeTypeChanged and culprit == extra
  - hipGraphDestroyNode: extra
  - hipGraphAddMemcpyNode1D: [upward, h, [a], 1, dev, host, 4, hipMemcpyHostToDevice]
  - hipGraphMemsetNodeSetParams: [a, {dst: dev + 8, value: 4, elementSize: 1, width: 4, height: 1}]
  - {hipGraphExecUpdate: [x, h, culprit, result], expect: graph_exec_update_failure}
  - assert: result == hipGraphExecUpdateErrorParametersChanged and culprit == upward
  # An update that fails changes nothing on CUDA. HIP has changed the nodes before the one that does not fit.
  - {use: run, with: {value: 'if(backend == "hip", 4, 3)'}}
  - {hipGraphExecUpdate: [x, null, culprit, result], expect: invalid_value}

  # Nodes are paired by their edges, and not by their age.
  - hipGraphCreate: [k, 0]
  - hipGraphAddMemcpyNode1D: [older, k, [], 0, host, dev, 4, hipMemcpyDeviceToHost]
  - hipGraphAddMemsetNode: [newer, k, [], 0, {dst: dev, value: 5, elementSize: 1, width: 4, height: 1}]
  - hipGraphAddDependencies: [k, [newer], [older], 1]
  - hipGraphExecUpdate: [x, k, culprit, result]
  - {use: run, with: {value: 5}}
