description: CUDA's driver has structs of its own for nodes, and CUDA tells more of an update that fails.
tags: [conformance, graphs, errors]
requires: backend != "hip"

streams: [s]
buffers:
  host: {size: 8, memory: pinned}
  dev: {size: 8}
kernels:
  set: {builtin: set}

steps:
  - hipCtxGetCurrent: context
  - cuGraphCreate: [g, 0]
  - cuGraphAddNode: [fills, g, [], 0, {type: CU_GRAPH_NODE_TYPE_MEMSET, memset: {dst: dev, value: 1, elementSize: 4, width: 2, height: 1, ctx: context}}]
  - cuGraphAddNode: [sets, g, [fills], [{type: CU_GRAPH_DEPENDENCY_TYPE_DEFAULT}], 1, {type: CU_GRAPH_NODE_TYPE_KERNEL, kernel: {func: set, gridDimX: 1, gridDimY: 1, gridDimZ: 1, blockDimX: 1, blockDimY: 1, blockDimZ: 1, kernelParams: [dev, 2, 1]}}]
  - cuGraphAddNode: [copies, g, [sets], 1, {type: CU_GRAPH_NODE_TYPE_MEMCPY, memcpy: {copyCtx: context, copyParams: {srcMemoryType: CU_MEMORYTYPE_DEVICE, srcDevice: dev, dstMemoryType: CU_MEMORYTYPE_HOST, dstHost: host, WidthInBytes: 8, Height: 1, Depth: 1}}}]
  - cuGraphNodeGetType: [sets, kind]
  - assert: kind == CU_GRAPH_NODE_TYPE_KERNEL
  - let: {count: 2}
  - cudaGraphGetEdges: [g, starts, ends, [{type: {save: edge}}, {}], count]
  - assert: count == 2 and starts(0) == fills and ends(1) == copies and edge == CU_GRAPH_DEPENDENCY_TYPE_DEFAULT
  - cuGraphInstantiateWithFlags: [x, g, 0]
  - cuGraphLaunch: [x, s]
  - sync: s
  - check: {buffer: host, type: i32, equals: 2 - element}
  - cuGraphExecKernelNodeSetParams: [x, sets, &sets_both {func: set, gridDimX: 2, gridDimY: 1, gridDimZ: 1, blockDimX: 1, blockDimY: 1, blockDimZ: 1, kernelParams: [dev, 3, 2]}]
  - cuGraphLaunch: [x, s]
  - sync: s
  - check: {buffer: host, type: i32, equals: 3}

  - {cuGraphExecKernelNodeSetParams: [x, fills, *sets_both], expect: invalid_value}
  - {cuGraphAddNode: [n, g, [], 0, {type: 99}], expect: invalid_value}
  - {cuGraphAddNode: [n, g, [], null, 0, {type: 99}], expect: invalid_value}

  # An update names the dependency that does not fit, which HIP has no place for.
  - hipGraphCreate: [old, 0]
  - hipGraphAddEmptyNode: [a, old, [], 0]
  - hipGraphAddEmptyNode: [b, old, [], 0]
  - hipGraphAddEmptyNode: [c, old, [a, b], 2]
  - hipGraphAddEmptyNode: [d, old, [a], 1]
  - hipGraphInstantiate: [y, old, null, null, 0]
  - hipGraphCreate: [new, 0]
  - hipGraphAddEmptyNode: [a, new, [], 0]
  - hipGraphAddEmptyNode: [b, new, [], 0]
  - hipGraphAddEmptyNode: [c, new, [a, b], 2]
  - hipGraphAddEmptyNode: [d, new, [b], 1]
  - {cudaGraphExecUpdate: [y, new, information], expect: graph_exec_update_failure}
  - assert: information.errorNode == c and information.errorFromNode == a

  # A node keeps the bits of its value that no element has room for.
  - hipGraphAddMemsetNode: [wide, new, [], 0, {dst: dev, value: 0x1ff, elementSize: 1, width: 4, height: 1}]
  - hipGraphMemsetNodeGetParams: [wide, p]
  - assert: p.value == 0x1ff
