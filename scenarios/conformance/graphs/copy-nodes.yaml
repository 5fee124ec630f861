description: Each form of a copy node moves its bytes at launch, gives its parameters back, and can be changed.
tags: [conformance, graphs, errors]
# This keeps HIP 6.4 from the fault that changed-copy.yaml shows.
env: {DEBUG_CLR_GRAPH_PACKET_CAPTURE: "${if(runtime_version == 604, 0, 1)}"}

streams: [s]
buffers:
  dev: {size: 64}
  host: {size: 64, memory: pinned}

routines:
  # The graph must bring `count` bytes from `offset` on to the start of `host`.
  run:
    params: [graph, offset, count]
    steps:
      - fill: {buffer: host, value: 255}
      - hipGraphLaunch: [graph, s]
      - sync: s
      - check: {buffer: host, equals: "if(element < count, element + offset, 255)"}

steps:
  - fill: {buffer: host, value: element}
  - memcpy: {to: dev, from: host}
  - hipGraphCreate: [g, 0]
  - hipGraphAddMemcpyNode1D: [row, g, [], 0, host, dev, 8, hipMemcpyDeviceToHost]
  - hipGraphMemcpyNodeSetParams1D: [row, host, dev + 1, 4, hipMemcpyDeviceToHost]
  - hipGraphInstantiate: [x, g, null, null, 0]
  - {use: run, with: {graph: x, offset: 1, count: 4}}
  - hipGraphExecMemcpyNodeSetParams1D: [x, row, host, dev + 2, 16, hipMemcpyDeviceToHost]
  - {use: run, with: {graph: x, offset: 2, count: 16}}
  - {hipGraphExecMemcpyNodeSetParams1D: [x, row, dev, host, 16, hipMemcpyHostToDevice], expect: invalid_value}
  - {hipGraphMemcpyNodeSetParams1D: [row, host, dev, 0, hipMemcpyDeviceToHost], expect: invalid_value}

  - hipGraphCreate: [h, 0]
  - hipGraphAddMemcpyNode: [block, h, [], 0, {srcPtr: {ptr: dev, pitch: 4, ysize: 2}, srcPos: {z: 1}, dstPtr: {ptr: host, pitch: 4, ysize: 2}, extent: [4, 2, 2], kind: hipMemcpyDeviceToHost}]
  - hipGraphMemcpyNodeGetParams: [block, p]
  - assert: p.srcPtr.ptr == dev and p.srcPos.z == 1 and p.extent.depth == 2 and p.kind == hipMemcpyDeviceToHost
  - hipGraphInstantiate: [y, h, null, null, 0]
  - {use: run, with: {graph: y, offset: 8, count: 16}}
  # CUDA changes only a copy of one row in an executable graph.
  - {hipGraphExecMemcpyNodeSetParams: [y, block, {from: p, srcPos: {z: 2}}], expect: {hip: success, otherwise: invalid_value}}
  - hipGraphMemcpyNodeSetParams: [block, {from: p, extent: [4, 1, 1]}]
  - hipGraphInstantiate: [y, h, null, null, 0]
  - {use: run, with: {graph: y, offset: 8, count: 4}}
  - hipGraphExecMemcpyNodeSetParams: [y, block, {from: p, extent: [3, 1, 1]}]
  - {use: run, with: {graph: y, offset: 8, count: 3}}

  - hipCtxGetCurrent: context
  - hipGraphCreate: [k, 0]
  - hipDrvGraphAddMemcpyNode: [driven, k, [], 0, {srcMemoryType: hipMemoryTypeDevice, srcDevice: dev, srcPitch: 64, srcHeight: 1, dstMemoryType: hipMemoryTypeHost, dstHost: host, dstPitch: 64, dstHeight: 1, WidthInBytes: 5, Height: 1, Depth: 1}, context]
  - hipDrvGraphMemcpyNodeGetParams: [driven, q]
  - assert: q.srcMemoryType == hipMemoryTypeDevice and q.srcDevice == dev and q.dstHost == host and q.WidthInBytes == 5
  - hipDrvGraphMemcpyNodeSetParams: [driven, {from: q, srcXInBytes: 3}]
  - hipGraphInstantiate: [z, k, null, null, 0]
  - {use: run, with: {graph: z, offset: 3, count: 5}}
  - hipDrvGraphExecMemcpyNodeSetParams: [z, driven, {from: q, WidthInBytes: 6}, context]
  - {use: run, with: {graph: z, offset: 0, count: 6}}

  - {hipGraphAddMemcpyNode1D: [n, g, [], 0, host, dev, 0, hipMemcpyDeviceToHost], expect: invalid_value}
  - {hipGraphAddMemcpyNode1D: [n, g, [], 0, host, null, 4, hipMemcpyDeviceToHost], expect: invalid_value}
  - {hipGraphAddMemcpyNode1D: [n, g, [], 0, host, dev, 4, 9], expect: invalid_memcpy_direction}
  - {hipGraphAddMemcpyNode: [n, g, [], 0, {from: p, extent: [8, 2, 2]}], expect: {hip: invalid_value, otherwise: invalid_pitch_value}}
  - {hipGraphMemcpyNodeGetParams: [block, null], expect: invalid_value}
  - {hipGraphMemcpyNodeSetParams: [block, null], expect: invalid_value}
  - {hipDrvGraphAddMemcpyNode: [n, null, [], 0, q, context], expect: invalid_value}
  - {hipDrvGraphMemcpyNodeGetParams: [driven, null], expect: invalid_value}
  - {hipDrvGraphMemcpyNodeSetParams: [null, q], expect: invalid_value}
  - {hipDrvGraphExecMemcpyNodeSetParams: [x, driven, q, context], expect: invalid_value}
