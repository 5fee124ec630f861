description: Nodes copy to and from a `__device__` variable, and can be changed.
tags: [conformance, graphs, errors]

streams: [s]
buffers:
  source: {size: 16, memory: pinned}
  host: {size: 16, memory: pinned}
kernels:
  k: {code: "__device__ int table[4]; __global__ void k() { table[0]++; }", via: registered}

steps:
  - fill: {buffer: source, type: i32, value: element + 1}
  - fill: {buffer: host, value: 0}
  - hipGraphCreate: [g, 0]
  - hipGraphAddMemcpyNodeToSymbol: [store, g, [], 0, k.table, source, 4, 0, hipMemcpyHostToDevice]
  - hipGraphAddMemcpyNodeFromSymbol: [load, g, [store], 1, host, k.table, 4, 0, hipMemcpyDeviceToHost]
  - hipGraphMemcpyNodeSetParamsToSymbol: [store, k.table, source, 16, 0, hipMemcpyHostToDevice]
  - hipGraphMemcpyNodeSetParamsFromSymbol: [load, host, k.table, 8, 8, hipMemcpyDeviceToHost]
  - hipGraphInstantiate: [x, g, null, null, 0]
  - hipGraphLaunch: [x, s]
  - sync: s
  - check: {buffer: host, type: i32, equals: "if(element < 2, element + 3, 0)"}
  - hipGraphExecMemcpyNodeSetParamsToSymbol: [x, store, k.table, source + 12, 4, 0, hipMemcpyHostToDevice]
  - hipGraphExecMemcpyNodeSetParamsFromSymbol: [x, load, host, k.table, 16, 0, hipMemcpyDeviceToHost]
  - hipGraphLaunch: [x, s]
  - sync: s
  - check: {buffer: host, type: i32, equals: "if(element == 0, 4, element + 1)"}

  - {hipGraphAddMemcpyNodeToSymbol: [n, g, [], 0, k.table, source, 16, 4, hipMemcpyHostToDevice], expect: invalid_value}
  - {hipGraphAddMemcpyNodeFromSymbol: [n, g, [], 0, host, null, 4, 0, hipMemcpyDeviceToHost], expect: invalid_symbol}
  - {hipGraphMemcpyNodeSetParamsToSymbol: [store, k.table, source, 4, 0, hipMemcpyDeviceToHost], expect: {hip: invalid_value, otherwise: invalid_memcpy_direction}}
  - {hipGraphMemcpyNodeSetParamsFromSymbol: [load, host, k.table, 0, 0, hipMemcpyDeviceToHost], expect: invalid_value}
  - {hipGraphExecMemcpyNodeSetParamsToSymbol: [x, store, null, source, 4, 0, hipMemcpyHostToDevice], expect: invalid_symbol}
  - {hipGraphExecMemcpyNodeSetParamsFromSymbol: [x, load, host, k.table, 16, 4, hipMemcpyDeviceToHost], expect: invalid_value}
