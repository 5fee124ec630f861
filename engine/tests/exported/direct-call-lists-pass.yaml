description: Lists, arrays of handles, text and pitched memory pass from one direct call to the next.
handles: {many: {kind: graph_node, count: 1100}}
buffers: {host: {size: 128, memory: pinned}}
steps:
  - hipGraphCreate: [g, 0]
  - {repeat: {times: 1100, index: i}, steps: [hipGraphAddEmptyNode: [many(i), g, [], 0]]}
  - hipGraphAddEmptyNode: [last(3), g, [many(1099), many(7)], 2]
  - hipGraphAddEmptyNode: [after_some, g, many, 5]
  - let: {count: 2}
  - hipGraphNodeGetDependencies: [last(3), [first, second], count]
  - assert: [first == many(1099), second == many(7), last(2) == null]
  - let: {count: 8}
  - hipGraphNodeGetDependencies: [after_some, found, count]
  - assert: [count == 5, found(4) == many(4), found(5) == null]
  - hipGraphDestroy: g

  - hipGetDeviceProperties: [properties, 0]
  - hipDeviceGetName: [name, 256, 0]
  - {hipGetErrorName: not_ready, save: status}
  - assert: [name == properties.name, name != status, properties.maxThreadsDim(0) == 1024]
  - print: "${name} ${status}"

  - hipMalloc3D: [block, [16, 4, 2]]
  - assert: len(block.ptr) == 8 * block.pitch
  - hipMemset3D: [block, 5, [16, 4, 2]]
  - hipMemcpy3D: [{srcPtr: block, dstPtr: {ptr: host, pitch: 16, ysize: 4}, extent: [16, 4, 2], kind: hipMemcpyDeviceToHost}]
  - check: {buffer: host, equals: 5}
  - free: block.ptr

  # The headers have templates of these names, which a bare null must not pick.
  - {hipOccupancyMaxActiveBlocksPerMultiprocessor: [blocks, null, 64, 0], expect: error}
  - {hipGetSymbolSize: [size, null], expect: error}
