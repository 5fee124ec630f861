description: One function adds a node of any type, and one changes it.
tags: [conformance, graphs, errors]

counters: [calls]
streams: [s]
events: [before, after]
buffers:
  host: {size: 8, memory: pinned}
  dev: {size: 8}
kernels:
  bump: {builtin: bump, via: registered}

steps:
  - hipGraphCreate: [inner, 0]
  - hipGraphAddNode: [n, inner, [], 0, {type: hipGraphNodeTypeHost, host: {fn: {steps: [increment: calls]}}}]
  - hipGraphCreate: [g, 0]
  - hipGraphAddNode: [waits, g, [], 0, {type: hipGraphNodeTypeWaitEvent, eventWait: {event: before}}]
  - hipGraphAddNode: [fills, g, [waits], 1, {type: hipGraphNodeTypeMemset, memset: {dst: dev, value: 1, elementSize: 4, width: 2, height: 1}}]
  - hipGraphAddNode: [bumps, g, [fills], 1, {type: hipGraphNodeTypeKernel, kernel: {func: bump, gridDim: 1, blockDim: 1, kernelParams: [dev + 4]}}]
  - hipGraphAddNode: [copies, g, [bumps], 1, {type: hipGraphNodeTypeMemcpy, memcpy: {copyParams: {srcPtr: {ptr: dev, pitch: 8, xsize: 8, ysize: 1}, dstPtr: {ptr: host, pitch: 8, xsize: 8, ysize: 1}, extent: [8, 1, 1], kind: hipMemcpyDeviceToHost}}}]
  - cudaGraphAddNode: [child, g, [copies], null, 1, {type: hipGraphNodeTypeGraph, graph: {graph: inner}}]
  - hipGraphAddNode: [records, g, [child], 1, {type: hipGraphNodeTypeEventRecord, eventRecord: {event: after}}]
  - hipGraphInstantiate: [x, g, null, null, 0]
  - hipGraphLaunch: [x, s]
  - sync: after
  - check: {buffer: host, type: i32, equals: 1 + element}
  - assert: calls == 1
  - hipGraphExecNodeSetParams: [x, fills, {type: hipGraphNodeTypeMemset, memset: {dst: dev, value: 5, elementSize: 4, width: 2, height: 1}}]
  - hipGraphLaunch: [x, s]
  - sync: s
  - check: {buffer: host, type: i32, equals: 5 + element}
  - when: backend != "hip" or runtime_version >= 604
    steps:
      - hipGraphNodeSetParams: [fills, {type: hipGraphNodeTypeMemset, memset: {dst: dev, value: 7, elementSize: 4, width: 2, height: 1}}]
      - hipGraphMemsetNodeGetParams: [fills, p]
      - assert: p.value == 7
      - {hipGraphNodeSetParams: [fills, null], expect: invalid_value}

  - hipGraphCreate: [h, 0]
  - hipGraphAddNode: [allocates, h, [], 0, {type: hipGraphNodeTypeMemAlloc, alloc: {poolProps: {allocType: hipMemAllocationTypePinned, location: {type: hipMemLocationTypeDevice}}, bytesize: 64, dptr: {save: brief}}}]
  - hipGraphAddNode: [frees, h, [allocates], 1, {type: hipGraphNodeTypeMemFree, free: {dptr: brief}}]
  - hipGraphMemFreeNodeGetParams: [frees, freed]
  - assert: freed == brief and brief != null

  - {hipGraphAddNode: [n, h, [], 0, null], expect: invalid_value}
  - {hipGraphAddNode: [n, h, [], 0, {type: 99}], expect: invalid_value}
  - {hipGraphExecNodeSetParams: [x, fills, null], expect: invalid_value}
